from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from relatedness import jobs
from relatedness.models.jobs import Job
from relatedness.views.once import once

JOBS_A_PAGE = 25


@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    visible = Job.objects.visible_to(request.user)
    page = Paginator(visible.select_related("owner"), JOBS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html", {"page": page, "live": any(job.is_active for job in page)})


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "jobs/detail.html", {"job": _visible(request, pk)})


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """What the progress panel polls. When the job ends, the page around the panel is loaded again."""
    job = _visible(request, pk)
    if not job.is_active and "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    return render(request, "jobs/_progress.html", {"job": job})


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    jobs.cancel(job := _controlled(request, pk))
    return redirect(job)


@require_POST
@once
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    jobs.retry(job := _controlled(request, pk))
    return redirect(job)


def _visible(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Job.objects.visible_to(request.user), pk=pk)


def _controlled(request: HttpRequest, pk: int) -> Job:
    job = _visible(request, pk)
    if not job.is_controlled_by(request.user):
        raise PermissionDenied
    return job
