"""Where links lead from a few terms, found with the same work on a wiki of any size."""

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.graph.profiles import Profiles, cosines
from relatedness.core.storage.index import Index

LINKS_PER_STEP, LINKS_IN_WIDE_STEP = 512, 2_048
LARGE_WIKI = 500_000  # articles; beyond them the wide step would make `related` slow
STAYING, ONE_STEP, TWO_STEPS = 0.5, 0.4, 0.1
SIBLINGS = 0.2  # beside the links of the first step, which weigh 1
CATEGORIES_OF_TERM, MOST_SIBLINGS = 8, 32
# Chances above about 1 / LIFT count by their logarithm. A visit to a well-linked article counts for less.
LIFT, FEW_LINKS = 100_000, 10
LINKS_SEARCHED = 128


def neighbourhoods(index: Index, seeds: Sparse) -> Sparse:
    """For each row of seeds, the terms within two links in either direction, weighted by their chance."""
    mixed = index.graph.mixed
    first = _first_step(index, seeds)
    later = first.times_number(ONE_STEP), _step(mixed, first).times_number(TWO_STEPS)
    visits = seeds.times_number(STAYING).plus(*later)
    lifts = visits.weights * LIFT / np.sqrt(mixed.lengths(visits.ids) + FEW_LINKS)
    return visits.weighted(np.log1p(lifts) ** 2)


def overlap(rows: Sparse, a: Array, b: Array) -> Scores:
    """The cosine of each pair of rows."""
    # Whole numbers add up exactly, so a cosine does not depend on the order of its two sides.
    whole = np.ceil(rows.normalised(2).weights * np.float64(1 << 20))
    return cosines(Profiles(rows.offsets, rows.ids, whole[:, None]), a, b)


def with_close_neighbourhoods(index: Index, around: Sparse, top: int) -> Ids:
    """A term's neighbourhood is mostly its own links, so search among the articles next to each row's."""
    mixed = index.graph.mixed

    def by_specificity(terms: Sparse) -> Sparse:
        return terms.weighted(terms.weights / np.sqrt(mixed.lengths(terms.ids) + 1))

    around = by_specificity(around)
    sums = Sparse.of_rows(mixed, around.ids, LINKS_SEARCHED).combined(around).plus(around.times_number(4))
    return by_specificity(sums.where(sums.ids < index.manifest.articles)).top_k(top).ids


def _first_step(index: Index, seeds: Sparse) -> Sparse:
    """A links-only build has little else to go by, so it looks wider, and into the seeds' categories too."""
    if (members := index.part("members", Sparse)) is None:
        return _step(index.graph.mixed, seeds)
    categories = Sparse.of_rows(index.categories.of_term, seeds.ids, CATEGORIES_OF_TERM).combined(seeds)
    siblings = categories.times(members).top_k(MOST_SIBLINGS).normalised(1)
    most = LINKS_IN_WIDE_STEP if index.manifest.articles < LARGE_WIKI else LINKS_PER_STEP
    return _step(index.graph.mixed, seeds, most).plus(siblings.times_number(SIBLINGS))


def _step(links: Ragged, places: Sparse, most: int = LINKS_PER_STEP) -> Sparse:
    """Share the links to follow out by chance. A term that cannot follow all takes the most linked."""
    reached = Sparse.of_rows(links, places.ids, (places.weights * most).astype(np.int64))
    return reached.combined(places.weighted(places.weights / np.maximum(links.lengths(places.ids), 1)))
