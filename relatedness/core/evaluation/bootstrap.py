"""Intervals and paired tests, from seeded resamples of the pairs.

Values are sorted once, into groups of ties. A resample is then a weight for each pair, and its ranks
follow from the groups' total weights in linear time.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import scipy
from numpy.typing import NDArray

from relatedness.core.arrays.kernels import kernel
from relatedness.core.evaluation.correlation import Floats, scaled
from relatedness.core.evaluation.results import Difference
from relatedness.core.storage.progress import Report, silent

SEED = 0
MOST_RESAMPLES, FEWEST_RESAMPLES = 2000, 200
DRAWS_IN_ALL, DRAWS_AT_ONCE = 40_000_000, 2_000_000
LEVEL = 0.05
FEWEST_PAIRS_TO_TEST = 10
ROUNDING = 1e-12


def resample(human: Floats, columns: Sequence[Floats], seed: int = SEED, report: Report = silent) -> Floats:
    """Spearman and Pearson of each column in each resample, with the shape (columns, 2, resamples).

    All columns see the same resamples, so their differences are paired. Each must be complete and
    have a correlation. Large sets get fewer resamples, since more would not change a printed digit.
    """
    values = np.array([scaled(column) for column in (human, *columns)])
    groups = np.array([np.unique(column, return_inverse=True)[1] for column in (human, *columns)], np.int32)
    random, pairs, blocks = np.random.default_rng(seed), len(human), []
    total = min(max(DRAWS_IN_ALL // pairs, FEWEST_RESAMPLES), MOST_RESAMPLES)
    for done in range(0, total, step := max(DRAWS_AT_ONCE // pairs, 1)):
        report("Resampling", done, total, "resamples")
        draws = random.integers(pairs, size=(min(step, total - done), pairs), dtype=np.int32)
        blocks.append(correlate_draws(draws, values, groups))
    return np.concatenate(blocks, axis=2).clip(-1, 1)


def interval(resampled: Floats) -> list[float]:
    """The 95% percentile interval."""
    # The default method pulls both ends inwards by one resample, which costs coverage.
    return np.nanquantile(resampled, [LEVEL / 2, 1 - LEVEL / 2], method="weibull").tolist()


def differences(estimates: dict[str, tuple[float, Floats]], pairs: int) -> list[Difference]:
    """Each two measures' difference, from their correlations on the data and on the same resamples.

    Bonferroni's correction applies to p-values and intervals alike, so the two never contradict each other.
    """
    couples = list(combinations(estimates.items(), 2)) if pairs >= FEWEST_PAIRS_TO_TEST else []
    found = []
    for (a, (x, xs)), (b, (y, ys)) in couples:
        gap, error = x - y, max(float(np.nanstd(xs - ys, ddof=1)), ROUNDING)
        alone = float(2 * scipy.stats.t.sf(abs(gap) / error, pairs - 3)) if abs(gap) > ROUNDING else 1.0
        margin = error * float(scipy.stats.t.isf(LEVEL / 2 / len(couples), pairs - 3))
        p, ends = min(alone * len(couples), 1.0), [gap - margin, gap + margin]
        test = Difference(
            a=a, b=b, difference=gap, interval=ends, p=p, p_uncorrected=alone, significant=p < LEVEL
        )
        found.append(test)
    return found


@kernel
def correlate_draws(draws: NDArray[np.int32], values: Floats, groups: NDArray[np.int32]) -> Floats:
    """Row 0 of `values` and `groups` is the human one. Each row of `draws` picks one resample."""
    pairs = values.shape[1]
    found = np.full((len(values) - 1, 2, len(draws)), np.nan)
    weights, totals, human_ranks, column_ranks = np.empty((4, pairs))
    for sample in range(len(draws)):
        weights[:] = 0
        for pair in draws[sample]:
            weights[pair] += 1
        if not _rank(weights, groups[0], totals, human_ranks):
            continue
        for row in range(1, len(values)):
            if _rank(weights, groups[row], totals, column_ranks):
                found[row - 1, 0, sample] = _pearson(weights, human_ranks, column_ranks)
                found[row - 1, 1, sample] = _pearson(weights, values[0], values[row])
    return found


@kernel
def _rank(weights: Floats, groups: NDArray[np.int32], totals: Floats, ranks: Floats) -> bool:
    """Fill `ranks` with each pair's centred mean rank. False if all that were drawn are tied."""
    pairs = len(weights)
    totals[:] = 0
    for pair in range(pairs):
        totals[groups[pair]] += weights[pair]
    below = 0.0
    for group in range(pairs):
        tied = totals[group]
        if tied == pairs:
            return False
        totals[group] = below + (tied - pairs) / 2
        below += tied
    for pair in range(pairs):
        ranks[pair] = totals[groups[pair]]
    return True


@kernel
def _pearson(weights: Floats, x: Floats, y: Floats) -> float:
    pairs = len(weights)
    sum_x = sum_y = xx = yy = xy = 0.0
    for pair in range(pairs):
        weighted_x, weighted_y = weights[pair] * x[pair], weights[pair] * y[pair]
        sum_x += weighted_x
        sum_y += weighted_y
        xx += weighted_x * x[pair]
        yy += weighted_y * y[pair]
        xy += weighted_x * y[pair]
    spread = (xx - sum_x * sum_x / pairs) * (yy - sum_y * sum_y / pairs)
    return (xy - sum_x * sum_y / pairs) / np.sqrt(spread) if spread > 0 else np.nan
