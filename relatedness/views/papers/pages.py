from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from relatedness.charts import papers as charts
from relatedness.core.evaluation.papers.tables import PUBLISHED_MEAN_PATH, Tested, in_order, tables
from relatedness.jobs import papers
from relatedness.models.jobs import Job, State
from relatedness.models.papers import Experiment
from relatedness.views.papers.forms import StartForm

EARLIER_JOBS = 20


@require_http_methods(["GET", "HEAD", "POST"])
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
    visible = Experiment.objects.jobs_visible_to(request.user)
    context = {"form": form, "earlier": visible[:EARLIER_JOBS]}
    done = visible.filter(state=State.DONE)
    context |= _results(done.filter(params__wiki__name=form.initial["wiki"]).first() or done.first())
    return render(request, "papers/index.html", context, status=400 if form.errors else 200)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = _visible(request, pk)
    may_watch = Job.objects.visible_to(request.user).filter(pk=pk).exists()
    return render(request, "papers/detail.html", {"may_watch": may_watch} | _results(job))


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponse:
    job = _visible(request, pk)
    datasets = [
        {"name": each.dataset.name, "checksum": each.dataset.checksum, **each.findings}
        for each in job.experiments.on_datasets()
        if each.dataset
    ]
    paths = job.experiments.on_graph().get().findings
    return JsonResponse({**job.params, "state": job.state, "datasets": datasets, "paths": paths})


def _visible(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Experiment.objects.jobs_visible_to(request.user), pk=pk)


def _results(job: Job | None) -> dict[str, Any]:
    tested = [
        Tested(each.dataset.name, each.dataset.key, each.dataset.texts, each.findings)
        for each in (job.experiments.on_datasets() if job else [])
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
