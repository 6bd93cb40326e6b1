"""Stable matching (Gale and Shapley 1962, "College admissions and the stability of marriage")."""

import numpy as np

from relatedness.core.arrays.kernels import Array, kernel


@kernel
def stable_matching(liking: Array) -> Array:
    """The column that each row of a square matrix is matched with. Ragged and columns both prefer high cells.

    Between equal cells, each side prefers the earlier partner. All preferences then follow one order of the
    cells, so only one matching is stable, and it does not matter which side proposes.

    >>> stable_matching(np.array([[0.5, 0.4], [0.9, 0.1]])).tolist()
    [1, 0]
    """
    size = len(liking)
    choices = np.empty((size, size), np.int64)
    for row in range(size):
        choices[row] = np.argsort(-liking[row], kind="mergesort")
    proposals = np.zeros(size, np.int64)
    row_of = np.full(size, -1)
    column_of = np.full(size, -1)
    for newcomer in range(size):
        row = newcomer
        while row >= 0:
            column = choices[row, proposals[row]]
            proposals[row] += 1
            rival = row_of[column]
            if rival < 0 or (liking[row, column], -row) > (liking[rival, column], -rival):
                row_of[column], column_of[row] = row, column
                row = rival
    return column_of
