"""Intervals and paired tests, from seeded resamples of the pairs and, where pairs share them, of the items.

Values are sorted once, into groups of ties. A resample is then a weight for each pair, and its ranks
follow from the groups' total weights in linear time.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from relatedness.core.arrays.kernels import kernel
from relatedness.core.evaluation.correlation import FEWEST_PAIRS, Floats, scaled
from relatedness.core.evaluation.results import Difference
from relatedness.core.storage.progress import Report, silent

SEED = 0
MOST_RESAMPLES, FEWEST_RESAMPLES = 2000, 200
DRAWS_IN_ALL, DRAWS_AT_ONCE = 40_000_000, 2_000_000
LEVEL = 0.05
FEWEST_PAIRS_TO_TEST = 10
FEW_PAIRS = 100  # Below this, a percentile interval alone is too narrow.
MANY_NEIGHBOURS = 10  # other pairs with which the usual pair shares an item
ITEM_GROUPS = 64
ROUNDING = 1e-12


class Sampled(NamedTuple):
    """A figure, and its deviations in the resamples, scaled so that their squares sum to a variance."""

    value: float
    by_pairs: Floats
    by_items: Floats = np.empty(0)

    @classmethod
    def of(cls, value: float, bootstrap: Floats, jackknife: Floats) -> Self:
        by_pairs, by_items = (np.ma.masked_invalid(each).anom() for each in (bootstrap, jackknife))
        by_items *= np.sqrt(1 - 1 / max(by_items.count(), 1))
        return cls(value, by_pairs.filled(0) / np.sqrt(by_pairs.count() - 1), by_items.filled(0))

    @classmethod
    def mean_of(cls, values: Floats) -> Self:
        return cls(
            float(values.mean()), (values - values.mean()) / np.sqrt(max(len(values) * (len(values) - 1), 1))
        )

    def minus(self, other: Self) -> "Sampled":
        return Sampled(
            self.value - other.value, self.by_pairs - other.by_pairs, self.by_items - other.by_items
        )

    @property
    def error(self) -> float:
        """Each pair is left out with both its items, so the jackknife has the pairs' own variance twice."""
        by_pairs = self.by_pairs @ self.by_pairs
        return float(np.sqrt(max(self.by_items @ self.by_items - by_pairs, by_pairs)))


def shared_items(sides: NDArray[np.int32]) -> float | None:
    """If a few items make up the pairs, the degrees of freedom that are left. `sides` numbers the items."""
    uses, pairs = np.bincount(sides.ravel()).astype(float), sides.shape[1]
    if not pairs or (uses @ (uses - 1) < MANY_NEIGHBOURS * pairs and 2 * np.count_nonzero(uses) > pairs):
        return None
    independent = (uses @ uses) ** 2 / (uses**4).sum()  # after Satterthwaite
    return max(min(independent, ITEM_GROUPS) - 1, FEWEST_PAIRS)


