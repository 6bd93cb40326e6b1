"""Several signals from the dump alone, added up and put on a scale that is learnt from the wiki itself.

evidence(A, B) = the weighted sum of the signals, for the two senses that fit together best
relatedness(A, B) = the share of a sample of the wiki's own pairs that has less evidence
"""

from collections.abc import Callable
from typing import cast

import numpy as np

from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.ragged import offsets_of, spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.nearest import nearest_articles
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.measures import signals, text_ensemble
from relatedness.core.measures.bags import on_bags
from relatedness.core.measures.batches import in_batches
from relatedness.core.measures.measure import Measure, Scored
from relatedness.core.measures.neighbourhoods import with_close_neighbourhoods
from relatedness.core.measures.readings import Readings
from relatedness.core.measures.scale import Scale, shared_out, total
from relatedness.core.storage.index import Index

SIGNALS = {
    "usage": "The two are used among similar words.",
    "together": "The two are written in the same passages.",
    "mentions": "One's article opens with the other, or is filed under it.",
    "neighbours": "The same articles lie within two steps of each.",
    "link": "One's article links to the other's.",
}
Weights = dict[Callable[[Readings, Ids, Ids], Scores], float]
WITH_WORDS: Weights = {
    signals.usage: 1,
    signals.together: 0.35,
    signals.mentions: 0.3,
    signals.neighbours: 0.25,
    signals.link: 0.04,
}
# The senses of a word share most of their evidence, so they are chosen by what tells them apart.
FOR_SENSES: Weights = {signals.fit: 1, signals.link: 0.04}
LINKS_ONLY: Weights = {signals.neighbours: 1, signals.link: 0.1}

MOST_SENSES = 5
# How much better a later sense must fit: some in any case, and more for each e-fold that it is rarer.
CHANGE_OF_SENSE, RARER_SENSE, HIGHEST_COST = 0.07, 0.05, 0.3


def score(index: Index, pairs: Pairs) -> Scored:
    """`details` has each signal's part of the score."""
    found = weigh(index, pairs)
    scores = cast(Scale, index.part("scale", Scale)).scores(total(found.details))
    scores = np.where(found.scores == np.inf, 1, np.where(np.isnan(found.scores), np.nan, scores))
    return Scored(scores, found.a, found.b, shared_out(scores, found.details))


def weigh(index: Index, pairs: Pairs) -> Scored:
    """The evidence for each pair, which is infinite for a term with itself, and each signal's part."""
    weights, judges = (LINKS_ONLY, LINKS_ONLY) if index.manifest.links_only else (WITH_WORDS, FOR_SENSES)

    def weigh_batch(firsts: Readings, a: Ids, b: Ids) -> Scored:
        readings, a, b = _best_senses(firsts, a, b, judges)
        parts = {signal.__name__: weight * signal(readings, a, b) for signal, weight in weights.items()}
        return readings.scored(a, b, total(parts), parts, same=np.inf)

    return in_batches(index, pairs, weigh_batch)


def _best_senses(firsts: Readings, a: Ids, b: Ids, judges: Weights) -> tuple[Readings, Ids, Ids]:
    """Of the ways to read each pair, the one that fits best after a cost for unusual senses."""
    every, costs = _likely_senses(firsts)
    if len(costs) == len(firsts.asked):
        return firsts, a, b
    offsets = np.append(every.asked.searchsorted(firsts.asked), len(costs))
    counts = np.diff(offsets)
    ways = np.where(every.same(offsets[a], offsets[b]), 1, counts[a] * counts[b])
    pair, way = np.repeat(np.arange(len(a)), ways), spans(np.zeros_like(ways), ways)
    i, j = (offsets[np.array([a, b])[:, pair]] + np.divmod(way, counts[b[pair]])).astype(np.int32)
    evidence = np.sum([weight * signal(every, i, j) for signal, weight in judges.items()], axis=0)
    merits = evidence - (costs[i] + costs[j])
    # Ties go by the terms, and not by which side is which.
    ties = np.sort([every.terms[i], every.terms[j]], axis=0)
    best = np.lexsort((*ties, -merits, pair))[offsets_of(ways)[:-1]]
    chosen, a, b = renumbered(i[best], j[best])
    return every.take(chosen), a, b


def _likely_senses(firsts: Readings) -> tuple[Readings, Scores]:
    """The first readings and their alternatives, with how much better each must fit to be chosen."""
    counts = firsts.queries.senses.lengths(firsts.asked).clip(1, MOST_SENSES)
    owners = np.repeat(np.arange(len(counts)), counts)
    every = Readings(firsts.index, firsts.queries, firsts.asked[owners], spans(firsts.places, counts))
    uses = np.log1p(every.of_candidates(firsts.queries.uses, 0))
    first_uses = uses[offsets_of(counts)[owners]]
    rarer = np.maximum(first_uses - uses, 0)
    costs = (every.places != firsts.places[owners]) * (CHANGE_OF_SENSE + RARER_SENSE * rarer)
    # A disambiguation page also links to words that only describe a sense. Those have no uses.
    likely = np.flatnonzero((costs <= HIGHEST_COST) & ((uses > 0) | (first_uses == 0)))
    return every.take(likely), costs[likely]


def candidates(index: Index, query: Queries, top: int) -> Ids:
    """The articles that each signal, searched backwards from each sense, rates highest."""
    readings, _ = _likely_senses(Readings.first(index, query, np.zeros(1, np.int64)))
    if not readings.known[0]:
        return np.empty(0, np.int32)
    if index.manifest.links_only:
        return with_close_neighbourhoods(index, readings.neighbourhoods, 150 + 4 * top)
    some = 20 + 2 * top
    found = [
        nearest_articles(index, readings.vectors, 2 * some),
        with_close_neighbourhoods(index, readings.neighbourhoods, some),
        readings.words.times(vocabulary_of(index).postings, 4 * some).top_k(some).ids,
        Sparse.of_rows(index.graph.out, readings.terms[readings.terms >= 0], some).ids,
    ]
    return np.concatenate(found)


MEASURE = Measure(
    name="ensemble",
    title="Ensemble",
    source="wikirel",
    summary="Words and links together: the share of this wiki's sampled pairs that are less related.",
    terms=score,
    texts=on_bags(text_ensemble.compare, as_written=True),
    requires=("calibration",),
    candidates=candidates,
    text_signals=text_ensemble.contributions,
)
