"""Intervals and paired tests, from seeded resamples of the pairs and, where pairs share them, of the items.

Values are sorted once, into groups of ties. A resample is then a weight for each pair, and its ranks
follow from the groups' total weights in linear time.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy

from relatedness.core.arrays.kernels import Ids, kernel, on_all_cores
from relatedness.core.evaluation.correlation import FEWEST_PAIRS, Floats, pearson, scaled, spearman
from relatedness.core.evaluation.runs import Difference, Statistic
from relatedness.core.storage.progress import Report, silent

SEED = 0
MOST_RESAMPLES, FEWEST_RESAMPLES = 2000, 200
DRAWS_IN_ALL, DRAWS_AT_ONCE = 40_000_000, 2_000_000
LEVEL = 0.05
FEW_PAIRS = 100  # Below this, a percentile interval alone is too narrow.
MANY_NEIGHBOURS = 10  # other pairs with which the usual pair shares an item
ITEM_GROUPS = 64
ROUNDING = 1e-12


class Sampled(NamedTuple):
    """A figure, its 95% interval, and its deviations in the resamples, whose squares sum to a variance."""

    value: float
    interval: list[float]
    by_pairs: Floats
    by_items: Floats = np.empty(0)


def correlations(
    human: Floats, scores: dict[str, Floats], sides: Ids, seed: int, report: Report
) -> dict[Statistic, dict[str, Sampled]]:
    """Each system must have no NaN, and have a correlation. `sides` numbers the pairs' items."""
    found: dict[Statistic, dict[str, Sampled]] = {"spearman": {}, "pearson": {}}
    if columns := list(scores.values()):
        bootstrap, items = resample(human, columns, seed, report), shared_items(sides)
        jackknife = _correlate(human, columns, _without_items(sides)) if items else bootstrap[:, :, :0]
        for (name, column), (rho, r) in zip(scores.items(), map(zip, bootstrap, jackknife), strict=True):
            found["spearman"][name] = _sampled(spearman(human, column), rho, len(human), items, ranks=True)
            found["pearson"][name] = _sampled(pearson(human, column), r, len(human), items, ranks=False)
    return found


def _sampled(
    value: float, resampled: tuple[Floats, Floats], pairs: int, items: float, ranks: bool
) -> Sampled:
    """The percentile interval is widened to hold those on Fisher's z that few pairs or few items call for."""
    by_pairs, by_items = (np.ma.masked_invalid(each).anom() for each in resampled)
    by_pairs = by_pairs.filled(0) / np.sqrt(by_pairs.count() - 1)
    by_items = by_items.filled(0) * np.sqrt(1 - 1 / max(by_items.count(), 1))
    if pairs <= FEWEST_PAIRS:
        return Sampled(value, [-1.0, 1.0], by_pairs, by_items)
    # Ranks that agree perfectly count as half a swap of neighbours from that.
    most = 1 - (6 / (pairs**3 - pairs) if ranks else 0) - ROUNDING
    z, ends = np.arctanh(r := np.clip(value, -most, most)), [*interval(resampled[0]), value]
    if pairs < FEW_PAIRS:  # with Bonett and Wright's variance for ranks
        ends += np.tanh(t_interval(z, np.sqrt((1 + ranks * r**2 / 2) / (pairs - 3)), np.inf)).tolist()
    if items:
        ends += np.tanh(t_interval(z, _error(by_pairs, by_items) / (1 - r**2), items)).tolist()
    return Sampled(value, [min(ends), max(ends)], by_pairs, by_items)


def shared_items(sides: Ids) -> float:
    """If a few items make up the pairs, the degrees of freedom that are left; or else 0."""
    uses, pairs = np.bincount(sides.ravel()).astype(float), sides.shape[1]
    if not pairs or (uses @ (uses - 1) < MANY_NEIGHBOURS * pairs and 2 * np.count_nonzero(uses) > pairs):
        return 0
    independent = (uses @ uses) ** 2 / (uses**4).sum()  # after Satterthwaite
    return max(min(independent, ITEM_GROUPS) - 1, FEWEST_PAIRS)


