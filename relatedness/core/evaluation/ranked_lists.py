"""Benchmarks such as KORE, which rank the terms related to each seed, and are judged list by list."""

import numpy as np
import scipy

from relatedness.core.evaluation.bootstrap import Sampled, t_interval
from relatedness.core.evaluation.correlation import Floats, filled
from relatedness.core.evaluation.results import Lists

STATISTICS = {"spearman": (-1, 1), "ndcg": (0, 1)}  # with their ranges


def judge_lists(scores: Floats, starts: np.ndarray) -> tuple[Lists, dict[str, Sampled]]:
    """A pair with no score gets the median. A list that the scores leave unordered has a Spearman of 0."""
    lengths, complete = np.diff(starts, append=len(scores)), filled(scores)
    figures = np.empty((2, len(starts)))
    for length in np.unique(lengths).tolist():
        rows = complete[starts[lengths == length, None] + np.arange(length)]
        figures[:, lengths == length] = _spearman_and_ndcg(rows)
    means = {name: Sampled.mean_of(row) for name, row in zip(STATISTICS, figures, strict=True)}
    ends = {
        name: t_interval(mean.value, mean.error, len(starts) - 1)
        for name, mean in means.items()
        if len(starts) > 1
    }
    scored = np.add.reduceat((~np.isnan(scores)).astype(int), starts)
    each = zip(starts.tolist(), lengths.tolist(), scored.tolist(), *figures.tolist(), strict=True)
    lists = Lists(
        spearman=means["spearman"].value,
        ndcg=means["ndcg"].value,
        intervals={name: np.clip(ends[name], *STATISTICS[name]).tolist() for name in ends},
        each=[dict(zip(("start", "pairs", "scored", *STATISTICS), row, strict=True)) for row in each],
    )
    return lists, means


def _spearman_and_ndcg(rows: Floats) -> tuple[Floats, Floats]:
    """Each row is in people's order, so its gains run from n down to 1. Ties share their discounts."""
    places = np.arange(1, rows.shape[1] + 1)
    first, last = (scipy.stats.rankdata(-rows, method, axis=1).astype(int) for method in ("min", "max"))
    ours, theirs = (first + last) / 2 - places.mean(), places - places.mean()
    spread = np.sqrt((ours**2).sum(axis=1) * (theirs**2).sum())
    gains, discounts = places[::-1], 1 / np.log2(places + 1)
    summed = np.r_[0, discounts.cumsum()]
    shared = (summed[last] - summed[first - 1]) / (last - first + 1)
    return ours @ theirs / np.where(spread > 0, spread, np.inf), shared @ gains / (discounts @ gains)
