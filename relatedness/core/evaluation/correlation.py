"""How closely scores follow human judgements, and raters each other. NaN marks a pair that got no score."""

import numpy as np
import scipy  # which loads scipy.stats, a slow import, only when it is used
from numpy.typing import NDArray

from relatedness.core.evaluation.judgements import Agreement

Floats = NDArray[np.float64]

FEWEST_PAIRS = 3


def why_undefined(human: Floats, scores: Floats) -> str | None:
    """Why these have no correlation, or None if they have one. Unscored pairs are left out."""
    human, scores = _scored(human, scores)
    if not len(scores):
        return "No pair has a score, so there is nothing to correlate."
    if len(scores) < FEWEST_PAIRS:
        return f"A correlation needs at least {FEWEST_PAIRS} scored pairs, and this has {len(scores)}."
    if human.min() == human.max():
        return "People gave all these pairs the same score, so there is no order to agree with."
    if scores.min() == scores.max():
        return "The measure gave all these pairs the same score, so it does not order them."
    return None


def pearson(human: Floats, scores: Floats) -> float:
    """Pearson's r over the scored pairs, or NaN where it is undefined."""
    if why_undefined(human, scores):
        return np.nan
    return float(scipy.stats.pearsonr(*map(scaled, _scored(human, scores))).statistic)


def spearman(human: Floats, scores: Floats) -> float:
    """Spearman's rho over the scored pairs, or NaN where it is undefined.

    >>> round(spearman(np.array([1.0, 2, 3, 4]), np.array([0.1, 0.3, 0.2, np.nan])), 2)
    0.5
    """
    return pearson(*map(scipy.stats.rankdata, _scored(human, scores)))


def filled(scores: Floats) -> Floats:
    """The scores for all pairs: one that has none gets the median of the others."""
    unknown = np.isnan(scores)
    if unknown.all():
        return scores
    return np.where(unknown, 2 * np.median(scores[~unknown] / 2), scores)  # halved, so as not to overflow


def scaled(values: Floats) -> Floats:
    """Within 1 of their mean, so that their squares neither overflow nor vanish."""
    values = values / np.abs(values).max()
    return values - values.mean()


def _scored(human: Floats, scores: Floats) -> tuple[Floats, Floats]:
    known = ~(np.isnan(human) | np.isnan(scores))
    return np.asarray(human[known], dtype=float), np.asarray(scores[known], dtype=float)


def row_means(ratings: Floats) -> Floats:
    """The mean of each row's ratings, or NaN where it has none."""
    with np.errstate(invalid="ignore"):
        return np.nansum(ratings, axis=1) / np.isfinite(ratings).sum(axis=1)


def agreement(ratings: Floats) -> Agreement | None:
    """`ratings` has a row for each pair, a column for each rater, and NaN where one gave none."""
    total, given = np.nansum(ratings, axis=1, keepdims=True), np.isfinite(ratings).sum(axis=1, keepdims=True)
    # Rounding keeps equal means tied, whichever rating was taken out of the sum.
    others = ((total - ratings) / np.where(given > 1, given - 1, np.nan)).round(9)
    own, rest = scipy.stats.rankdata(
        [np.where(given > 1, ratings, np.nan), others], axis=1, nan_policy="omit"
    )
    between = _correlations(own, own)[np.triu_indices(ratings.shape[1], 1)]
    against = np.diag(_correlations(own, rest))
    if np.isnan(between).all() or np.isnan(against).all():
        return None
    return Agreement(ratings.shape[1], float(np.nanmean(between)), float(np.nanmean(against)))


def _correlations(x: Floats, y: Floats) -> Floats:
    """Pearson's r between each column of x and each of y, over the rows that both have."""
    in_x, in_y = np.isfinite(x).astype(float), np.isfinite(y).astype(float)
    x, y = np.nan_to_num(x), np.nan_to_num(y)
    count, sum_x, sum_y = in_x.T @ in_y, x.T @ in_y, in_x.T @ y
    spread = (count * ((x * x).T @ in_y) - sum_x**2) * (count * (in_x.T @ (y * y)) - sum_y**2)
    defined = (count >= FEWEST_PAIRS) & (spread > 0)
    return (count * (x.T @ y) - sum_x * sum_y) / np.sqrt(np.where(defined, spread, np.nan))
