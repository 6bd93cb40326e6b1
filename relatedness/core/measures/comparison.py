"""One pair under several measures, with the senses that each used and the reason for a missing score."""

import math
from collections.abc import Sequence
from itertools import compress

import numpy as np

from relatedness.core.linking.completion import corrections, suggest
from relatedness.core.linking.lookup import Pairs, look_up
from relatedness.core.linking.terms import senses_of, terms_of
from relatedness.core.linking.wikidata import why_not_reached
from relatedness.core.measures.measure import Measure, why_unavailable
from relatedness.core.measures.plugins import Failed
from relatedness.core.results import (
    Comparison,
    ReadAs,
    Result,
    Scored,
    Side,
    Term,
)
from relatedness.core.storage.index import Index

SUGGESTIONS = 5


def compare(index: Index, a: str, b: str, measures: Sequence[Measure]) -> Comparison:
    pair = Pairs(look_up(index, [a, b]), np.zeros(1, np.int32), np.ones(1, np.int32))
    scored, results = {}, {}
    for each in measures:
        try:
            if not (reason := why_unavailable(index, each)):
                scored[each.name] = each.score(index, pair)
        except Failed as failure:
            if len(measures) == 1:
                raise
            reason = str(failure)
        results[each.name] = (
            Result(None, reason=reason) if reason else _result(index, pair, scored[each.name])
        )
    name, terms = measures[0].name, pair.queries.first
    first, joined = results[name], pair.queries.titled[0] == pair.queries.titled[1] >= 0
    read_as = scored[name].read_as[:, 0] if name in scored else (terms >= 0) * ReadAs.TERM
    a_side, b_side = (_side(index, pair, query, first, ReadAs(read_as[query])) for query in range(2))
    same_article = index.title(terms[0]) if joined and first.score not in (None, 1) else None
    scores = {name: result.score for name, result in results.items()}
    return Comparison(a_side, b_side, results, name, same_article, [], scores)


def _side(index: Index, pair: Pairs, query: int, first: Result, read_as: ReadAs) -> Side:
    text, term = pair.queries.texts[query], (first.a, first.b)[query]
    senses, suggestions = senses_of(index, pair.queries, query), []
    if not senses and read_as == ReadAs.UNKNOWN:
        suggestions = suggest(index, text, SUGGESTIONS)
    elif not any(sense.has_article for sense in senses):
        suggestions = corrections(index, pair.queries.spellings[query], SUGGESTIONS)
    return Side(
        text,
        term.title if term else None,
        senses,
        terms_of(index, suggestions),
        read_as.label,
        bool(pair.queries.pinned[query]),
    )


def _result(index: Index, pair: Pairs, scored: Scored) -> Result:
    a, b = (terms_of(index, used)[0] if used[0] >= 0 else None for used in (scored.a, scored.b))
    if math.isnan(score := float(scored.scores[0])):
        return Result(None, a, b, _why_unscored(index, pair, (a, b), scored))
    details = {name: float(column[0]) for name, column in scored.details.items() if np.isfinite(column[0])}
    return Result(score, a, b, details=details)


def _why_unscored(index: Index, pair: Pairs, used: tuple[Term | None, Term | None], scored: Scored) -> str:
    for text in compress(pair.queries.texts, scored.read_as[:, 0] == ReadAs.UNKNOWN):
        if cause := why_not_reached(index, text):
            return cause
    sides = zip(pair.queries.texts, scored.read_as[:, 0], strict=True)
    if texts := [f"“{text}”" for text, read_as in sides if read_as == ReadAs.UNKNOWN]:
        return f"{' and '.join(texts)} {'is' if len(texts) == 1 else 'are'} not in this wiki."
    if wanted := [term.title for term in used if term and not term.has_article]:
        return f"“{wanted[0]}” has no article, and this measure needs that article's own links or text."
    return "This wiki has nothing that this measure can compare for these two."
