"""Two terms. The page holds the verdict and its reasons, and fetches its slower parts afterwards."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from relatedness.charts.paths import columns
from relatedness.core import limits
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.results import Route, Sense, Side, Term
from relatedness.core.wiki import Direction, Wiki, measures_of, pin, pinned_title
from relatedness.views.explore.query import Context, chosen_wiki
from relatedness.views.explore.verdict import in_words, signals

PATHS_AT_FIRST = 12
SHARED_LINKS = 24
ALTERNATIVES = 12
LINK_MEASURES: dict[Direction, str] = {"mixed": "fwlvsm", "in": "fwlvsm-in", "out": "fwlvsm-out"}


@dataclass(frozen=True)
class Reading:
    """How one of the two texts was understood, and the links that change that."""

    wiki: Wiki
    side: Side
    hue: str
    origin: str  # what was typed before a sense was picked
    address: Callable[[str, str], str]  # of the comparison with another text, and its origin, on this side

    @property
    def sense(self) -> Sense | None:
        return self.side.sense

    @property
    def name(self) -> str:
        return (
            (self.side.title or pinned_title(self.side.text) or self.side.text)
            if self.side.pinned
            else self.side.text
        )

    @property
    def word(self) -> str:
        """The plain text whose senses are on offer."""
        return self.origin or self.name.partition(" (")[0] if self.side.pinned else self.side.text

    @property
    def exact(self) -> str:
        """A text that any measure reads in the headline's sense."""
        return pin(self.sense.title) if self.sense and self.sense != self.side.senses[0] else self.side.text

    def alternatives(self) -> list[tuple[Term, str]]:
        senses = self.wiki.senses(self.word) if self.side.pinned else self.side.senses
        others = [sense for sense in senses if sense.title != self.side.title][:ALTERNATIVES]
        return [(sense, self.address(pin(sense.title), self.word)) for sense in others]

    def suggestions(self) -> list[tuple[Term, str]]:
        return [(term, self.address(pin(term.title), "")) for term in self.side.suggestions]

    def way_back(self) -> str | None:
        return (
            self.address(self.word, "") if self.side.pinned and (self.origin or self.alternatives()) else None
        )


def compare(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    answer = _answer(request, wiki, a, b) if a and b else {}
    return render(request, "explore/compare.html", {"wiki": wiki, "a": a, "b": b} | answer)


def _answer(request: HttpRequest, wiki: Wiki, a: str, b: str) -> Context:
    found = wiki.compare(a, b)
    if found.measure not in wiki.measures:
        raise Refusal(found.result.reason)
    result, measure = found.result, measures_of("terms")[found.measure]
    origins = {name: request.GET.get(name, "")[: limits.TERM_CHARACTERS] for name in ("a_from", "b_from")}

    def address(box: str, text: str, origin: str) -> str:
        query = {"a": a, "b": b} | origins | {box: text, f"{box}_from": origin, "wiki": wiki.name}
        return reverse("explore:compare", query={name: value for name, value in query.items() if value})

    first = Reading(wiki, found.a, "first", origins["a_from"], partial(address, "a"))
    second = Reading(wiki, found.b, "second", origins["b_from"], partial(address, "b"))
    read_as = {found.a.read_as, found.b.read_as}
    reasons = [each for each in found.reasons if each.kind != "same"] if result.score not in (None, 1) else []
    return {
        "found": found,
        "result": result,
        "measure": measure,
        "verdict": None if result.score is None else in_words(result.score),
        "reasons": reasons,
        "is_lacking": bool(read_as & {None, "encoder"}),
        "signals": [] if result.score == 1 else signals(measure, result.details),
        "first": first,
        "second": second,
        "readings": [first, second],
        "senses": {"a": first.exact, "b": second.exact},
        "articles": result.a
        and result.b
        and result.a != result.b
        and {"a": pin(result.a.title), "b": pin(result.b.title)},
    }


def measures(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    listed = measures_of("terms")
    found = wiki.compare(a, b, [wiki.default_measure, *listed], reasons=False)
    rows = [(measure, found.results[name]) for name, measure in listed.items() if name != found.measure]
    return render(request, "explore/_measures.html", {"wiki": wiki, "rows": rows, "headline": found.result})


def links(request: HttpRequest) -> HttpResponse:
    wiki, a, b = _question(request)
    direction = next((way for way in LINK_MEASURES if way == request.GET.get("direction", "mixed")), None)
    if direction is None:
        raise NotFound(f"The directions of links are {', '.join(LINK_MEASURES)}.")
    results = wiki.compare(a, b, LINK_MEASURES.values(), reasons=False).results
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
        "routes": [
            (start, end, route, route and columns(route.paths), route and _steps(wiki, route))
            for start, end, route in ways
        ],
        "more": limit < limits.PATHS and any(route and route.count > limit for *_, route in ways),
        "cap": limits.PATHS,
    }
    return render(request, "explore/_paths.html", context)


def _steps(wiki: Wiki, route: Route) -> list[tuple[str, str, str, str | None]]:
    """Each link that has a sentence, with the address of its article, path after path."""
    sentences = {
        step: sentence
        for titles, sentences in zip(route.paths, route.sentences, strict=True)
        for step, sentence in zip(pairwise(titles), sentences, strict=True)
    }
    return [(*step, text, wiki.manifest.article_url(step[0])) for step, text in sentences.items() if text]


def _question(request: HttpRequest) -> tuple[Wiki, str, str]:
    return chosen_wiki(request), request.GET.get("a", "").strip(), request.GET.get("b", "").strip()
