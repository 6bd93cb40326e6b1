"""All the statistics of one benchmark, worked out once, in a form that can be stored as JSON."""

from typing import Any

import numpy as np
import scipy

from relatedness.core.evaluation import bootstrap, ranked_lists
from relatedness.core.evaluation.bootstrap import SEED, Sampled, differences
from relatedness.core.evaluation.correlation import Floats, filled, pearson, spearman, why_undefined
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.languages import language_note
from relatedness.core.evaluation.results import (
    READINGS,
    STATISTICS,
    Difference,
    Estimate,
    Result,
    Results,
    Scoring,
    Statistic,
)
from relatedness.core.storage.progress import Report, silent

CURVE_POINTS = 201
FEWEST_LISTS_TO_TEST = 3


def analyse(
    judgements: Judgements,
    scorings: dict[str, Scoring],
    seed: int = SEED,
    report: Report = silent,
    wiki: dict[str, Any] | None = None,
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
        return every if mask.all() else _View(human[mask], sides[:, mask], chosen, seed, progress(step))

    sides = judgements.numbered()[1]
    every = _View(human, sides, {name: filled(values) for name, values in scores.items()}, seed, progress(0))
    shared, results = view(list(scores), common, 1), {}
    for step, (name, scoring) in enumerate(scorings.items(), 2):
        own = shared if np.array_equal(known[name], common) else view([name], known[name], step)
        views = {"all": every.estimate(name), "scored": own.estimate(name), "common": shared.estimate(name)}
        if scoring.scored and not common.any():
            views["common"]["undefined"] = "No pair was scored by every measure."
        results[name] = _result(judgements, scoring, views)
    tests: dict[str, Any] = {"all": every.tests(), "common": shared.tests()}
    if (starts := judgements.list_starts()) is not None:
        tests["lists"] = _by_lists(results, scores, starts)
    ranked = [scipy.stats.rankdata(every.scores[name]) for name in every.sampled["spearman"]]
    alike = np.asarray(np.corrcoef(ranked) if len(ranked) > 1 else []).tolist()
    note = wiki and language_note(judgements, wiki, results)
    return results, {
        "tests": tests,
        "resampled": "items" if every.items else "pairs",
        "agreement": {"measures": list(every.sampled["spearman"]), "spearman": alike},
        "curves": {name: curve(values) for name, values in scores.items()},
        "human_curve": curve(human),
        **({"language": note} if note else {}),
    }


def _result(judgements: Judgements, scoring: Scoring, views: dict[str, Estimate]) -> Result:
    ours = not (scoring.outside or scoring.source or scoring.unavailable)
    return Result(
        spearman=views["all"]["spearman"],
        pearson=views["all"]["pearson"],
        spearman_scored=views["scored"]["spearman"],
        pearson_scored=views["scored"]["pearson"],
        scored=scoring.scored,
        coverage=scoring.scored / len(judgements),
        seconds=scoring.seconds,
        views=views,
        unscored=scoring.unscored(judgements) if ours else {},
        unavailable=scoring.unavailable or None,
        outside=scoring.outside,
        source=scoring.source or None,
        read_as=dict.fromkeys(READINGS, 0) | scoring.read_as if scoring.read_as else None,
    )


def _by_lists(results: Results, scores: dict[str, Floats], starts: np.ndarray) -> dict[str, list[Difference]]:
    """Add the figures over the lists to each result, and test their differences."""
    means = {}
    for name, result in results.items():
        if result["scored"]:
            result["lists"], means[name] = ranked_lists.judge_lists(scores[name], starts)
    tested = means if len(starts) >= FEWEST_LISTS_TO_TEST else {}
    return {
        statistic: differences({name: found[statistic] for name, found in tested.items()}, len(starts) - 1)
        for statistic in ranked_lists.STATISTICS
    }


def curve(values: Floats) -> list[float]:
    """The sorted values, thinned to evenly spaced points."""
    known = values[~np.isnan(values)]
    shares = np.linspace(0, 1, min(len(known), CURVE_POINTS))
    return np.quantile(known, shares, method="nearest").tolist() if len(known) else []


class _View:
    """Some measures on one set of pairs, resampled together."""

    def __init__(
        self, human: Floats, sides: np.ndarray, scores: dict[str, Floats], seed: int, report: Report
    ) -> None:
        self.pairs, self.scores, self.items = len(human), scores, bootstrap.shared_items(sides)
        self.undefined = {name: why_undefined(human, values) for name, values in scores.items()}
        self.sampled: dict[Statistic, dict[str, Sampled]] = {statistic: {} for statistic in STATISTICS}
        self.intervals: dict[str, dict[Statistic, list[float]]] = {name: {} for name in scores}
        if not (defined := {name: values for name, values in scores.items() if not self.undefined[name]}):
            return
        columns = list(defined.values())
        by_pairs = bootstrap.resample(human, columns, seed, report)
        by_items = bootstrap.leave_out_items(human, columns, sides) if self.items else by_pairs[:, :, :0]
        for name, resamples, left_out in zip(defined, by_pairs, by_items, strict=True):
            observed = spearman(human, defined[name]), pearson(human, defined[name])
            for at, statistic in enumerate(STATISTICS):
                found = Sampled.of(observed[at], resamples[at], left_out[at])
                ends = bootstrap.interval(resamples[at])
                ends = bootstrap.widened(ends, found, self.pairs, self.items, ranks=statistic == "spearman")
                self.sampled[statistic][name], self.intervals[name][statistic] = found, ends

    def estimate(self, name: str) -> Estimate:
        rho, r = (found[name].value if name in found else None for found in self.sampled.values())
        pairs = int((~np.isnan(self.scores[name])).sum())
        return Estimate(
            pairs=pairs,
            spearman=rho,
            pearson=r,
            intervals=self.intervals[name],
            undefined=self.undefined[name],
        )

    def tests(self) -> dict[Statistic, list[Difference]]:
        enough, freedom = self.pairs >= bootstrap.FEWEST_PAIRS_TO_TEST, self.items or self.pairs - 3
        return {name: differences(found, freedom) if enough else [] for name, found in self.sampled.items()}
