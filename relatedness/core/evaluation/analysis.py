"""All the statistics of one benchmark, worked out once, in a form that can be stored as JSON."""

from typing import TypedDict

import numpy as np

from relatedness.core.arrays.kernels import Mask
from relatedness.core.evaluation.bootstrap import SEED, interval, resample
from relatedness.core.evaluation.correlation import Floats, filled, pearson, ranks, spearman, why_undefined
from relatedness.core.evaluation.results import STATISTICS, Estimate, Statistic
from relatedness.core.evaluation.significance import Difference, differences
from relatedness.core.storage.progress import Report, silent

CURVE_POINTS = 201


class Agreement(TypedDict):
    """Spearman between each two measures, over all pairs."""

    measures: list[str]
    spearman: list[list[float]]


class Analysis(TypedDict):
    """`estimates` goes by measure and view, and `tests` by view and statistic."""

    estimates: dict[str, dict[str, Estimate]]
    tests: dict[str, dict[Statistic, list[Difference]]]
    agreement: Agreement


def analyse(human: Floats, scores: dict[str, Floats], seed: int = SEED, report: Report = silent) -> Analysis:
    """A measure that scored no pair has no say in which pairs are common."""
    known = {name: ~np.isnan(values) for name, values in scores.items()}
    common = np.ones(len(human), dtype=bool)
    for mask in known.values():
        common &= mask if mask.any() else True
    complete = {name: filled(values) for name, values in scores.items()}
    steps = 3 * len(scores)  # Each measure is resampled once for each view.

    def progress(before: int, names: int) -> Report:
        return lambda stage, done=0, total=0, unit="": report(stage, before + names * done / total, steps)

    every = _View(human, complete, seed, progress(0, len(scores)))

    def view(names: list[str], mask: Mask, before: int) -> _View:
        chosen = {name: scores[name][mask] for name in names}
        return every if mask.all() else _View(human[mask], chosen, seed, progress(before, len(names)))

    shared = view(list(scores), common, len(scores))
    estimates = {}
    for before, (name, mask) in enumerate(known.items(), start=2 * len(scores)):
        own = shared if np.array_equal(mask, common) else view([name], mask, before)
        estimates[name] = {
            "all": every.estimate(name),
            "scored": own.estimate(name),
            "common": shared.estimate(name),
        }
        if mask.any() and not common.any():
            estimates[name]["common"]["undefined"] = "No pair was scored by every measure."
    return Analysis(
        estimates=estimates,
        tests={"all": every.tests(), "common": shared.tests()},
        agreement=_agreement({name: complete[name] for name in every.observed}),
    )


def curve(values: Floats) -> list[float]:
    """The sorted values, thinned to evenly spaced points."""
    known = values[~np.isnan(values)]
    shares = np.linspace(0, 1, min(len(known), CURVE_POINTS))
    return np.quantile(known, shares, method="nearest").tolist() if len(known) else []


class _View:
    """Some measures on one set of pairs, resampled together."""

    def __init__(self, human: Floats, scores: dict[str, Floats], seed: int, report: Report) -> None:
        self.pairs = len(human)
        self.scores = scores
        self.undefined = {name: why_undefined(human, values) for name, values in scores.items()}
        defined = {name: values for name, values in scores.items() if not self.undefined[name]}
        self.observed = {name: (spearman(human, x), pearson(human, x)) for name, x in defined.items()}
        resampled = resample(human, list(defined.values()), seed, report) if defined else np.empty(0)
        self.resampled = dict(zip(defined, resampled, strict=True))

    def estimate(self, name: str) -> Estimate:
        rho, r = self.observed.get(name, (None, None))
        rows = zip(STATISTICS, self.resampled.get(name, []), strict=False)
        return Estimate(
            pairs=int((~np.isnan(self.scores[name])).sum()),
            spearman=rho,
            pearson=r,
            intervals={statistic: list(interval(row)) for statistic, row in rows},
            undefined=self.undefined[name],
        )

    def tests(self) -> dict[Statistic, list[Difference]]:
        return {
            statistic: differences(
                {name: both[i] for name, both in self.observed.items()},
                {name: both[i] for name, both in self.resampled.items()},
                self.pairs,
            )
            for i, statistic in enumerate(STATISTICS)
        }


def _agreement(scores: dict[str, Floats]) -> Agreement:
    ranked = [ranks(values) for values in scores.values()]
    matrix = np.asarray(np.corrcoef(ranked) if len(ranked) > 1 else [])
    return Agreement(measures=list(scores), spearman=matrix.tolist())
