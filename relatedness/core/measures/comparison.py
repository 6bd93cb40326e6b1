"""One pair under several measures, with the senses that each used and the reason for a missing score."""

import math
from collections.abc import Sequence

import numpy as np

from relatedness.core.linking.completion import suggest
from relatedness.core.linking.lookup import Pairs
from relatedness.core.linking.terms import senses_of, terms_of
from relatedness.core.measures.measure import Measure, why_unavailable
from relatedness.core.results import (
    Comparison,
    Result,
    Side,
    Term,
)
from relatedness.core.storage.index import Index

SUGGESTIONS = 5


def compare(index: Index, a: str, b: str, measures: Sequence[Measure]) -> Comparison:
    pair = Pairs(index.look_up([a, b]), np.zeros(1, np.int32), np.ones(1, np.int32))
    results = {measure.name: _result(index, pair, measure) for measure in measures}
    first = results[measures[0].name]
    return Comparison(_side(index, pair, 0, first), _side(index, pair, 1, first), results, measures[0].name)


def _side(index: Index, pair: Pairs, query: int, first: Result) -> Side:
    text, term = pair.queries.texts[query], (first.a, first.b)[query]
    senses = senses_of(index, pair.queries, query)
    suggestions = []
    if first.score is None and not senses:
        suggestions = terms_of(index, suggest(index, text, SUGGESTIONS))
    return Side(text, term.title if term else None, senses, suggestions)


def _result(index: Index, pair: Pairs, measure: Measure) -> Result:
    if reason := why_unavailable(index, measure):
        return Result(None, reason=reason)
    scored = measure.score(index, pair)
    a, b = (terms_of(index, used)[0] if used[0] >= 0 else None for used in (scored.a, scored.b))
    if math.isnan(score := float(scored.scores[0])):
        return Result(None, a, b, _why_unscored(index, pair, measure, (a, b)))
    details = {name: float(column[0]) for name, column in scored.details.items() if np.isfinite(column[0])}
    return Result(score, a, b, details=details)


def _why_unscored(index: Index, pair: Pairs, measure: Measure, used: tuple[Term | None, Term | None]) -> str:
    each = np.arange(2, dtype=np.int32)
    unknown = np.isnan(measure.score(index, Pairs(pair.queries, each, each)).scores)
    if texts := [f"“{text}”" for text, missing in zip(pair.queries.texts, unknown, strict=True) if missing]:
        return f"{' and '.join(texts)} {'is' if len(texts) == 1 else 'are'} not in this wiki."
    if wanted := [term.title for term in used if term and not term.has_article]:
        return f"“{wanted[0]}” has no article, and this measure needs that article's own links or text."
    return "This wiki has nothing that this measure can compare for these two."
