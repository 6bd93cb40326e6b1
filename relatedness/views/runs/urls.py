from django.urls import path

from relatedness.views.runs import boards, downloads, keeping, results, starting

app_name = "runs"
urlpatterns = [
    path("", keeping.index, name="list"),
    path("new/", starting.new, name="new"),
    path("batches/<int:pk>/", boards.batch, name="batch"),
    path("leaderboard/", boards.index, name="leaderboard"),
    path("leaderboard/export/<name>", boards.download, name="export-leaderboard"),
    path("<int:pk>/", results.detail, name="detail"),
    path("<int:pk>/pairs/<int:number>/", results.comparison, name="pair"),
    path("<int:pk>/export/<name>", downloads.of_run, name="export"),
    path("<int:pk>/again/", starting.again, name="again"),
    path("<int:pk>/add-system/", starting.add_system, name="add-system"),
    path("<int:pk>/share/", keeping.share, name="share"),
    path("<int:pk>/delete/", keeping.delete, name="delete"),
]
