"""The map of a term's related terms. The page draws it with links and SVG."""

from collections.abc import Sequence
from math import pi, sin
from typing import NamedTuple

from relatedness.charts.theme import SERIES
from relatedness.core.results import Cluster, Related


class Place(NamedTuple):
    """Where a term lies: `x` runs from -100 to 100, and `height` from 0 to 100."""

    term: Related
    x: int
    height: float
    size: int
    colour: str

    @property
    def bend(self) -> float:
        return self.x / 2


def places(terms: Sequence[Related], groups: Sequence[Cluster]) -> list[Place]:
    """Terms go clockwise round the centre, group by group.

    Each has a row to itself on its side, so labels never overlap. The closer a term, the larger its dot.
    """
    colours = {at: SERIES[number] for number, group in enumerate(groups) for at in group.positions}
    order = list(colours)
    low, high = min(term.score for term in terms), max(term.score for term in terms)
    half = (len(order) + 1) // 2
    placed = []
    for side, chosen in [(1, order[:half]), (-1, order[half:][::-1])]:
        for row, position in enumerate(chosen):
            term, height = terms[position], (row + 0.5) / len(chosen)
            closeness = (term.score - low) / (high - low or 1)
            reach = (35 + 65 * sin(pi * height)) * (1 - 0.25 * closeness)
            size, colour = round(8 + 8 * closeness), colours[position]
            placed.append(Place(term, round(side * reach), round(100 * height, 1), size, colour))
    return placed
