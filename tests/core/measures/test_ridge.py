import numpy as np
from pytest import approx

from relatedness.core.measures import ridge


def test_the_fit_equals_least_squares_with_penalty_rows():
    random = np.random.default_rng(0)
    features, human = random.integers(1, 9, (40, 2)).astype(float), random.random(40)
    design = np.block([[features, np.ones((40, 1))], [np.sqrt(3) * np.eye(2), np.zeros((2, 1))]])
    line = ridge.fit(features, human, penalty=3)
    assert [*line.slopes, line.intercept] == approx(np.linalg.lstsq(design, np.r_[human, 0, 0])[0])


def test_a_constant_feature_predicts_the_mean():
    line = ridge.fit(np.full((3, 1), 16.0), np.array([1.0, 2, 6]))
    assert line.predict(np.array([[2.0]])).tolist() == [3]
