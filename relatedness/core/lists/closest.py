"""The closest pairs of a list. Vectors propose them, and the measure itself has the last word."""

import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.kernels import Array
from relatedness.core.lists.embedding import embed
from relatedness.core.lists.items import Items
from relatedness.core.results import ClosePair

PROPOSED, PROPOSED_FOR_EACH = 5_000, 10  # a list with no more pairs than that has them all scored
BLOCK_CELLS = 1 << 22


def closest_pairs(items: Items, top: int, min_score: float) -> list[ClosePair]:
    size, most = len(items.texts), PROPOSED + PROPOSED_FOR_EACH * top
    if size * (size - 1) // 2 <= most:
        i, j = np.triu_indices(size, 1)
    else:
        i, j = _highest_products(embed(items.wiki, items.texts, np.full(size, items.kind == "texts")), most)
    scores = items.score(i, j)
    best = np.lexsort((j, i, -scores))[:top]
    best = best[scores[best] >= min_score]
    rows = zip(i[best].tolist(), j[best].tolist(), scores[best].tolist(), strict=True)
    return [ClosePair(items.texts[i], items.texts[j], score, i, j) for i, j, score in rows]


def pairs_above(items: Items, min_score: float) -> list[ClosePair]:
    top = 100 + len(items.texts) // 10
    while len(found := closest_pairs(items, top, min_score)) == top:
        limits.check(top, limits.DATASET_ROWS, "pairs with that score")
        top *= 4
    return found


def _highest_products(vectors: Array, most: int) -> tuple[Array, Array]:
    """Only the best so far are kept, so memory does not grow with the number of pairs."""
    size, lowest = len(vectors), -np.inf
    pairs, products = np.empty((2, 0), np.int64), np.empty(0, np.float32)
    for start in range(0, size, step := max(BLOCK_CELLS // size, 1)):
        block = vectors[start : start + step] @ vectors[start:].T
        i, j = np.nonzero(np.triu(block > lowest, 1))
        pairs, products = np.hstack([pairs, [start + i, start + j]]), np.append(products, block[i, j])
        if len(products) > most:
            kept = np.argpartition(-products, most)[:most]
            pairs, products, lowest = pairs[:, kept], products[kept], products[kept].min()
    return pairs[0], pairs[1]
