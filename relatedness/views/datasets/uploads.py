"""From a file to a dataset, by way of a preview."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.catalogue import recognise
from relatedness.core.evaluation.files.decoding import read_bytes
from relatedness.core.evaluation.files.layout import choose_layout
from relatedness.core.evaluation.files.options import Question
from relatedness.core.evaluation.marked_texts import are_marked_texts
from relatedness.core.evaluation.reader import collect, read_grid
from relatedness.models.datasets import Draft, name_for
from relatedness.views import marked_texts
from relatedness.views.datasets.forms import ReadingForm, SaveForm, UploadForm
from relatedness.views.datasets.summary import sample_of, summarise


@login_required
@require_http_methods(["GET", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, gold = form.cleaned_data["file"], form.cleaned_data["gold"]
        try:
            draft = Draft.objects.keep(request.user, file.name, read_bytes(file), gold and read_bytes(gold))
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            return redirect("datasets:preview", draft.pk)
    context = {"form": form, "megabytes": limits.DATASET_BYTES // limits.MB, "rows": limits.DATASET_ROWS}
    return render(request, "datasets/upload.html", context, status=400 if form.errors else 200)


@login_required
@require_http_methods(["GET", "POST"])
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    """The reading's options and the name share one form, so what is saved is what the form shows."""
    draft = get_object_or_404(Draft, pk=pk, owner=request.user)
    if draft.saved_as:
        messages.info(request, "That file is already saved, as this dataset.")
        return redirect(draft.saved_as)
    if are_marked_texts(bytes(draft.data)):
        return marked_texts.preview(request, draft)
    asked = request.GET.dict() | request.POST.dict()
    found = _read(asked, draft)
    judgements = found.get("judgements")
    published = judgements and recognise(judgements)
    suggested = {"name": name_for(judgements, draft.filename), "credit": published and published.credit}
    posted = request.POST if request.method == "POST" and judgements else None
    form = SaveForm(posted, initial=suggested | request.POST.dict())
    if judgements and form.is_valid():
        dataset = draft.save_as_dataset(judgements, **form.cleaned_data)
        messages.success(request, "The dataset is saved. Only you can see it, until you share it.")
        return redirect(dataset)
    context = {**found, **(summarise(judgements) if judgements else {}), "published": published, "save": form}
    status = 400 if form.errors or "refusal" in found else 200
    return render(request, "datasets/preview.html", context, status=status)


def _read(asked: dict[str, Any], draft: Draft) -> dict[str, Any]:
    """As much as can be made of the file, and the question or refusal that ended the reading."""
    form = ReadingForm(asked)
    found: dict[str, Any] = {"draft": draft, "reading": form}
    table = layout = None
    try:
        options = form.options()
        table = read_grid(bytes(draft.data), options, bytes(draft.gold) if draft.gold else None)
        layout = choose_layout(table, options)
        found["judgements"] = collect(table, layout, options)
    except Question as question:
        found["question"] = question.cause
        chosen = {name: asked[name] for name in form.fields if asked.get(name)}
        found["answers"] = [
            (label, "?" + urlencode(chosen | {question.option: value}))
            for value, label in question.choices.items()
        ]
    except Refusal as refusal:
        found["refusal"] = refusal
    form.offer(table, layout)
    return found | (sample_of(table, layout) if table else {})
