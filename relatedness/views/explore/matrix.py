"""Every term of a list with every other."""

from itertools import compress

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from relatedness.charts.heat_maps import Heading, grouped
from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.results import Cluster, Term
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
    if asked["csv"] == "1":
        rows = zip(terms, wiki.matrix(terms, measure.name, kind="terms").tolist(), strict=True)
        return _csv([["term", *terms], *([term, *row] for term, row in rows)], f"{wiki.name}-{measure.name}")
    groups = wiki.cluster(terms, asked["groups"], kind="terms")
    if asked["csv"] == "groups":
        members = (
            [_name(group), typed[at], _title(senses[at])] for group in groups for at in group.positions
        )
        return _csv([["group", "term", "article"], *members], f"{wiki.name}-groups")
    scores = wiki.matrix(terms, measure.name, kind="terms")
    known = ~np.isnan(scores.diagonal())
    shown = [(group, kept) for group in groups if (kept := [at for at in group.positions if known[at]])]
    order = [at for _, kept in shown for at in kept]
    headings = [Heading(pinned_title(terms[at]) or terms[at], terms[at]) for at in order]
    scores = scores[np.ix_(order, order)]
    return {
        "measure": measure,
        "unknown": [
            (text, at < SUGGESTED and wiki.suggest(text, 1))
            for at, text in enumerate(compress(typed, ~known))
        ],
        "groups": [(_name(group), [(typed[at], terms[at]) for at in kept]) for group, kept in shown],
        "figure": grouped(headings, scores, [len(kept) for _, kept in shown]) if order else None,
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


def _name(group: Cluster) -> str:
    return group.label or "Not in this wiki"


def _title(sense: Term | None) -> str:
    return sense.title if sense else ""


def _csv(rows: list[list], name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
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
