"""Ridge regression, by which Zhang, Luo, Sun and Yang turn path lengths into human scores.

As a measure, it is the line from ASPL to WS-353's scores, fitted on each wiki.
"""

from importlib.resources import files
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.errors import Refusal
from relatedness.core.linking.lookup import look_up
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.measures.paths import lengths
from relatedness.core.storage.components import Component, NoParameters, Work
from relatedness.core.storage.index import Index

PENALTY = 1.0  # the paper gives none
FEWEST_PAIRS = 10
HIGHEST_SCORE = 10


class Line(NamedTuple):
    slopes: Scores
    intercept: float

    def predict(self, features: Array) -> Scores:
        # Not a matrix product, whose rounding depends on the batch and would break ties between equal rows.
        return (features * self.slopes).sum(axis=1) + self.intercept


def fit(features: Array, human: Scores, penalty: float = PENALTY) -> Line:
    """`features` has a row for each pair. The intercept is not penalised.

    >>> fit(np.array([[1.0], [2], [3]]), np.array([9.0, 6, 3]))  # slope -6 / (2 + 1), through the means
    Line(slopes=array([-2.]), intercept=10.0)
    """
    means = features.mean(axis=0)
    centred = features - means
    gram = centred.T @ centred + penalty * np.eye(len(means))
    slopes = np.linalg.solve(gram, centred.T @ (human - human.mean()))
    return Line(slopes, float(human.mean() - means @ slopes))


class NoFit(Refusal):
    """The wiki is too small, or in another language."""


def _build(work: Work[NoParameters]) -> None:
    index = work.index
    with (files("relatedness") / "data" / "ws353.tsv").open(encoding="utf-8") as file:
        firsts, seconds, human = np.genfromtxt(file, str, delimiter="\t", unpack=True)
    a, b = (look_up(index, words.tolist()).titled for words in (firsts, seconds))
    known = (np.minimum(a, b) >= 0) & (np.minimum(a, b) < index.manifest.articles)
    if known.sum() < FEWEST_PAIRS:
        return work.save("ridge", np.empty(0))
    # No path starts at a wanted term. Its pairs give their one length, or a small wiki would have no fit.
    means = np.nanmean(_both_ways(index, a[known], b[known]), axis=1, keepdims=True)
    line = fit(means, human[known].astype(float) / HIGHEST_SCORE)
    return work.save("ridge", np.append(line.slopes, line.intercept))


def line_for(index: Index) -> Line:
    if not len(stored := index.array("ridge")):
        raise NoFit("The ridge fit is made on WS-353, and this wiki knows too few of its pairs.")
    return Line(stored[:-1], float(stored[-1]))


def _both_ways(index: Index, a: Ids, b: Ids) -> Array:
    return np.column_stack([lengths(index, a, b), lengths(index, b, a)])


def _score(index: Index, a: Ids, b: Ids) -> Scores:
    return line_for(index).predict(_both_ways(index, a, b).mean(axis=1, keepdims=True)).clip(0, 1)


RIDGE = Component("ridge", 1, _build, NoParameters())
MEASURE = Measure(
    name="ridge",
    title="the ridge fit",
    source="Zhang, Luo, Sun and Yang",
    summary="The score that people would give, predicted from ASPL by a straight line.",
    terms=on_first_senses(_score),
    requires=("ridge",),
)
