from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from relatedness.views.health import healthz

admin.autodiscover()

handler500 = "relatedness.refusals.server_error"

urlpatterns = [
    path("api/v1/", include("relatedness.api.urls")),
    path("", include("relatedness.views.explore.urls")),
    path("accounts/", include("relatedness.views.accounts.urls")),
    path("admin/", admin.site.urls),
    path("datasets/", include("relatedness.views.datasets.urls")),
    path("jobs/", include("relatedness.views.jobs.urls")),
    path("papers/", include("relatedness.views.papers.urls")),
    path("runs/", include("relatedness.views.runs.urls")),
    path("healthz", healthz, name="healthz"),
    path("favicon.ico", RedirectView.as_view(url="/static/wikirel/logo.svg"), name="favicon"),
]
