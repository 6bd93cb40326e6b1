"""Listing, sharing and deleting runs."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from relatedness import deleting
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Run
from relatedness.views.once import once

RUNS_A_PAGE = 25


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    runs, dataset = Run.objects.visible_to(request.user).listed(), None
    if (asked := request.GET.get("dataset", "")[:20]).isdecimal():
        dataset = get_object_or_404(Dataset.objects.visible_to(request.user), pk=int(asked))
        runs = runs.filter(dataset=dataset)
    page = Paginator(runs, RUNS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "runs/list.html", {"page": page, "dataset": dataset})


@login_required
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.editable_by(request.user), pk=pk)
    run.share(request.POST.get("shared") == "yes")
    who = "Everyone who reaches this site" if run.shared else "No one else"
    dataset = (
        "Its dataset is shared, as before." if run.dataset.shared else "Its dataset’s pairs stay hidden."
    )
    messages.success(request, f"{who} can now see this run. {dataset}")
    return redirect(run)


@login_required
@require_http_methods(["GET", "POST"])
@once
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(Run.objects.editable_by(request.user).select_related("dataset"), pk=pk)
    if request.method == "GET":
        return render(request, "runs/delete.html", {"run": run})
    deleting.delete_run(run)
    messages.success(request, f"The run of {run} is deleted.")
    return redirect("runs:list")
