"""Vectors of words and articles, learnt from the wiki's prose.

They start as an SVD of positive pointwise mutual information (Levy, Goldberg and Dagan 2015).

    relatedness(A, B) = (1 + cosine) / 2
"""

import numpy as np

from relatedness.core.arrays.kernels import Ids
from relatedness.core.embeddings.nearest import nearest_articles
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.measures.batches import in_batches
from relatedness.core.measures.measure import Measure, Scored
from relatedness.core.measures.readings import Readings
from relatedness.core.storage.index import Index


def score(index: Index, pairs: Pairs) -> Scored:
    def score_batch(readings: Readings, a: Ids, b: Ids) -> Scored:
        return readings.scored(a, b, np.maximum(1 + readings.vectors.cosines(a, b), 0) / 2, {})

    return in_batches(index, pairs, score_batch)


def candidates(index: Index, query: Queries, top: int) -> Ids:
    """One more than is wanted, since the query's own article is no answer."""
    reading = Readings.first(index, query, np.zeros(1, np.int64))
    return nearest_articles(index, reading.vectors, top + 1)


MEASURE = Measure(
    name="vectors",
    title="Word vectors",
    source="wikirel, after Levy, Goldberg and Dagan (2015)",
    summary="How alike the words are that surround each of the two.",
    terms=score,
    requires=("words",),
    candidates=candidates,
)
