from django.urls import path

from relatedness.views.papers import pages

app_name = "papers"
urlpatterns = [
    path("", pages.index, name="index"),
    path("<int:pk>/", pages.detail, name="detail"),
    path("<int:pk>/results.json", pages.export, name="export"),
    path("<int:pk>/share/", pages.share, name="share"),
    path("<int:pk>/delete/", pages.delete, name="delete"),
]
