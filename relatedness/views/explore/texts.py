"""Two texts under every measure, and how their terms were matched."""

import math

from django.http import HttpRequest, HttpResponse

from relatedness.charts.heat_maps import Heading, matched
from relatedness.core.linking.lookup import pin
from relatedness.core.linking.terms import terms_of
from relatedness.core.measures import matchable, measure_named, measures_of
from relatedness.core.measures.matching import explain
from relatedness.core.measures.measure import Measure, why_unavailable
from relatedness.core.results import Result
from relatedness.core.wiki import Wiki
from relatedness.views.explore import examples
from relatedness.views.explore.forms import TextsForm
from relatedness.views.explore.marking import pieces
from relatedness.views.explore.query import Context, form_page
from relatedness.views.explore.verdict import in_words, signals

LISTED_MATCHES = 40


def texts(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/texts.html", TextsForm, _answer, examples.texts)


def _answer(wiki: Wiki, asked: Context) -> Context:
    a, b = asked["a"], asked["b"]
    matching = explain(wiki.index, a, b, matchable()[asked["measure"]])
    first, second = (terms_of(wiki.index, [term.id for term in side]) for side in (matching.a, matching.b))
    matches = sorted(matching.matches, key=lambda match: (-match.weight, -match.relatedness))[:LISTED_MATCHES]

    def result(measure: Measure) -> Result:
        if reason := why_unavailable(wiki.index, measure):
            return Result(None, reason=reason)
        score = matching.score if measure is measures["matching"] else wiki.compare_texts(a, b, measure.name)
        if math.isnan(score):
            return Result(None, reason="One of the texts holds nothing that this measure knows.")
        return Result(score)

    measures = measures_of("texts") | {"matching": measure_named(f"matching:{asked['measure']}", "texts")}
    results = {name: result(measure) for name, measure in measures.items()}
    headline = results[wiki.default_measure]
    titles = ([Heading(term.title, pin(term.title)) for term in side] for side in (first, second))
    return {
        "headline": headline,
        "verdict": None if headline.score is None else in_words(headline.score),
        "signals": signals({} if headline.score is None else wiki.text_signals(a, b)),
        "rows": [(measures[name], each) for name, each in results.items()],
        "marked": [
            (pieces(a, zip(first, (term.spans for term in matching.a), strict=True)), len(first)),
            (pieces(b, zip(second, (term.spans for term in matching.b), strict=True)), len(second)),
        ],
        "matches": [(first[match.row], second[match.column], match) for match in matches],
        "match_count": len(matching.matches),
        "figure": matched(next(titles), next(titles), matching.matrix, matches, LISTED_MATCHES)
        if matches
        else None,
    }
