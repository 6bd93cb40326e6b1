"""Where links lead from a few terms, found with the same work on a wiki of any size."""

import numpy as np

from relatedness.core.arrays.kernels import Ids
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.graph.walks import step
from relatedness.core.storage.index import Index

LINKS_PER_STEP, LINKS_IN_WIDE_STEP = 512, 2_048
LARGE_WIKI = 500_000  # articles; beyond them the wide step would make `related` slow
STAYING, ONE_STEP, TWO_STEPS = 0.5, 0.4, 0.1
CATEGORIES_OF_TERM, MOST_SIBLINGS = 8, 32
# Chances above about 1 / LIFT count by their logarithm. A visit to a well-linked article counts for less.
LIFT, FEW_LINKS = 100_000, 10
LINKS_SEARCHED = 128


def neighbourhoods(
    index: Index, seeds: Sparse, sibling_weight: float, avoided: Sparse | None = None
) -> Sparse:
    """For each row of seeds, the terms within two links in either direction, weighted by their chance."""
    mixed = index.graph.mixed
    first = _first_step(index, seeds, sibling_weight)
    first = first.without(avoided) if avoided else first
    later = first.times_number(ONE_STEP), step(mixed, first, LINKS_PER_STEP).times_number(TWO_STEPS)
    visits = seeds.times_number(STAYING).plus(*later)
    visits = visits.without(avoided) if avoided else visits
    lifts = visits.weights * LIFT / np.sqrt(mixed.lengths(visits.ids) + FEW_LINKS)
    return visits.weighted(np.log1p(lifts) ** 2)


def with_close_neighbourhoods(index: Index, around: Sparse, top: int) -> Ids:
    """A term's neighbourhood is mostly its own links, so search among the articles next to each row's."""
    mixed = index.graph.mixed

    def by_specificity(terms: Sparse) -> Sparse:
        return terms.weighted(terms.weights / np.sqrt(mixed.lengths(terms.ids) + 1))

    around = by_specificity(around)
    sums = Sparse.of_rows(mixed, around.ids, LINKS_SEARCHED).combined(around).plus(around.times_number(4))
    return by_specificity(sums.where(sums.ids < index.manifest.articles)).top_k(top).ids


def _first_step(index: Index, seeds: Sparse, sibling_weight: float) -> Sparse:
    """A links-only build has little else to go by, so it looks wider, and into the seeds' categories too."""
    if (members := index.part("members", Sparse)) is None:
        return step(index.graph.mixed, seeds, LINKS_PER_STEP)
    categories = Sparse.of_rows(index.categories.of_term, seeds.ids, CATEGORIES_OF_TERM).combined(seeds)
    siblings = categories.times(members).top_k(MOST_SIBLINGS).normalised(1)
    most = LINKS_IN_WIDE_STEP if index.manifest.articles < LARGE_WIKI else LINKS_PER_STEP
    return step(index.graph.mixed, seeds, most).plus(siblings.times_number(sibling_weight))
