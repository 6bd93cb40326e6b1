"""All the statistics of one benchmark, worked out once, in a form that can be stored as JSON."""

from typing import Any

import numpy as np
import scipy

from relatedness.core.evaluation.bootstrap import SEED, differences, interval, resample
from relatedness.core.evaluation.correlation import Floats, filled, pearson, spearman, why_undefined
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.results import STATISTICS, Estimate, Result, Results, Scoring
from relatedness.core.storage.progress import Report, silent

CURVE_POINTS = 201


def analyse(
    judgements: Judgements, scorings: dict[str, Scoring], seed: int = SEED, report: Report = silent
) -> tuple[Results, dict[str, Any]]:
    """Each measure's result; and the paired tests, the measures' agreement and the charts' curves."""
    human, scores = judgements.human, {name: scoring.values for name, scoring in scorings.items()}
    known = {name: ~np.isnan(values) for name, values in scores.items()}
    # A measure that scored no pair has no say in which pairs are common.
    common = np.all([np.ones(len(human), bool), *(mask for mask in known.values() if mask.any())], axis=0)

    def progress(step: int) -> Report:
        return lambda stage, done=0, total=0, unit="": report(stage, step + done / total, 2 + len(scores))

    def view(names: list[str], mask: np.ndarray, step: int) -> _View:
        chosen = {name: scores[name][mask] for name in names}
        return every if mask.all() else _View(human[mask], chosen, seed, progress(step))

    every = _View(human, {name: filled(values) for name, values in scores.items()}, seed, progress(0))
    shared, results = view(list(scores), common, 1), {}
    for step, (name, scoring) in enumerate(scorings.items(), 2):
        own = shared if np.array_equal(known[name], common) else view([name], known[name], step)
        views = {"all": every.estimate(name), "scored": own.estimate(name), "common": shared.estimate(name)}
        if (scored := int(known[name].sum())) and not common.any():
            views["common"]["undefined"] = "No pair was scored by every measure."
        results[name] = Result(
            spearman=views["all"]["spearman"],
            pearson=views["all"]["pearson"],
            spearman_scored=views["scored"]["spearman"],
            pearson_scored=views["scored"]["pearson"],
            scored=scored,
            coverage=scored / len(human),
            seconds=scoring.seconds,
            views=views,
            unscored={} if scoring.outside or scoring.unavailable else scoring.unscored(judgements),
            unavailable=scoring.unavailable or None,
            outside=scoring.outside,
            source=scoring.source or None,
        )
    ranked = [scipy.stats.rankdata(every.scores[name]) for name in every.observed]
    alike = np.asarray(np.corrcoef(ranked) if len(ranked) > 1 else []).tolist()
    return results, {
        "tests": {"all": every.tests(), "common": shared.tests()},
        "agreement": {"measures": list(every.observed), "spearman": alike},
        "curves": {name: curve(values) for name, values in scores.items()},
        "human_curve": curve(human),
    }


def curve(values: Floats) -> list[float]:
    """The sorted values, thinned to evenly spaced points."""
    known = values[~np.isnan(values)]
    shares = np.linspace(0, 1, min(len(known), CURVE_POINTS))
    return np.quantile(known, shares, method="nearest").tolist() if len(known) else []


class _View:
    """Some measures on one set of pairs, resampled together."""

    def __init__(self, human: Floats, scores: dict[str, Floats], seed: int, report: Report) -> None:
        self.pairs, self.scores = len(human), scores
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
            intervals={statistic: interval(row) for statistic, row in rows},
            undefined=self.undefined[name],
        )

    def tests(self) -> dict[str, Any]:
        found = [{name: (x[i], self.resampled[name][i]) for name, x in self.observed.items()} for i in (0, 1)]
        return {statistic: differences(found[i], self.pairs) for i, statistic in enumerate(STATISTICS)}
