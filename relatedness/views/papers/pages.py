from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from relatedness import deleting
from relatedness.charts import papers as charts
from relatedness.core.evaluation.papers.tables import PUBLISHED_MEAN_PATH, Tested, in_order, tables
from relatedness.jobs import papers
from relatedness.models.jobs import Job, State
from relatedness.models.owned import owned_by
from relatedness.views.once import once
from relatedness.views.papers.forms import StartForm

EARLIER_JOBS = 20


@require_http_methods(["GET", "HEAD", "POST"])
@once
def index(request: HttpRequest) -> HttpResponse:
    """The form that starts the experiments, above the newest results for its wiki, or else for any."""
    posted = request.POST if request.method == "POST" else None
    form = StartForm(request.user, posted, request.GET.get("wiki"))
    if form.is_bound:
        if not request.user.is_authenticated:
            return redirect_to_login(request.path)
        if form.is_valid():
            job = papers.start(request.user, form.cleaned_data["wiki"], form.cleaned_data["datasets"])
            return redirect("papers:detail", job.pk)
    visible = Job.objects.filter(kind="papers").open_to(request.user)
    context = {"form": form, "earlier": visible[:EARLIER_JOBS]}
    done = visible.filter(state=State.DONE)
    context |= _results(request, done.filter(params__wiki__name=form.initial["wiki"]).first() or done.first())
    return render(request, "papers/index.html", context, status=400 if form.errors else 200)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = _visible(request, pk)
    editable = Job.objects.filter(owned_by(request.user)).contains(job)
    return render(request, "papers/detail.html", {"editable": editable} | _results(request, job))


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponse:
    job = _visible(request, pk)
    datasets = [
        each.about_dataset() | each.findings for each in job.experiments.on_datasets().seen_by(request.user)
    ]
    paths = job.experiments.on_graph().get().findings
    return JsonResponse({**job.params, "state": job.state, "datasets": datasets, "paths": paths})


@login_required
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    job = _own(request, pk)
    job.public = request.POST.get("shared") == "yes"
    job.save(update_fields=["public"])
    who = "Everyone who reaches this site" if job.public else "No one else"
    messages.success(request, f"{who} can now see these results.")
    return redirect("papers:detail", pk)


@login_required
@require_http_methods(["GET", "POST"])
@once
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    job = _own(request, pk)
    if request.method == "GET":
        return render(request, "papers/delete.html", {"job": job})
    deleting.delete_papers(job)
    messages.success(request, "The results are deleted.")
    return redirect("papers:index")


def _own(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Job.objects.filter(owned_by(request.user), kind="papers"), pk=pk)


def _visible(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Job.objects.filter(kind="papers").open_to(request.user), pk=pk)


def _results(request: HttpRequest, job: Job | None) -> dict[str, Any]:
    tested = [
        Tested(each.dataset_name, each.about_dataset()["key"], each.dataset.texts, each.findings)
        for each in (job.experiments.on_datasets().seen_by(request.user) if job else [])
        if each.dataset and each.findings
    ]
    paths = job.experiments.on_graph().get().findings if job else {}
    return {
        "job": job,
        "tables": tables(tested),
        "word_sets": [_with_figures(each) for each in in_order(tested) if not each.texts],
        "paths": paths,
        "paths_chart": charts.path_lengths(paths) if paths.get("counts") else None,
        "published_mean_path": PUBLISHED_MEAN_PATH,
    }


def _with_figures(tested: Tested) -> dict[str, Any]:
    curves = tested.findings["curves"]
    drawn = {name: charts.sorted_scores(curves, name) for name in ("human", "jaccard", "root") if curves}
    drawn["times"] = charts.times(tested.findings["seconds"])
    return {"name": tested.name, "charts": drawn, **tested.findings}