def draws(size: int, seed: int, report: Report = silent) -> Iterator[Ids]:
    """Blocks with a resample in each row. Large sets get fewer, since more would change no printed digit."""
    random, step = np.random.default_rng(seed), max(DRAWS_AT_ONCE // size, 1)
    total = min(max(DRAWS_IN_ALL // size, FEWEST_RESAMPLES), MOST_RESAMPLES)
    for done in range(0, total, step):
        report("Resampling", done, total, "resamples")
        yield random.integers(size, size=(min(step, total - done), size), dtype=np.int32)


def resample(human: Floats, columns: Sequence[Floats], seed: int = SEED, report: Report = silent) -> Floats:
    """Spearman and Pearson of each column in each resample, with the shape (columns, 2, resamples).

    All columns see the same resamples, so their differences are paired. Each must have no NaN.
    """
    return _correlate(human, columns, draws(len(human), seed, report))


def interval(resampled: Floats) -> list[float]:
    """The 95% percentile interval."""
    # The default method pulls both ends inwards by one resample, which costs coverage.
    return np.nanquantile(resampled, [LEVEL / 2, 1 - LEVEL / 2], method="weibull").tolist()


def t_interval(value: float, error: float, freedom: float, level: float = LEVEL) -> list[float]:
    margin = error * float(scipy.special.stdtrit(freedom, 1 - level / 2))
    return [value - margin, value + margin]


def differences(estimates: dict[str, Sampled], freedom: float) -> list[Difference]:
    """Each two measures' difference, divided by its standard error over the same resamples.

    Bonferroni's correction applies to p-values and intervals alike, so the two never contradict each other.
    """
    couples, tests = list(combinations(estimates.items(), 2)), list[Difference]()
    for (a, x), (b, y) in couples:
        gap = x.value - y.value
        error = max(_error(x.by_pairs - y.by_pairs, x.by_items - y.by_items), ROUNDING)
        alone = float(2 * scipy.special.stdtr(freedom, -abs(gap) / error)) if abs(gap) > ROUNDING else 1.0
        p, ends = min(alone * len(couples), 1.0), t_interval(gap, error, freedom, LEVEL / len(couples))
        tests.append(
            Difference(
                a=a, b=b, difference=gap, interval=ends, p=p, p_uncorrected=alone, significant=p < LEVEL
            )
        )
    return tests


def _error(by_pairs: Floats, by_items: Floats) -> float:
    """Each pair is left out with both its items, so the jackknife has the pairs' own variance twice."""
    variance = by_pairs @ by_pairs
    return float(np.sqrt(max(by_items @ by_items - variance, variance)))


def _without_items(sides: Ids) -> Iterator[Ids]:
    """The jackknife's resamples: all pairs but those of each item in turn, or of a group of items."""
    uses = np.bincount(sides.ravel())
    places = np.argsort(np.argsort(-uses, kind="stable"))  # Dealt out in this order, the groups are alike.
    a, b = places[sides] % ITEM_GROUPS
    for group in range(min(len(np.unique(sides)), ITEM_GROUPS)):
        yield np.flatnonzero((a != group) & (b != group)).astype(np.int32)[None]


def _correlate(human: Floats, columns: Sequence[Floats], blocks: Iterable[Ids]) -> Floats:
    values = np.array([scaled(column) for column in (human, *columns)])
    groups = np.array([np.unique(column, return_inverse=True)[1] for column in (human, *columns)], np.int32)
    found = on_all_cores(partial(correlate_draws, values=values, groups=groups), blocks)
    return np.concatenate(list(found), axis=2).clip(-1, 1)


@kernel
def correlate_draws(block: Ids, values: Floats, groups: Ids) -> Floats:
    """Row 0 of `values` and of `groups` is the human one. A resample in which a side is constant gets NaN."""
    found = np.full((len(values) - 1, 2, len(block)), np.nan)
    weights, totals, human, ranks = np.empty((4, values.shape[1]))
    for sample, drawn in enumerate(block):
        weights[:] = 0
        for pair in drawn:
            weights[pair] += 1
        _rank(weights, len(drawn), groups[0], totals, human)
        for row in range(1, len(values)):
            _rank(weights, len(drawn), groups[row], totals, ranks)
            found[row - 1, 0, sample] = _pearson(weights, len(drawn), human, ranks)
            if not np.isnan(found[row - 1, 0, sample]):
                found[row - 1, 1, sample] = _pearson(weights, len(drawn), values[0], values[row])
    return found


@kernel
def _rank(weights: Floats, drawn: int, groups: Ids, totals: Floats, ranks: Floats) -> None:
    """Fill `ranks` with each pair's mean rank, less that of all."""
    totals[:], below = 0, 0.0
    for pair, group in enumerate(groups):
        totals[group] += weights[pair]
    for group, tied in enumerate(totals):
        totals[group], below = below + (tied - drawn) / 2, below + tied
    for pair, group in enumerate(groups):
        ranks[pair] = totals[group]


@kernel
def _pearson(weights: Floats, drawn: int, x: Floats, y: Floats) -> float:
    sum_x = sum_y = xx = yy = xy = 0.0
    for pair in range(len(weights)):
        weighted_x, weighted_y = weights[pair] * x[pair], weights[pair] * y[pair]
        sum_x, sum_y = sum_x + weighted_x, sum_y + weighted_y
        xx, yy, xy = xx + weighted_x * x[pair], yy + weighted_y * y[pair], xy + weighted_x * y[pair]
    spread = (xx - sum_x * sum_x / drawn) * (yy - sum_y * sum_y / drawn)
    return (xy - sum_x * sum_y / drawn) / np.sqrt(spread) if spread > 0 else np.nan
