"""The three ways to start a run: anew, again, and with another system's scores."""

from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.options import Question
from relatedness.core.evaluation.systems.outside import read_upload
from relatedness.jobs import benchmark
from relatedness.refusals import status_of
from relatedness.throttle import BYTES_A_PAIR, charge
from relatedness.views.once import once
from relatedness.views.runs.asked import finished, run_with_pairs
from relatedness.views.runs.forms import BatchForm, SystemForm


@login_required
@require_http_methods(["GET", "POST"])
@once
def new(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if request.method == "GET":
        form = BatchForm(user)
        form.suggest(request.GET.getlist("dataset"), request.GET.get("wiki"))
        return render(request, "runs/new.html", {"form": form})
    form = BatchForm(user, request.POST)
    if form.is_valid():
        try:
            job = benchmark.start(user, **form.cleaned_data)
            return redirect(benchmark.results_url(job))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "runs/new.html", {"form": form}, status=400)


@login_required
@require_POST
@once
def again(request: HttpRequest, pk: int) -> HttpResponse:
    job = benchmark.repeat(run_with_pairs(request, pk), cast(User, request.user))
    return redirect(benchmark.results_url(job))


@login_required
@require_http_methods(["GET", "POST"])
def add_system(request: HttpRequest, pk: int) -> HttpResponse:
    """htmx sends the form, so that its file is still chosen after a question."""
    response = _add_system(request, pk=pk)
    leaving = "HX-Request" in request.headers and "Location" in response
    return HttpResponseClientRedirect(response["Location"]) if leaving else response


@once
def _add_system(request: HttpRequest, pk: int) -> HttpResponse:
    run, posted = finished(run_with_pairs(request, pk)), request.method == "POST"
    form = SystemForm(request.POST if posted else None, request.FILES or None, label_suffix="")
    status = 400 if posted else 200
    if form.is_valid():
        given = form.cleaned_data
        try:
            charge(request, pairs=run.dataset.reading_cost + given["file"].size // BYTES_A_PAIR)
            scores = read_upload(given["file"], run.dataset.judgements(), given["vectors"], given["column"])
            job = benchmark.with_system(run, cast(User, request.user), given["name"], scores)
            return redirect(benchmark.results_url(job))
        except Question as question:
            form.ask(question)
            status = 200
        except Refusal as refusal:
            form.add_error("file", str(refusal))
            status = status_of(refusal)
    return render(request, "runs/add_system.html", {"run": run, "form": form}, status=status)
