"""Scoring many pairs in groups, so that memory stays bounded and all cores work."""

from collections.abc import Callable

import numpy as np

from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Array, Ids, on_all_cores
from relatedness.core.linking.lookup import Pairs
from relatedness.core.measures.measure import Scored
from relatedness.core.measures.readings import Readings
from relatedness.core.storage.index import Index

BATCH_QUERIES = 512


def in_batches(index: Index, pairs: Pairs, score: Callable[[Readings, Ids, Ids], Scored]) -> Scored:
    """Score pairs by `score(first readings, a, b)`."""

    def score_batch(chosen: Array) -> Scored:
        asked, a, b = renumbered(pairs.a[chosen], pairs.b[chosen])
        return score(Readings.first(index, pairs.queries, asked), a, b)

    if len(pairs) <= BATCH_QUERIES:
        return score_batch(np.arange(len(pairs)))
    batches = batches_of(pairs.a, pairs.b, BATCH_QUERIES)
    found, order = list(on_all_cores(score_batch, batches)), np.argsort(np.concatenate(batches))
    columns = zip(*((each.scores, each.a, each.b, *each.details.values()) for each in found), strict=True)
    scores, a, b, *details = (np.concatenate(column)[order] for column in columns)
    return Scored(scores, a, b, dict(zip(found[0].details, details, strict=True)))


def batches_of(a: Array, b: Array, most: int) -> list[Array]:
    """The pairs in groups that each have at most about `2 * most` distinct sides.

    >>> [batch.tolist() for batch in batches_of(np.array([0, 8, 1, 0]), np.array([1, 9, 0, 0]), 2)]
    [[0, 2, 3], [1]]
    """
    tiles = np.minimum(a, b).astype(np.int64) // most << 32 | np.maximum(a, b) // most
    order = np.argsort(tiles, kind="stable")
    firsts = np.flatnonzero(np.diff(tiles[order], prepend=-1))
    # Tiles with few pairs share a group.
    cuts = firsts[np.diff(firsts // most, prepend=0) > 0]
    return np.split(order, cuts)
