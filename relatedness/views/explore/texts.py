"""Two texts. The page holds the verdict, and fetches their terms and the other measures afterwards."""

import math

from django.http import HttpRequest, HttpResponse

from relatedness.charts.heat_maps import Heading, matched
from relatedness.core.errors import Refusal
from relatedness.core.results import Result
from relatedness.core.wiki import Wiki, measures_of, pinned_title
from relatedness.views.explore import examples
from relatedness.views.explore.forms import TextsForm
from relatedness.views.explore.marking import pieces
from relatedness.views.explore.query import Context, form_page
from relatedness.views.explore.verdict import in_words, signals

LISTED_PAIRS = 30


def texts(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/texts.html", TextsForm, _verdict, examples.texts)


def terms(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/_text_terms.html", TextsForm, _terms)


def measures(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/_measures.html", TextsForm, _measures)


def _verdict(wiki: Wiki, asked: Context) -> Context:
    if math.isnan(score := wiki.compare_texts(asked["a"], asked["b"])):
        return {}
    return {"measure": measures_of("texts")[wiki.default_measure], "score": score, "verdict": in_words(score)}


def _terms(wiki: Wiki, asked: Context) -> Context:
    found = wiki.pair_texts(asked["a"], asked["b"], asked["measure"])
    pairs = found.pairs[:LISTED_PAIRS]
    rows, columns = (
        [Heading(pinned_title(term) or term, term) for term in side] for side in (found.a, found.b)
    )
    return {
        "measure": wiki.measures[asked["measure"]],
        "marked": [
            pieces(asked[side], [(link, [(link.start, link.end)]) for link in links])
            for side, links in zip("ab", found.links, strict=True)
        ],
        "pairs": [(rows[row], columns[column], found.scores[row, column]) for row, column in pairs],
        "signals": signals(
            measures_of("texts")[wiki.default_measure], wiki.text_signals(asked["a"], asked["b"])
        ),
        "pair_count": len(found.pairs),
        "figure": matched(rows, columns, found.scores, pairs, LISTED_PAIRS) if pairs else None,
    }


def _measures(wiki: Wiki, asked: Context) -> Context:
    def result(name: str) -> Result:
        try:
            score = wiki.compare_texts(asked["a"], asked["b"], name)
        except Refusal as refusal:
            return Result(None, reason=str(refusal))
        if math.isnan(score):
            return Result(None, reason="One of the texts holds nothing that this measure knows.")
        return Result(score)

    others = [each for each in measures_of("texts").values() if each.name != wiki.default_measure]
    return {"rows": [(measure, result(measure.name)) for measure in others]}
