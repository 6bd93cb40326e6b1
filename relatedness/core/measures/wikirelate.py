"""WikiRelate (Strube and Ponzetto 2006, "WikiRelate! Computing semantic relatedness using Wikipedia").

The length of the shortest path that climbs from each article, through at most DEPTH categories, to one that
is above both.

    relatedness(A, B) = 1 / (1 + length)

Article 0 is in category 0, whose parent is category 1, which holds article 1. That is three steps:

>>> of_term = Ragged.of_pairs(np.array([0, 1]), np.array([0, 1]), size=2)
>>> parents = Ragged.of_pairs(np.array([0]), np.array([1]), size=2)
>>> lengths(of_term, parents, np.int32([0]), np.int32([1])).tolist()
[3.0]
"""

from collections.abc import Mapping

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores, kernel
from relatedness.core.arrays.ragged import Ragged, row
from relatedness.core.graph.profiles import Profiles, in_tiles, products, slot_of, table_size
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.measures.paths import LONGEST, closeness
from relatedness.core.storage.index import Index

DEPTH = 4
MOST_CATEGORIES = 1024  # above one article; the nearest are kept


@kernel
def ancestors(of_term: Ragged, parents: Ragged, terms: Ids) -> Profiles:
    """The categories above each term. Column 0 marks its own, column 1 their parents, and so on."""
    starts = np.zeros(len(terms) + 1, np.int64)
    ids = np.empty(len(terms) * MOST_CATEGORIES, np.int32)
    levels = np.empty((len(ids), DEPTH))
    table = np.empty(table_size(MOST_CATEGORIES), np.int32)
    for number, term in enumerate(terms):
        first = starts[number]
        found = ids[first : first + MOST_CATEGORIES]
        table[:] = -1
        begun, count = 0, _add(row(of_term, term), table, found, 0)
        for level in range(DEPTH):
            ended = count
            for place in range(begun, ended):
                levels[first + place] = 0
                levels[first + place, level] = 1
                if level + 1 < DEPTH:
                    count = _add(row(parents, found[place]), table, found, count)
            begun = ended
        starts[number + 1] = first + count
    return Profiles(starts, ids[: starts[-1]], levels[: starts[-1]])


@kernel
def _add(categories: Ids, table: Ids, found: Ids, count: int) -> int:
    for category in categories:
        if count == len(found):
            break
        slot = slot_of(table, found, category)
        if table[slot] < 0:
            table[slot], found[count] = count, category
            count += 1
    return count


def lengths(of_term: Ragged, parents: Ragged, a: Ids, b: Ids) -> Scores:
    """LONGEST where no category is above both."""
    climbs = np.arange(1, DEPTH + 1, dtype=np.int8)

    def tile(terms: Ids, i: Array, j: Array) -> Array:
        meet = products(ancestors(of_term, parents, terms), i, j) > 0
        return np.where(meet, np.add.outer(climbs, climbs), LONGEST).min(axis=(1, 2))

    return in_tiles(a, b, tile)


def score(index: Index, a: Ids, b: Ids) -> tuple[Scores, Mapping[str, Array]]:
    found = lengths(index.categories.of_term, index.categories.parents, a, b)
    found[np.maximum(a, b) >= index.manifest.articles] = np.nan  # a wanted term has no page to be filed
    return closeness(found), {"length": found}


MEASURE = Measure(
    name="wikirelate",
    title="WikiRelate",
    source="Strube and Ponzetto 2006",
    summary="How near the two articles are in the tree of categories.",
    terms=on_first_senses(score),
)
