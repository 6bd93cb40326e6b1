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

from relatedness.core.arrays.kernels import Array, Ids, Scores, kernel
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.graph.profiles import in_tiles, products
from relatedness.core.graph.walks import LINKS_PER_STEP, walk
from relatedness.core.measures.measure import Measure, on_first_senses

PERSISTENCE = 0.8
STEPS = 4


def probability(neighbours: Ragged, a: Ids, b: Ids) -> Scores:
    """Each term walks only half of the way. Links have no direction here, so the halves can be joined:

    P(A to B in s + t steps) = links(B) * sum over v of P(A to v in s) * P(B to v in t) / links(v)
    """

    def tile(terms: Ids, i: Array, j: Array) -> Scores:
        halves = walk(neighbours, terms, np.eye(STEPS // 2 + 1), LINKS_PER_STEP)
        halves.values[:] /= np.sqrt(np.maximum(neighbours.lengths(halves.ids), 1))[:, None]
        each, links = np.arange(len(terms)), neighbours.lengths(terms)[:, None]
        there, returns = _joined(products(halves, i, j)), _joined(products(halves, each, each)) * links
        return (_visits(there * links[j], returns[j]) + _visits(there * links[i], returns[i])) / 2

    return in_tiles(a, b, tile)


@kernel
def _joined(halves: Array) -> Array:
    """By total steps. Every way to split them gives the same chance, or less where a walk left links out."""
    whole = np.zeros((len(halves), STEPS + 1))
    for pair, s, t in np.ndindex(halves.shape):
        whole[pair, s + t] = max(whole[pair, s + t], halves[pair, s, t])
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
