"""FWLVSM (Zhu, Chen, Hu, Lu and Wei 2017): the cube root of the Jaccard coefficient of two link vectors.

    relatedness(A, B) = (|A ∩ B| / |A ∪ B|) ^ (1/3)

>>> rows = Ragged.of_pairs(np.array([0] * 5 + [1] * 4), np.array([2, 3, 4, 5, 6, 6, 7, 8, 9]), size=10)
>>> np.cbrt(jaccard(rows, np.int32([0]), np.int32([1]))).round(9).tolist()  # one link of eight
[0.5]
"""

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores, kernel
from relatedness.core.arrays.ragged import Ragged, row
from relatedness.core.graph.adjacency import Direction
from relatedness.core.graph.overlaps import count_shared
from relatedness.core.linking.lookup import Queries
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.storage.index import Index

# The links that one search for candidates may read. Within it, the search is exhaustive.
BUDGET = 600_000
OPPOSITE: dict[Direction, Direction] = {"mixed": "mixed", "in": "out", "out": "in"}


def jaccard(rows: Ragged, a: Ids, b: Ids) -> Scores:
    return _ratio(count_shared(rows, a, b), rows.lengths(a) + rows.lengths(b))


def most_overlapping(index: Index, term: int, direction: Direction, top: int) -> Ids:
    """The articles that probably have the largest Jaccard coefficient with a term."""
    rows = index.graph.towards(direction)
    articles, counts, share_read = _two_hops(rows.at(term), index.graph.towards(OPPOSITE[direction]), BUDGET)
    lengths = rows.lengths(articles)
    shared = np.minimum(counts / share_read, np.minimum(lengths, len(rows.at(term))))
    kept = top + 1 if share_read == 1 else 10 * top + 100
    if len(articles) <= kept:
        return articles
    return articles[np.argpartition(-_ratio(shared, lengths + len(rows.at(term))), kept)[:kept]]


def _ratio(shared: Array, both_lengths: Array) -> Scores:
    return shared / np.maximum(both_lengths - shared, 1)


@kernel
def _two_hops(neighbours: Ids, back: Ragged, budget: int) -> tuple[Ids, Ids, float]:
    """The articles that share neighbours with a term, how many each shares, and the part that was read."""
    total = 0
    for neighbour in neighbours:
        total += len(row(back, neighbour))
        if total > budget:
            break
    step = 1 if total <= budget else len(neighbours) // (budget // 200) + 1
    counts = np.zeros(len(back.starts), np.int32)
    found = np.empty(min(total, budget), np.int32)
    size = read = 0
    # The least linked neighbours come first: they cost least and tell most.
    for neighbour in neighbours[::-step]:
        others = row(back, neighbour)
        if len(others) <= budget:
            budget, read = budget - len(others), read + 1
            for other in others:
                found[size] = other
                size += counts[other] == 0
                counts[other] += 1
    return found[:size], counts[found[:size]], max(read, 1) / max(len(neighbours), 1)


def _measure(name: str, direction: Direction, links: str) -> Measure:
    def score(index: Index, a: Ids, b: Ids) -> Scores:
        scores = np.cbrt(jaccard(index.graph.towards(direction), a, b))
        if direction == "out":
            # What a wanted term's article would link to is unknown, which is not the same as nothing.
            scores[np.maximum(a, b) >= index.manifest.articles] = np.nan
        return scores

    def candidates(index: Index, query: Queries, top: int) -> Ids:
        term = int(query.first[0])
        return most_overlapping(index, term, direction, top) if term >= 0 else query.first[:0]

    return Measure(
        name=name,
        title=f"FWLVSM ({direction})",
        source="Zhu, Chen, Hu, Lu and Wei 2017",
        summary=f"How far the two terms overlap in {links}.",
        terms=on_first_senses(score),
        candidates=candidates,
    )


MIXED = _measure("fwlvsm", "mixed", "the articles that they link to or are linked from")
IN = _measure("fwlvsm-in", "in", "the articles that link to them")
OUT = _measure("fwlvsm-out", "out", "the articles that they link to")
