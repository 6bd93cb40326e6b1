"""Error analysis: the pairs that a measure and people place furthest apart."""

import numpy as np
from numpy.typing import NDArray

from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements


def gaps(human: Floats, scores: Floats) -> Floats:
    """How many percentiles higher the measure places each pair than people do, among the scored pairs.

    >>> gaps(np.array([1.0, 2, 3]), np.array([0.9, np.nan, 0.1]))
    array([ 100.,   nan, -100.])
    """
    known, found = ~np.isnan(scores), np.full(len(scores), np.nan)
    found[known] = 100 * (_ranks(scores[known]) - _ranks(human[known])) / max(known.sum() - 1, 1)
    return found


def _ranks(values: Floats) -> Floats:
    """As SciPy's `rankdata`, which takes three times as long on each view of the page."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[groups]


def containing(text: str, *columns: list[str]) -> NDArray[np.bool_]:
    """Which rows hold the text in some column, in any letter case."""
    wanted = text.casefold()
    hits = {item for item in set().union(*columns) if wanted in item.casefold()}
    return np.any([[item in hits for item in column] for column in columns], axis=0)


def ordered(judgements: Judgements, scores: Floats, gap: Floats, sort: str) -> NDArray[np.intp]:
    """Positions by line, a, b, human, score or gap; falling after a minus sign. Unscored pairs come last."""
    column = sort.removeprefix("-")
    keys = {"line": np.arange(len(gap)), "human": judgements.human, "score": scores, "gap": abs(gap)}
    if column in ("a", "b"):
        items = getattr(judgements, column)
        place = {item: i for i, item in enumerate(sorted(dict.fromkeys(items), key=str.casefold))}
        keys[column] = np.array([place[item] for item in items])
    return np.argsort(keys[column] if column == sort else -keys[column], kind="stable")
