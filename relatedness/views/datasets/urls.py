from django.urls import path

from relatedness.views.datasets import pages, uploads

app_name = "datasets"

urlpatterns = [
    path("", pages.index, name="list"),
    path("choices/", pages.choices, name="choices"),
    path("upload/", uploads.upload, name="upload"),
    path("upload/<int:pk>/", uploads.preview, name="preview"),
    path("catalogue/<slug:key>/", pages.fetch, name="fetch"),
    path("<int:pk>/", pages.detail, name="detail"),
    path("<int:pk>/pairs.csv", pages.download, name="download"),
    path("<int:pk>/share/", pages.share, name="share"),
    path("<int:pk>/delete/", pages.delete, name="delete"),
]
