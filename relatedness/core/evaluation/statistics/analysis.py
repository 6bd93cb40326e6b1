"""All the statistics of one run, worked out once, in a form that can be stored as JSON."""

from typing import Any

import numpy as np
import scipy

from relatedness.core.arrays.kernels import Ids, Mask
from relatedness.core.evaluation.correlation import Floats, filled, why_undefined
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.runs import READINGS, Estimate, Record, Result, Results, Scoring
from relatedness.core.evaluation.statistics import bootstrap
from relatedness.core.evaluation.statistics.languages import language_note
from relatedness.core.evaluation.statistics.ranked_lists import judge_lists
from relatedness.core.storage.progress import Report, silent

CURVE_POINTS = 201
FEWEST_PAIRS_TO_TEST = 10

View = tuple[dict[str, Estimate], Any]  # each system's estimate, and the paired tests of each statistic


def analyse(
    judgements: Judgements,
    scorings: dict[str, Scoring],
    seed: int = bootstrap.SEED,
    report: Report = silent,
    wiki: Record | None = None,
) -> tuple[Results, Record]:
    """Each system's result; and the paired tests, the systems' agreement and the charts' curves."""
    human, sides = judgements.human, judgements.numbered[1]
    scores = {name: scoring.values for name, scoring in scorings.items()}
    known = {name: ~np.isnan(values) for name, values in scores.items()}
    complete = {name: filled(values) for name, values in scores.items()}
    # A measure that scored no pair has no say in which pairs are common.
    common = np.all([np.ones(len(human), bool), *(mask for mask in known.values() if mask.any())], axis=0)

    def view(step: int, columns: dict[str, Floats], kept: Mask | slice) -> View:
        def progress(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
            report(stage, step + done / total, 2 + len(scores))

        chosen = {name: values[kept] for name, values in columns.items()}
        return _view(human[kept], sides[:, kept], chosen, seed, progress)

    tests, results = dict[str, Any](), Results()
    every, tests["all"] = view(0, complete, slice(None))
    shared, tests["common"] = (every, tests["all"]) if common.all() else view(1, scores, common)
    for step, (name, mask) in enumerate(known.items(), 2):
        own = every if mask.all() else shared
        if not (mask.all() or np.array_equal(mask, common)):
            own, _ = view(step, {name: scores[name]}, mask)
        views = {"all": every[name], "scored": own[name], "common": shared[name]}
        if mask.any() and not common.any():
            views["common"]["undefined"] = "No pair was scored by every measure."
        results[name] = _result(judgements, scorings[name], views)
    if (starts := judgements.list_starts()) is not None:
        tests["lists"] = judge_lists(results, scores, starts)
    ranks = {name: scipy.stats.rankdata(complete[name]) for name in scores if not every[name]["undefined"]}
    alike = np.corrcoef(list(ranks.values())).tolist() if len(ranks) > 1 else []
    return results, {
        "tests": tests,
        "resampled": "items" if bootstrap.shared_items(sides) else "pairs",
        "agreement": {"measures": list(ranks), "spearman": alike},
        "curves": {name: curve(values) for name, values in scores.items()},
        "human_curve": curve(human),
        **({"language": note} if wiki and (note := language_note(judgements, wiki, results)) else {}),
    }


def curve(values: Floats) -> list[float]:
    """The sorted values, thinned to evenly spaced points."""
    known = values[~np.isnan(values)]
    shares = np.linspace(0, 1, min(len(known), CURVE_POINTS))
    return np.quantile(known, shares, method="nearest").tolist() if len(known) else []


def _view(human: Floats, sides: Ids, scores: dict[str, Floats], seed: int, report: Report) -> View:
    """Some systems on one set of pairs, resampled together."""
    why = {name: why_undefined(human, values) for name, values in scores.items()}
    defined = {name: values for name, values in scores.items() if not why[name]}
    sampled, estimates = bootstrap.correlations(human, defined, sides, seed, report), {}
    for name, values in scores.items():
        rho, r = (found[name].value if name in found else None for found in sampled.values())
        ends = {statistic: found[name].interval for statistic, found in sampled.items() if name in found}
        pairs = int((~np.isnan(values)).sum())
        estimates[name] = Estimate(pairs=pairs, spearman=rho, pearson=r, intervals=ends, undefined=why[name])
    enough, freedom = len(human) >= FEWEST_PAIRS_TO_TEST, bootstrap.shared_items(sides) or len(human) - 3
    tests = {name: bootstrap.differences(found, freedom) if enough else [] for name, found in sampled.items()}
    return estimates, tests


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
