"""Short random walks whose work is the same on a wiki of any size."""

import numpy as np

from relatedness.core.arrays.kernels import Ids
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.sparse import Sparse

LINKS_PER_STEP = 2048


def step(links: Ragged, chances: Sparse, budget: int = LINKS_PER_STEP) -> Sparse:
    """Where each row's walk may be after one more link.

    It follows at most `budget` links, shared out by chance. An article that cannot follow all of its own
    follows those to the most linked articles, so a chance can be too low, but never too high.
    """
    reached = Sparse.of_rows(links, chances.ids, (chances.weights * budget).astype(np.int64))
    return reached.combined(chances.weighted(chances.weights / np.maximum(links.lengths(chances.ids), 1)))


def walk(links: Ragged, terms: Ids, steps: int, budget: int = LINKS_PER_STEP) -> list[Sparse]:
    """The chances of being at each article after 0, 1, 2... steps from each term."""
    chances = [Sparse.of_lengths(np.ones_like(terms), terms)]
    for _ in range(steps):
        chances.append(step(links, chances[-1], budget))
    return chances
