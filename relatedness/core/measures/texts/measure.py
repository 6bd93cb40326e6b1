"""What a measure of two texts is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.storage.index import Index

TextPairs = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class TextMeasure:
    """`score` gives one number in [0, 1] a pair, or NaN where it knows nothing in one of the texts."""

    name: str
    title: str
    source: str
    summary: str
    score: Callable[[Index, TextPairs], Array]
    needs_words: bool = False
    directed: bool = False


def distinct(pairs: TextPairs) -> tuple[list[str], Array, Array]:
    """Each text once, and where the two sides of each pair are in that list.

    >>> distinct([("sun", "moon"), ("moon", "tide")])
    (['sun', 'moon', 'tide'], array([0, 1]), array([1, 2]))
    """
    places: dict[str, int] = {}
    sides = np.array([places.setdefault(text, len(places)) for pair in pairs for text in pair], np.int64)
    return list(places), sides[0::2], sides[1::2]
