"""Ridge regression, by which Zhang, Luo, Sun and Yang turn path lengths into human scores."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Scores

PENALTY = 1.0  # the paper gives none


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
