"""WikiWalk (Yeh, Ramage, Manning, Agirre and Soroa 2009): the cosine of two personalised PageRank vectors.

The vector of A is its PageRank series, cut after STEPS steps over links in either direction:

    sum over t of DAMPING ^ t * (the chance of being at each article t steps after leaving A)

With one link between two articles, the walks swing to and fro. The vectors are (1 + d², d + d³) and its
mirror image, so the cosine is 2d / (1 + d²):

>>> import numpy as np
>>> link = Ragged.of_pairs(np.array([0, 1]), np.array([1, 0]), size=2)
>>> similarity(link, np.int32([0]), np.int32([1])).round(3).tolist(), round(2 * 0.85 / (1 + 0.85**2), 3)
([0.987], 0.987)
"""

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.graph.walks import walk
from relatedness.core.measures.measure import Measure, on_first_senses

DAMPING = 0.85
STEPS = 3


def similarity(neighbours: Ragged, a: Ids, b: Ids) -> Scores:
    def tile(terms: Ids, i: Ids, j: Ids) -> Scores:
        start, *later = (
            each.times_number(DAMPING**t) for t, each in enumerate(walk(neighbours, terms, STEPS))
        )
        return start.plus(*later).cosines(i, j)

    return in_tiles(tile, a, b)


MEASURE = Measure(
    name="wikiwalk",
    title="WikiWalk",
    source="Yeh, Ramage, Manning, Agirre and Soroa 2009",
    summary="How far random walks from the two terms pass through the same articles.",
    terms=on_first_senses(lambda index, a, b: similarity(index.graph.mixed, a, b)),
)
