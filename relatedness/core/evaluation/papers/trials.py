"""The test of the ridge fit in Zhang, Luo, Sun and Yang: fit on 30% of the pairs, test on 70%, 500 times."""

import numpy as np

from relatedness.core.arrays.kernels import Array, Scores
from relatedness.core.evaluation.correlation import FEWEST_PAIRS, spearman
from relatedness.core.measures import ridge
from relatedness.core.storage.progress import Report, silent

TRIALS = 500
FITTED_SHARE = 0.3


def run_trials(features: Array, human: Scores, seed: int = 0, report: Report = silent) -> Scores:
    """Spearman's rho on the held-out pairs, for each trial in which it is defined."""
    random, fitted = np.random.default_rng(seed), round(FITTED_SHARE * len(human))
    if fitted < FEWEST_PAIRS:
        return np.empty(0)
    found = np.empty(TRIALS)
    for trial in range(TRIALS):
        report("Fitting ridge regressions", trial, TRIALS, "trials")
        train, test = np.split(random.permutation(len(human)), [fitted])
        found[trial] = spearman(human[test], ridge.fit(features[train], human[train]).predict(features[test]))
    return found[~np.isnan(found)]
