"""ASPL as the ridge fit reads it: the line from path lengths to WS-353's scores, fitted on each wiki."""

from importlib.resources import files

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.errors import Refusal
from relatedness.core.measures import ridge
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.measures.paths import lengths
from relatedness.core.storage.index import Index, per_build

FEWEST_PAIRS = 10
HIGHEST_SCORE = 10


class NoFit(Refusal):
    """The wiki is too small, or in another language."""


@per_build
def line_for(index: Index) -> ridge.Line:
    lines = (files("relatedness") / "data" / "ws353.tsv").read_text("utf-8").splitlines()
    words_a, words_b, human = np.array([line.split("\t") for line in lines if line[0] != "#"]).T
    a, b = index.look_up(words_a.tolist()).titled, index.look_up(words_b.tolist()).titled
    known = (np.minimum(a, b) >= 0) & (np.minimum(a, b) < index.manifest.articles)
    if known.sum() < FEWEST_PAIRS:
        raise NoFit("The ridge fit is made on WS-353, and this wiki knows too few of its pairs.")
    # No path starts at a wanted term. Its pairs give their one length, or a small wiki would have no fit.
    means = np.nanmean(_both_ways(index, a[known], b[known]), axis=1, keepdims=True)
    return ridge.fit(means, human[known].astype(float) / HIGHEST_SCORE)


def _both_ways(index: Index, a: Ids, b: Ids) -> Array:
    return np.column_stack([lengths(index, a, b), lengths(index, b, a)])


def _score(index: Index, a: Ids, b: Ids) -> Scores:
    return line_for(index).predict(_both_ways(index, a, b).mean(axis=1, keepdims=True)).clip(0, 1)


MEASURE = Measure(
    name="ridge",
    title="the ridge fit",
    source="Zhang, Luo, Sun and Yang",
    summary="The score that people would give, predicted from ASPL by a straight line.",
    score=on_first_senses(_score),
)
