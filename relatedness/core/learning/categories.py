"""The terms that stand for each category."""

import numpy as np

from relatedness.core.index.record import Categories
from relatedness.core.sparse import Sparse

MOST_MEMBERS, FEW_MEMBERS = 16, 5


def category_members(categories: Categories) -> Sparse:
    """Each category's most linked members. The larger a category is, the less its row weighs."""
    members = categories.of_term.transposed(categories.titles.size)
    listed = Sparse.of_rows(members, np.arange(members.size), MOST_MEMBERS)
    return listed.normalised(1).scaled(1 / (members.lengths() + FEW_MEMBERS))
