"""The default measure's score in plain words."""

from collections.abc import Mapping
from typing import NamedTuple

from relatedness.charts.theme import AMBER, RED, SERIES, TEAL
from relatedness.core.wiki import Measure

# Teal and amber stand for the two terms, and red for a missing article.
SIGNAL_COLOURS = [colour for colour in SERIES if colour not in (TEAL, AMBER, RED)]

# The lowest score of each band. They answer to the five fifths of MEN's scale of human ratings.
BANDS = {
    0.9: "very closely related",
    0.75: "closely related",
    0.55: "related",
    0.35: "loosely related",
    0.0: "hardly related",
}


class Signal(NamedTuple):
    name: str
    summary: str
    colour: str
    share: float


def in_words(score: float) -> str:
    return next(words for lowest, words in BANDS.items() if round(score, 2) >= lowest)


def signals(measure: Measure, shares: Mapping[str, float]) -> list[Signal]:
    """Those that added to a score, the weightiest first."""
    names = sorted(
        (name for name in measure.signals if shares.get(name, 0) >= 0.005), key=lambda name: -shares[name]
    )
    return [
        Signal(name, measure.signals[name], colour, shares[name])
        for name, colour in zip(names, SIGNAL_COLOURS, strict=False)
    ]
