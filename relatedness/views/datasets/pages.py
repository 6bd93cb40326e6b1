"""Listing, showing, sharing and deleting datasets."""

from itertools import chain

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from relatedness import catalogue, deleting
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.models.datasets import Dataset
from relatedness.templatetags import dataset_picker
from relatedness.throttle import charge
from relatedness.views import marked_texts
from relatedness.views.attachments import attachment
from relatedness.views.datasets.summary import SHOWN_REJECTED, summarise
from relatedness.views.once import once

PAGE_SIZE = 50
SHARED = "Everyone who reaches this site can now see this dataset’s pairs. Your runs of it stay as they were."
UNSHARED = "No one else can now see this dataset, or your results on it."


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    datasets = Dataset.objects.visible_to(request.user).select_related("owner")
    page = Paginator(datasets, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "datasets/list.html", {"page": page})


@require_safe
def choices(request: HttpRequest) -> HttpResponse:
    """What the search box of a form's datasets fetches."""
    found = dataset_picker.choices(
        request.user, request.GET.getlist("datasets"), request.GET.get("search", "").strip()
    )
    return render(request, "datasets/_choices.html", found)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk)
    charge(request, pairs=dataset.reading_cost)
    editable = Dataset.objects.editable_by(request.user).contains(dataset)
    if dataset.is_marked:
        return marked_texts.dataset_page(request, dataset, {"dataset": dataset, "editable": editable})
    judgements = dataset.judgements()
    page = Paginator(range(len(judgements)), PAGE_SIZE).get_page(request.GET.get("page"))
    pairs = [(judgements.a[at], judgements.b[at], judgements.human[at]) for at in page]
    context = {
        "dataset": dataset,
        "editable": editable,
        "rejected": dataset.first_rejected(SHOWN_REJECTED),
        "rejected_count": dataset.rejected_count,
        "page": page,
        "pairs": [(a, b, human, judgements.query(a), judgements.query(b)) for a, b, human in pairs],
    }
    return render(request, "datasets/detail.html", summarise(judgements) | context)


@require_safe
def download(request: HttpRequest, pk: int) -> FileResponse:
    dataset = get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk)
    charge(request, pairs=dataset.size + dataset.reading_cost)
    if dataset.is_marked:
        return marked_texts.download(dataset)
    rows = chain([("a", "b", "human")], dataset.judgements().rows())
    return attachment(f"dataset-{pk}.csv", csv_chunks(rows))


@login_required
@require_POST
def share(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.objects.editable_by(request.user), pk=pk)
    dataset.share(request.POST.get("shared") == "yes", by=request.user.pk)
    messages.success(request, SHARED if dataset.shared else UNSHARED)
    return redirect(dataset)


@login_required
@require_http_methods(["GET", "POST"])
@once
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = get_object_or_404(Dataset.objects.editable_by(request.user), pk=pk)
    if request.method == "GET":
        return render(request, "datasets/delete.html", {"dataset": dataset})
    deleting.delete_dataset(dataset)
    messages.success(request, f"{dataset} is deleted.")
    return redirect("datasets:list")


@login_required
@require_POST
def fetch(request: HttpRequest, key: str) -> HttpResponse:
    try:
        dataset = catalogue.load(key)
    except NotFound:
        raise
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("datasets:upload")
    messages.success(request, f"{dataset} is loaded: {dataset.size:,} pairs, from {dataset.credit}.")
    back = request.POST.get("next", "")
    on_this_site = back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if on_this_site else dataset)
