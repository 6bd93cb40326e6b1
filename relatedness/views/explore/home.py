from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from relatedness.core.storage import library
from relatedness.models.jobs import Job
from relatedness.views.explore import examples
from relatedness.views.explore.query import chosen_wiki

RECENT_JOBS = 5


def home(request: HttpRequest) -> HttpResponse:
    jobs = list(Job.objects.visible_to(request.user)[:RECENT_JOBS])
    if not library.names():
        return render(request, "explore/no_wiki.html", {"jobs": jobs})
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    wiki = chosen_wiki(request)
    context = {"wiki": wiki, "pairs": examples.pairs(wiki), "jobs": jobs}
    return render(request, "explore/home.html", context)
