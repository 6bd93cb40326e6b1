"""Why two texts are related: each term of one, with its partner in the other."""

import numpy as np

from relatedness.core.arrays.kernels import Scores
from relatedness.core.measures.matching import stable_matching

MOST_TERMS = 60  # of each text, since the work grows with their square


def partners(scores: Scores) -> list[tuple[int, int]]:
    """The rows and columns of a stable matching, the closest first. Unrelated terms stay single.

    >>> partners(np.array([[0.5, 0.4], [0.9, 0.1], [np.nan, 0.0]]))
    [(1, 0), (0, 1)]
    """
    square = np.zeros((max(scores.shape),) * 2)
    square[: scores.shape[0], : scores.shape[1]] = np.nan_to_num(scores)
    cells = [cell for cell in enumerate(stable_matching(square).tolist()) if square[cell] > 0]
    return sorted(cells, key=lambda cell: -square[cell])
