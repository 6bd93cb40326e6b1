"""Benchmarks such as KORE, which rank the terms related to each seed, and are judged list by list."""

import numpy as np
import scipy

from relatedness.core.evaluation.correlation import Floats, filled
from relatedness.core.evaluation.runs import Record, Results
from relatedness.core.evaluation.statistics.bootstrap import Sampled, differences, t_interval

LOWEST = {"spearman": -1, "ndcg": 0}
FEWEST_LISTS_TO_TEST = 3


def judge_lists(results: Results, scores: dict[str, Floats], starts: np.ndarray) -> Record:
    """Add `each` list's figures and their means to the results, and give the paired tests of those means."""
    count, means = len(starts), dict[str, dict[str, Sampled]](spearman={}, ndcg={})
    for name in (name for name in results if results[name]["scored"]):
        lengths, complete = np.diff(starts, append=len(scores[name])), filled(scores[name])
        figures, found = np.empty((2, count)), Record(intervals={})
        for length in np.unique(lengths).tolist():
            rows = complete[starts[lengths == length, None] + np.arange(length)]
            figures[:, lengths == length] = _spearman_and_ndcg(rows)
        for statistic, values in zip(LOWEST, figures, strict=True):
            found[statistic] = mean = float(values.mean())
            if count > 1:
                deviations = (values - mean) / np.sqrt(count * (count - 1))
                ends = t_interval(mean, float(np.linalg.norm(deviations)), count - 1)
                found["intervals"][statistic] = np.clip(ends, LOWEST[statistic], 1).tolist()
                means[statistic][name] = Sampled(mean, ends, deviations)
        scored = np.add.reduceat(~np.isnan(scores[name]), starts, dtype=int)
        each = zip(starts.tolist(), lengths.tolist(), scored.tolist(), *figures.tolist(), strict=True)
        found["each"] = [dict(zip(("start", "pairs", "scored", *LOWEST), row, strict=True)) for row in each]
        results[name]["lists"] = found
    enough = count >= FEWEST_LISTS_TO_TEST
    return {name: differences(found, count - 1) if enough else [] for name, found in means.items()}


def _spearman_and_ndcg(rows: Floats) -> tuple[Floats, Floats]:
    """Each row is in people's order, so its gains run from n down to 1.

    Ties share their discounts, and a list that the scores leave unordered has a Spearman of 0.
    """
    places = np.arange(1, rows.shape[1] + 1)
    first, last = (scipy.stats.rankdata(-rows, method, axis=1).astype(int) for method in ("min", "max"))
    ours, theirs = (first + last) / 2 - places.mean(), places - places.mean()
    spread = np.sqrt((ours**2).sum(axis=1) * (theirs**2).sum())
    gains, discounts = places[::-1], 1 / np.log2(places + 1)
    summed = np.r_[0, discounts.cumsum()]
    shared = (summed[last] - summed[first - 1]) / (last - first + 1)
    return ours @ theirs / np.where(spread > 0, spread, np.inf), shared @ gains / (discounts @ gains)
