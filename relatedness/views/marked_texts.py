"""The pages of marked texts: their preview, their dataset, and a run of the linker on them."""

import json
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.marked_texts import (
    ERRORS,
    EXPLANATIONS,
    FIGURES,
    MarkedText,
    read_marked_texts,
)
from relatedness.models.datasets import Dataset, Draft, name_for
from relatedness.models.runs import Run
from relatedness.views.attachments import attachment
from relatedness.views.datasets.forms import SaveForm
from relatedness.views.explore.marking import pieces

Context = dict[str, Any]

TEXTS_A_PAGE, ERRORS_A_PAGE = 10, 40
SHOWN_CHARACTERS = 3000  # of a text
AROUND_AN_ERROR = 110  # characters


def preview(request: HttpRequest, draft: Draft) -> HttpResponse:
    try:
        texts = read_marked_texts(bytes(draft.data))
    except Refusal as refusal:
        return render(request, "marked_texts/preview.html", {"draft": draft, "refusal": refusal}, status=400)
    posted = request.POST if request.method == "POST" else None
    form = SaveForm(posted, initial={"name": name_for(None, draft.filename)})
    if form.is_valid():
        dataset = draft.save_as_dataset(texts, **form.cleaned_data)
        messages.success(request, "The dataset is saved. Only you can see it, until you share it.")
        return redirect(dataset)
    context = {"draft": draft, "save": form, **_described(texts, texts[:3])}
    return render(request, "marked_texts/preview.html", context, status=400 if form.errors else 200)


def dataset_page(request: HttpRequest, dataset: Dataset, context: Context) -> HttpResponse:
    texts = dataset.marked_texts()
    page = Paginator(texts, TEXTS_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "marked_texts/dataset.html", context | {"page": page, **_described(texts, list(page))}
    )


def download(dataset: Dataset) -> FileResponse:
    lines = (json.dumps(text.as_json()) + "\n" for text in dataset.marked_texts())
    return attachment(f"dataset-{dataset.pk}.jsonl", lines)


def run_page(request: HttpRequest, run: Run, context: Context) -> HttpResponse:
    if run.finished:
        (result,) = run.results.values()
        kind = request.GET.get("kind") if request.GET.get("kind") in ERRORS else None
        context = context | {
            "result": result,
            "figures": [
                (label, result[name], result["intervals"].get(name)) for name, label in FIGURES.items()
            ],
            "kinds": [(each.value, result["verdicts"][each], EXPLANATIONS[each]) for each in ERRORS],
            "kind": kind,
        }
    if run.finished and run.shows_pairs:
        errors = [error for error in run.linking_errors() if kind in (None, error["kind"])]
        page = Paginator(errors, ERRORS_A_PAGE).get_page(request.GET.get("page"))
        texts = run.dataset.marked_texts()
        context |= {"page": page, "errors": [_in_place(error, texts[error["text"]].text) for error in page]}
    return render(request, "marked_texts/run.html", context)


def _described(texts: list[MarkedText], shown: list[MarkedText]) -> Context:
    return {
        "text_count": len(texts),
        "mention_count": sum(len(text.mentions) for text in texts),
        "titled_count": sum(mark.title is not None for text in texts for mark in text.mentions),
        "shown": list(map(_marked, shown)),
    }


def _marked(text: MarkedText) -> list[tuple[str, Any]]:
    """Of mentions that overlap, the first is marked."""
    marks, done = [], 0
    for mark in text.mentions:
        if done <= mark.start and mark.end <= SHOWN_CHARACTERS:
            marks.append((mark, [(mark.start, done := mark.end)]))
    return pieces(text.text[:SHOWN_CHARACTERS] + "…" * (len(text.text) > SHOWN_CHARACTERS), marks)


def _in_place(error: Context, text: str) -> Context:
    start, end = error["start"], error["end"]
    since, until = max(start - AROUND_AN_ERROR, 0), end + AROUND_AN_ERROR
    return error | {
        "before": "…" * (since > 0) + text[since:start],
        "mention": text[start:end],
        "after": text[end:until] + "…" * (until < len(text)),
    }
