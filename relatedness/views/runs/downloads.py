"""A run as a file. No user's text goes into a file's name."""

import json
from collections.abc import Callable, Iterable, Iterator

from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.http import require_safe

from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.evaluation.reports import exports
from relatedness.core.evaluation.runs import VIEWS
from relatedness.models.runs import Run
from relatedness.throttle import charge
from relatedness.views.attachments import attachment
from relatedness.views.runs.asked import finished, pick, visible_run

Files = dict[str, Callable[[], Iterable[str]]]


@require_safe
def of_run(request: HttpRequest, pk: int, name: str) -> FileResponse:
    run = finished(visible_run(request, pk))
    charge(request, pairs=run.dataset.size * len(run.results) + run.dataset.reading_cost)
    record = run.as_json(pairs=False)
    files: Files = {
        "results.csv": lambda: csv_chunks(exports.result_rows([record])),
        "results.json": lambda: [json.dumps(run.as_json())],
        "results.tex": lambda: [exports.results_table(record, pick(request, "view", VIEWS))],
    }
    if run.shows_pairs:
        files["pairs.csv"] = lambda: csv_chunks(exports.pair_rows(run.dataset.judgements(), run.scores()))
        files["unknown.csv"] = lambda: csv_chunks(_unknown_rows(run))
    if run.shows_pairs or Run.objects.editable_by(request.user).contains(run):
        files["scores.csv"] = lambda: csv_chunks(exports.score_rows(run.scores()))
    if name not in files or (run.dataset.is_marked and name != "results.json"):
        raise Http404
    return attachment(f"run-{pk}-{name}", files[name]())


def _unknown_rows(run: Run) -> Iterator[tuple[str, ...]]:
    yield "measure", "term", "cause"
    for measure in run.measures:
        yield from ((measure, *term) for term in sorted(run.column(measure).unknown.items()))
