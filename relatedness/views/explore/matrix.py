"""Every term of a list with every other."""

from itertools import compress

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from relatedness.charts.heat_maps import Heading, clustered
from relatedness.core.evaluation.escaping import csv_chunks
from relatedness.core.results import Term
from relatedness.core.wiki import Wiki, pin, pinned_title
from relatedness.views.explore import examples
from relatedness.views.explore.forms import MatrixForm
from relatedness.views.explore.query import Context, form_page

CLOSEST_PAIRS = 12
SUGGESTED = 20  # unknown terms that get a suggestion


def matrix(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/matrix.html", MatrixForm, _answer, examples.matrix)


def _answer(wiki: Wiki, asked: Context) -> Context | HttpResponse:
    typed, measure = asked["terms"], wiki.measures[asked["measure"]]
    senses = wiki.disambiguate(typed)
    terms = _held_to(senses, wiki, typed, measure.name)
    scores = wiki.matrix(terms, measure.name)
    if asked["csv"]:
        return _csv(terms, scores, f"{wiki.name}-{measure.name}.csv")
    known = ~np.isnan(scores.diagonal())
    headings = [Heading(pinned_title(term) or term, term) for term in compress(terms, known)]
    scores = scores[np.ix_(known, known)]
    return {
        "measure": measure,
        "unknown": [
            (text, at < SUGGESTED and wiki.suggest(text, 1))
            for at, text in enumerate(compress(typed, ~known))
        ],
        "figure": clustered(headings, scores) if headings else None,
        "closest": _closest(headings, scores, measure.directed),
        "senses": [
            (text, sense, wiki.define(sense))
            for text, sense in compress(zip(typed, senses, strict=True), known)
            if sense and not pinned_title(text) and (sense.title.lower() != text.lower() or text not in terms)
        ],
    }


def _held_to(senses: list[Term | None], wiki: Wiki, typed: list[str], measure: str) -> list[str]:
    """The terms, with each pinned to its sense if some pair would read it in another.

    The others stay as typed, and so keep the scores that they have everywhere else.
    """
    terms, wanted = list(typed), np.array([sense.id if sense else -1 for sense in senses])
    a, b = np.triu_indices(len(terms))
    while len(a):
        scored = wiki.score_with_senses([(terms[i], terms[j]) for i, j in zip(a, b, strict=True)], measure)
        places, used = np.concatenate([a, b]), np.concatenate([scored.a, scored.b])
        strays = np.unique(places[(used >= 0) & (used != wanted[places])]).tolist()
        pins = {
            at: pin(sense.title) for at in strays if (sense := senses[at]) and not pinned_title(terms[at])
        }
        terms = [pins.get(at, term) for at, term in enumerate(terms)]
        changed = np.isin(a, [*pins]) | np.isin(b, [*pins])
        a, b = a[changed], b[changed]
    return terms


def _csv(terms: list[str], scores: np.ndarray, name: str) -> HttpResponse:
    rows = [["term", *terms], *([term, *row] for term, row in zip(terms, scores.tolist(), strict=True))]
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    # With the byte order mark, Excel reads the file as UTF-8.
    return HttpResponse(
        ["\ufeff", *csv_chunks(rows)], content_type="text/csv; charset=utf-8", headers=headers
    )


def _closest(
    terms: list[Heading], scores: np.ndarray, directed: bool
) -> list[tuple[Heading, Heading, float]]:
    scored = (scores > 0) & ~np.eye(len(terms), dtype=bool)
    rows, columns = np.nonzero(scored if directed else np.triu(scored))
    best = np.argsort(-scores[rows, columns], kind="stable")[:CLOSEST_PAIRS]
    return [(terms[a], terms[b], scores[a, b]) for a, b in zip(rows[best], columns[best], strict=True)]
