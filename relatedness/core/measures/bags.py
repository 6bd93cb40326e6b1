"""Measures that see a term only as the lemmas in it."""

from collections.abc import Callable

import numpy as np

from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.vocabulary import as_lemmas
from relatedness.core.linking.lookup import Pairs
from relatedness.core.measures.batches import in_batches
from relatedness.core.measures.measure import Scored, Scorer
from relatedness.core.measures.readings import Readings
from relatedness.core.storage.index import Index

# Compares rows a and b of a matrix of weighted words.
BagScorer = Callable[[Index, Sparse, Ids, Ids], Scores]


def on_words(compare: BagScorer) -> Scorer:
    """No sense is chosen. A pinned article is read as the words of its title."""

    def score_batch(readings: Readings, a: Ids, b: Ids) -> Scored:
        lemmas = as_lemmas(readings.index, readings.words)
        scores = np.where(readings.same_words(a, b), 1, compare(readings.index, lemmas, a, b))
        scores[~(readings.all_words_known[a] & readings.all_words_known[b])] = np.nan
        scores[readings.same(a, b) & readings.known[a] & readings.known[b]] = 1
        terms = np.where(readings.queries.pinned[readings.asked], readings.terms, np.int32(-1))
        return Scored(scores, terms[a], terms[b])

    def score(index: Index, pairs: Pairs) -> Scored:
        return in_batches(index, pairs, score_batch)

    return score
