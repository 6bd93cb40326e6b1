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

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.measures.paths import LONGEST, closeness
from relatedness.core.storage.index import Index

DEPTH = 4
MOST_CATEGORIES = 1024  # above one article; the nearest are kept
# A category k levels up weighs BASE^-k, so the nearest shared one outweighs all the others together.
BASE = 4.0 * MOST_CATEGORIES


def ancestors(of_term: Ragged, parents: Ragged, terms: Ids) -> Sparse:
    """The categories above each term."""
    levels = [Sparse.of_rows(of_term, terms, MOST_CATEGORIES)]
    while len(levels) < DEPTH:
        above = Sparse.of_rows(parents, levels[-1].ids, MOST_CATEGORIES).combined(levels[-1])
        levels.append(above.top_k(MOST_CATEGORIES))
    own, *higher = (each.weighted(np.full(len(each.ids), BASE**-k)) for k, each in enumerate(levels, 1))
    return own.plus(*higher).top_k(MOST_CATEGORIES)


def lengths(of_term: Ragged, parents: Ragged, a: Ids, b: Ids) -> Scores:
    """LONGEST where no category is above both."""
    shared = in_tiles(lambda terms, i, j: ancestors(of_term, parents, terms).dots(i, j), a, b)
    return np.ceil(-np.log(np.maximum(shared, BASE**-LONGEST)) / np.log(BASE) - 1e-6)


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
