"""Two terms. The page holds the headline score, and fetches its slower parts afterwards."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from relatedness.charts.paths import columns
from relatedness.core import limits
from relatedness.core.errors import NotFound
from relatedness.core.graph.adjacency import Direction
from relatedness.core.linking.lookup import pin, pinned_title
from relatedness.core.measures import measure_named, measures_of
from relatedness.core.results import Side, Term
from relatedness.core.wiki import Wiki
from relatedness.views.explore.query import chosen_wiki
from relatedness.views.explore.verdict import in_words, signals

PATHS_AT_FIRST = 12
SHARED_LINKS = 24
ALTERNATIVES = 8
LINK_MEASURES: dict[Direction, str] = {"mixed": "fwlvsm", "in": "fwlvsm-in", "out": "fwlvsm-out"}


class Reading(NamedTuple):
    """How one of the two texts was understood."""

    side: Side
    name: str
    known: bool
    term: Term | None  # what links and paths are shown for
    alternatives: list[tuple[Term, str, str]]  # each with the pair that choosing it asks for


def compare(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    context = {"wiki": wiki, "a": a, "b": b}
    if not (a and b):
        return render(request, "explore/compare.html", context)
    found = wiki.compare(a, b)
    result = found.result
    answer = {
        "result": result,
        "verdict": None if result.score is None else in_words(result.score),
        "signals": [] if result.score == 1 else signals(result.details),
        "first": _reading(wiki, found.a, result.a, (None, b)),
        "second": _reading(wiki, found.b, result.b, (a, None)),
    }
    return render(request, "explore/compare.html", context | answer)


def measures(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    results = wiki.compare(a, b, measures_of("terms")).results
    rows = [(measure_named(name), result) for name, result in results.items()]
    return render(
        request,
        "explore/_measures.html",
        {"wiki": wiki, "rows": rows, "headline": results[wiki.default_measure]},
    )


def links(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    direction = next((way for way in LINK_MEASURES if way == request.GET.get("direction", "mixed")), None)
    if direction is None:
        raise NotFound(f"The directions of links are {', '.join(LINK_MEASURES)}.")
    results = wiki.compare(a, b, LINK_MEASURES.values()).results
    context = {
        "wiki": wiki,
        "direction": direction,
        "tabs": {way: results[name] for way, name in LINK_MEASURES.items()},
        "result": results[LINK_MEASURES[direction]],
        "shared": wiki.shared_links(a, b, direction, SHARED_LINKS),
    }
    return render(request, "explore/_links.html", context)


def paths(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    limit = limits.PATHS if "all" in request.GET else PATHS_AT_FIRST
    found = wiki.paths(a, b, limit)
    ways = [(found.a, found.b, found.forward), (found.b, found.a, found.backward)]
    context = {
        "wiki": wiki,
        "routes": [(start, end, route, route and columns(route.paths)) for start, end, route in ways],
        "more": limit < limits.PATHS and any(route and route.count > limit for *_, route in ways),
        "cap": limits.PATHS,
    }
    return render(request, "explore/_paths.html", context)


def _question(request: HttpRequest) -> tuple[Wiki, str, str]:
    return chosen_wiki(request), request.GET.get("a", "").strip(), request.GET.get("b", "").strip()


def _reading(wiki: Wiki, side: Side, used: Term | None, pair: tuple[str | None, str | None]) -> Reading:
    """`pair` holds the other text in its place, and None in this one's."""
    term = used or next(iter(side.senses), None)
    senses = side.senses
    if term and pinned_title(side.text):
        # A pinned title has one sense, so the way back to the others is through its plain name.
        senses = wiki.senses(term.title.partition(" (")[0])
    others = [each for each in senses or side.suggestions if each.title != side.title]
    alternatives = [
        (each, pair[0] or pin(each.title), pair[1] or pin(each.title)) for each in others[:ALTERNATIVES]
    ]
    known = term is not None or wiki.compare(side.text, side.text).result.score is not None
    return Reading(side, side.title or side.text, known, term, alternatives)
