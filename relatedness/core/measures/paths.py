"""Bilateral shortest paths (Zhang, Luo, Sun and Yang).

FSPL is the length of the shortest path from A to B, BSPL that from B to A, and ASPL their mean.

    relatedness(A, B) = 1 / (1 + length)

>>> closeness(np.array([1, (2 + 4) / 2])).tolist()
[0.5, 0.25]
"""

from collections.abc import Mapping

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.graph.shortest_paths import NO_PATH, distances
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.storage.index import Index

LONGEST = 16  # also the length of a path that does not exist


def lengths(index: Index, sources: Ids, targets: Ids) -> Scores:
    """From each source to its target, at most LONGEST. NaN from a wanted term, where no path starts."""
    found = distances(index.graph, sources, targets)
    capped = np.where(found == NO_PATH, LONGEST, np.minimum(found, LONGEST))
    return np.where((sources < index.manifest.articles) | (sources == targets), capped, np.nan)


def closeness(length: Array) -> Scores:
    return 1 / (1 + length)


def _measure(name: str, summary: str, directions: tuple[str, ...]) -> Measure:
    def score(index: Index, a: Ids, b: Ids) -> tuple[Scores, Mapping[str, Array]]:
        found = {way: lengths(index, *((a, b) if way == "forward" else (b, a))) for way in directions}
        return closeness(np.mean(list(found.values()), axis=0)), found

    source, directed = "Zhang, Luo, Sun and Yang", len(directions) == 1
    return Measure(name, name.upper(), source, summary, on_first_senses(score), directed=directed)


FSPL = _measure("fspl", "How few links lead from the first term to the second.", ("forward",))
BSPL = _measure("bspl", "How few links lead from the second term back to the first.", ("backward",))
ASPL = _measure(
    "aspl", "How few links lead from each term to the other, on average.", ("forward", "backward")
)
