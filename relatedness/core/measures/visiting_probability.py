"""Visiting Probability (Yazdani and Popescu-Belis 2013, "Computing text semantic relatedness using the
contents and links of a hypertext encyclopedia").

The chance that a walk from one term visits the other within four steps, if it takes each step with
probability PERSISTENCE. Walks follow links in either direction, and the score is the mean of the two walks.

    VP(A, B) = sum over t of PERSISTENCE ^ t * (the chance that step t is the first to reach B)

In the chain 0 - 1 - 2, a walk from one end first reaches the other at step 2 (chance 1/2) or 4 (chance 1/4):

>>> chain = Ragged.of_pairs(np.array([0, 1, 1, 2]), np.array([1, 0, 2, 1]), size=3)
>>> probability(chain, np.int32([0]), np.int32([2])).round(4).tolist(), round(0.8**2 / 2 + 0.8**4 / 4, 4)
([0.4224], 0.4224)
"""

import numpy as np

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.kernels import Array, Ids, Scores, kernel
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.graph.walks import walk
from relatedness.core.measures.measure import Measure, on_first_senses

PERSISTENCE = 0.8
STEPS = 4
HALF = STEPS // 2


def probability(neighbours: Ragged, a: Ids, b: Ids) -> Scores:
    """Each term walks only half of the way. Links have no direction here, so the halves can be joined:

    P(A to B in s + t steps) = links(B) * sum over v of P(A to v in s) * P(B to v in t) / links(v)
    """

    def tile(terms: Ids, i: Ids, j: Ids) -> Scores:
        halves = Sparse.stacked(walk(neighbours, terms, HALF))
        halves = halves.weighted(halves.weights / np.sqrt(np.maximum(neighbours.lengths(halves.ids), 1)))
        each, links = np.arange(len(terms)), neighbours.lengths(terms)[:, None]
        i, j = np.minimum(i, j), np.maximum(i, j)  # Swapping a pair must not even change the rounding.
        there, returns = _joined(halves, i, j), _joined(halves, each, each) * links
        return (_visits(there * links[j], returns[j]) + _visits(there * links[i], returns[i])) / 2

    return in_tiles(tile, a, b)


def _joined(halves: Sparse, a: Array, b: Array) -> Array:
    """By total steps. Every way to split them gives the same chance, or less where a walk left links out."""
    whole, terms = np.zeros((len(a), STEPS + 1)), halves.size // (HALF + 1)
    for s, t in np.ndindex(HALF + 1, HALF + 1):
        whole[:, s + t] = np.maximum(whole[:, s + t], halves.dots(s * terms + a, t * terms + b))
    return whole


@kernel
def _visits(there: Array, returns: Array) -> Scores:
    """From the chances of being at the target after each step, leaving out walks that had been there."""
    chances = np.zeros(len(there))
    firsts = np.zeros(STEPS + 1)
    for pair in range(len(there)):
        for step in range(1, STEPS + 1):
            again = 0.0
            for earlier in range(1, step):
                again += firsts[earlier] * returns[pair, step - earlier]
            firsts[step] = max(there[pair, step] - again, 0.0)
            chances[pair] = min(chances[pair] + PERSISTENCE**step * firsts[step], 1.0)
    return chances


MEASURE = Measure(
    name="visiting-probability",
    title="Visiting Probability",
    source="Yazdani and Popescu-Belis 2013",
    summary="The chance that a short random walk from one term visits the other.",
    terms=on_first_senses(lambda index, a, b: probability(index.graph.mixed, a, b)),
)
