"""Sparse vectors that are made for a batch and then compared, in memory that does not grow with the wiki.

WLVM, WikiRelate and the two walks each describe a term by a few thousand ids at most: its profile. Ids are
found through a small hash table, since an array with a cell for every article costs more than a pair does.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, kernel, on_all_cores

TILE = 1024


class Profiles(NamedTuple):
    """Profile i is entries starts[i] to starts[i + 1]. An entry has an id, and a row of values."""

    starts: Array
    ids: Array
    values: Array


ScoreTile = Callable[[Array, Array, Array], Array]


def in_tiles(a: Array, b: Array, score: ScoreTile) -> Array:
    """Score pairs of terms with a symmetric `score(terms, i, j)`, whose i and j are places in `terms`.

    A call gets at most 2 * TILE terms and all the pairs among them, so that few profiles are held at a time
    and each is used often. The lower id always comes first: swapping a pair cannot even change the rounding.
    """
    scores = np.empty(len(a))
    if not len(a):
        return scores
    terms, ranks = np.unique(np.concatenate([np.minimum(a, b), np.maximum(a, b)]), return_inverse=True)
    low, high = ranks.reshape(2, -1)
    tiles = low // TILE * len(terms) + high // TILE
    order = np.lexsort((low, tiles))
    groups = np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1)

    def score_group(pairs: Array) -> Array:
        used, places = np.unique(np.concatenate([low[pairs], high[pairs]]), return_inverse=True)
        return score(terms[used], *places.reshape(2, -1))

    scores[order] = np.concatenate(list((on_all_cores if len(groups) > 1 else map)(score_group, groups)))
    return scores


@kernel
def table_size(entries: int) -> int:
    """A power of two with room enough that few ids collide."""
    size = 16
    while size < 4 * entries:
        size *= 2
    return size


@kernel
def slot_of(table: Array, ids: Array, wanted: int) -> int:
    """The slot that holds an id's place in `ids`, or else the free slot (-1) where that belongs."""
    mask = len(table) - 1
    slot = (wanted * 0x9E3779B1 >> 15) & mask
    while table[slot] >= 0 and ids[table[slot]] != wanted:
        slot = (slot + 1) & mask
    return slot


@kernel
def products(profiles: Profiles, a: Array, b: Array) -> Array:
    """For each pair, the dot product of each column of a's values with each column of b's."""
    starts, ids, values = profiles
    columns = values.shape[1]
    sums = np.zeros((len(a), columns, columns))
    table = np.empty(0, np.int32)
    for pair in range(len(a)):
        if pair == 0 or a[pair] != a[pair - 1]:
            first, end = starts[a[pair]], starts[a[pair] + 1]
            # Most look-ups miss, and a miss is quickest in a table that is nearly empty.
            table = np.full(table_size(4 * (end - first)), -1, np.int32)
            for here in range(first, end):
                table[slot_of(table, ids, ids[here])] = here
        for there in range(starts[b[pair]], starts[b[pair] + 1]):
            here = table[slot_of(table, ids, ids[there])]
            if here >= 0:
                for i in range(columns):
                    for j in range(columns):
                        sums[pair, i, j] += values[here, i] * values[there, j]
    return sums


@kernel
def cosines(profiles: Profiles, a: Array, b: Array) -> Array:
    """The cosine of each pair of one-column profiles; 0 where one of them is empty."""
    starts, _, values = profiles
    norms = np.zeros(len(starts) - 1)
    for profile in range(len(norms)):
        for entry in range(starts[profile], starts[profile + 1]):
            norms[profile] += values[entry, 0] ** 2
    dots = products(profiles, a, b)
    scores = np.zeros(len(a))
    for pair in range(len(a)):
        if dots[pair, 0, 0] > 0:
            scores[pair] = min(1.0, dots[pair, 0, 0] / np.sqrt(norms[a[pair]] * norms[b[pair]]))
    return scores
