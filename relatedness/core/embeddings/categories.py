"""What categories tell about their members. A small category tells more than a large one."""

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.graph.record import Categories

MOST_MEMBERS, FEW_MEMBERS = 16, 5


def specificities(categories: Categories) -> Array:
    return 1 / (np.bincount(categories.of_term.ids, minlength=categories.titles.size) + FEW_MEMBERS)


def category_members(categories: Categories) -> Sparse:
    """Each category's most linked members, who share its specificity."""
    members = categories.of_term.transposed(categories.titles.size)
    listed = Sparse.of_rows(members, np.arange(members.size), MOST_MEMBERS)
    return listed.normalised(1).scaled(specificities(categories))
