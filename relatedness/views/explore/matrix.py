"""Every term of a list with every other."""

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from relatedness.charts.heat_maps import Heading, clustered
from relatedness.core.evaluation.escaping import csv_chunks
from relatedness.core.wiki import Wiki
from relatedness.views.explore import examples
from relatedness.views.explore.forms import MatrixForm
from relatedness.views.explore.query import Context, form_page

CLOSEST_PAIRS = 12


def matrix(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/matrix.html", MatrixForm, _answer, examples.matrix)


def _answer(wiki: Wiki, asked: Context) -> Context | HttpResponse:
    terms, measure = asked["terms"], wiki.measures[asked["measure"]]
    scores = wiki.matrix(terms, measure.name)
    if asked["csv"]:
        return _csv(terms, scores, f"{wiki.name}-{measure.name}.csv")
    unknown = np.isnan(scores.diagonal())
    known = np.flatnonzero(~unknown)
    labels, scores = [terms[at] for at in known], scores[np.ix_(known, known)]
    return {
        "measure": measure,
        "unknown": [terms[at] for at in np.flatnonzero(unknown)],
        "figure": clustered([Heading(term, term) for term in labels], scores) if labels else None,
        "closest": _closest(labels, scores, measure.directed),
    }


def _csv(terms: list[str], scores: np.ndarray, name: str) -> HttpResponse:
    rows = [["term", *terms], *([term, *row] for term, row in zip(terms, scores.tolist(), strict=True))]
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    # With the byte order mark, Excel reads the file as UTF-8.
    return HttpResponse(
        ["\ufeff", *csv_chunks(rows)], content_type="text/csv; charset=utf-8", headers=headers
    )


def _closest(terms: list[str], scores: np.ndarray, directed: bool) -> list[tuple[str, str, float]]:
    scored = (scores > 0) & ~np.eye(len(terms), dtype=bool)
    rows, columns = np.nonzero(scored if directed else np.triu(scored))
    best = np.argsort(-scores[rows, columns], kind="stable")[:CLOSEST_PAIRS]
    return [(terms[a], terms[b], scores[a, b]) for a, b in zip(rows[best], columns[best], strict=True)]