def resample(human: Floats, columns: Sequence[Floats], seed: int = SEED, report: Report = silent) -> Floats:
    """Spearman and Pearson of each column in each resample, with the shape (columns, 2, resamples).

    All columns see the same resamples, so their differences are paired. Each must be complete and
    have a correlation. Large sets get fewer resamples, since more would not change a printed digit.
    """
    random, pairs = np.random.default_rng(seed), len(human)
    total = min(max(DRAWS_IN_ALL // pairs, FEWEST_RESAMPLES), MOST_RESAMPLES)
    return _correlate(
        human,
        columns,
        total,
        lambda rows: random.integers(pairs, size=(len(rows), pairs), dtype=np.int32),
        report,
    )


def leave_out_items(human: Floats, columns: Sequence[Floats], sides: NDArray[np.int32]) -> Floats:
    """The jackknife: as `resample`, but without the pairs of each item in turn, or of a group of items."""
    uses = np.bincount(sides.ravel())
    places = np.argsort(np.argsort(-uses, kind="stable"))  # Dealt out in this order, the groups are alike.
    a, b = places[sides] % ITEM_GROUPS

    def without(groups: range) -> NDArray[np.int32]:
        left_out = np.array(groups)[:, None]
        return np.where((a == left_out) | (b == left_out), -1, np.arange(len(human), dtype=np.int32))

    return _correlate(human, columns, min(int(np.count_nonzero(uses)), ITEM_GROUPS), without)


def _correlate(
    human: Floats,
    columns: Sequence[Floats],
    total: int,
    draw: Callable[[range], NDArray[np.int32]],
    report: Report = silent,
) -> Floats:
    values = np.array([scaled(column) for column in (human, *columns)])
    groups = np.array([np.unique(column, return_inverse=True)[1] for column in (human, *columns)], np.int32)
    blocks = []
    for done in range(0, total, step := max(DRAWS_AT_ONCE // len(human), 1)):
        report("Resampling", done, total, "resamples")
        blocks.append(correlate_draws(draw(range(done, min(done + step, total))), values, groups))
    return np.concatenate(blocks, axis=2).clip(-1, 1)


def interval(resampled: Floats) -> list[float]:
    """The 95% percentile interval."""
    # The default method pulls both ends inwards by one resample, which costs coverage.
    return np.nanquantile(resampled, [LEVEL / 2, 1 - LEVEL / 2], method="weibull").tolist()


def t_interval(value: float, error: float, freedom: float, level: float = LEVEL) -> list[float]:
    margin = error * float(scipy.special.stdtrit(freedom, 1 - level / 2))
    return [value - margin, value + margin]


def widened(
    ends: list[float], estimate: Sampled, pairs: int, items: float | None, ranks: bool
) -> list[float]:
    """A percentile interval, widened to hold those on Fisher's z that few pairs or few items call for."""
    if pairs <= FEWEST_PAIRS:
        return [-1.0, 1.0]
    # Ranks that agree perfectly count as half a swap of neighbours from that.
    most = 1 - (6 / (pairs**3 - pairs) if ranks else 0) - ROUNDING
    z, found = np.arctanh(r := np.clip(estimate.value, -most, most)), [*ends, estimate.value]
    if pairs < FEW_PAIRS:  # with Bonett and Wright's variance for ranks
        found += np.tanh(t_interval(z, np.sqrt((1 + ranks * r**2 / 2) / (pairs - 3)), np.inf)).tolist()
    if items:
        found += np.tanh(t_interval(z, estimate.error / (1 - r**2), items)).tolist()
    return [min(found), max(found)]


def differences(estimates: dict[str, Sampled], freedom: float) -> list[Difference]:
    """Each two measures' difference, divided by its standard error over the same resamples.

    Bonferroni's correction applies to p-values and intervals alike, so the two never contradict each other.
    """
    couples, found = list(combinations(estimates, 2)), []
    for a, b in couples:
        gap, error = (apart := estimates[a].minus(estimates[b])).value, max(apart.error, ROUNDING)
        alone = float(2 * scipy.special.stdtr(freedom, -abs(gap) / error)) if abs(gap) > ROUNDING else 1.0
        p, ends = min(alone * len(couples), 1.0), t_interval(gap, error, freedom, LEVEL / len(couples))
        test = Difference(
            a=a, b=b, difference=gap, interval=ends, p=p, p_uncorrected=alone, significant=p < LEVEL
        )
        found.append(test)
    return found


@kernel
def correlate_draws(draws: NDArray[np.int32], values: Floats, groups: NDArray[np.int32]) -> Floats:
    """Row 0 of `values` and `groups` is the human one. A row of `draws` is a resample; -1 is no pair."""
    pairs = values.shape[1]
    found = np.full((len(values) - 1, 2, len(draws)), np.nan)
    weights, totals, human_ranks, column_ranks = np.empty((4, pairs))
    for sample in range(len(draws)):
        weights[:] = 0
        for pair in draws[sample]:
            if pair >= 0:
                weights[pair] += 1
        drawn = weights.sum()
        if not _rank(weights, drawn, groups[0], totals, human_ranks):
            continue
        for row in range(1, len(values)):
            if _rank(weights, drawn, groups[row], totals, column_ranks):
                found[row - 1, 0, sample] = _pearson(weights, drawn, human_ranks, column_ranks)
                found[row - 1, 1, sample] = _pearson(weights, drawn, values[0], values[row])
    return found


@kernel
def _rank(weights: Floats, drawn: float, groups: NDArray[np.int32], totals: Floats, ranks: Floats) -> bool:
    """Fill `ranks` with each pair's centred mean rank. False if all that were drawn are tied."""
    pairs = len(weights)
    totals[:] = 0
    for pair in range(pairs):
        totals[groups[pair]] += weights[pair]
    below = 0.0
    for group in range(pairs):
        tied = totals[group]
        if tied == drawn:
            return False
        totals[group] = below + (tied - drawn) / 2
        below += tied
    for pair in range(pairs):
        ranks[pair] = totals[groups[pair]]
    return True


@kernel
def _pearson(weights: Floats, drawn: float, x: Floats, y: Floats) -> float:
    pairs = len(weights)
    sum_x = sum_y = xx = yy = xy = 0.0
    for pair in range(pairs):
        weighted_x, weighted_y = weights[pair] * x[pair], weights[pair] * y[pair]
        sum_x += weighted_x
        sum_y += weighted_y
        xx += weighted_x * x[pair]
        yy += weighted_y * y[pair]
        xy += weighted_x * y[pair]
    spread = (xx - sum_x * sum_x / drawn) * (yy - sum_y * sum_y / drawn)
    return (xy - sum_x * sum_y / drawn) / np.sqrt(spread) if spread > 0 else np.nan
