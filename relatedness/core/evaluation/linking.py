"""Judging a linker's links against the mentions that people marked.

A mention is right if a link that overlaps it has its title, and wrong if links overlap it and none has.
Links elsewhere are not judged, since few texts have every mention marked.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.evaluation.bootstrap import MOST_RESAMPLES, SEED, interval
from relatedness.core.results import Link


class Mark(NamedTuple):
    start: int
    end: int
    title: str | None  # None for something that has no article


class MarkedText(NamedTuple):
    text: str
    mentions: list[Mark]


class Verdict(StrEnum):
    RIGHT = "right"
    RIGHTLY_UNLINKED = "rightly unlinked"
    MISSED = "missed"
    TAKEN_FOR_UNKNOWN = "taken for an unknown name"
    WRONG_ARTICLE = "wrong article"
    WRONG_SPAN = "wrong span"
    HAS_NO_ARTICLE = "has no article"
    PIECE_LINKED = "piece of something with no article"


WRONG = Verdict.WRONG_ARTICLE, Verdict.WRONG_SPAN, Verdict.HAS_NO_ARTICLE, Verdict.PIECE_LINKED
ERRORS = Verdict.MISSED, Verdict.TAKEN_FOR_UNKNOWN, *WRONG


class Judged(NamedTuple):
    mark: Mark
    verdict: Verdict
    links: list[Link]  # those that overlap it


def judge(mentions: Sequence[Mark], links: Sequence[Link]) -> list[Judged]:
    """`links` are in order, and do not overlap."""
    ends, starts = [link.end for link in links], [link.start for link in links]
    judged = []
    for mark in mentions:
        found = list(links[bisect_right(ends, mark.start) : bisect_right(starts, mark.end - 1)])
        judged.append(Judged(mark, _verdict(mark, found), found))
    return judged


def _verdict(mark: Mark, found: list[Link]) -> Verdict:
    linked = [link for link in found if link.title is not None]
    if any(link.title == mark.title for link in linked):
        return Verdict.RIGHT
    if not linked:
        if mark.title is None:
            return Verdict.RIGHTLY_UNLINKED
        return Verdict.TAKEN_FOR_UNKNOWN if found else Verdict.MISSED
    # Give or take a closing full stop.
    whole = any(abs(link.start - mark.start) + abs(link.end - mark.end) <= 1 for link in linked)
    if mark.title is None:
        return Verdict.HAS_NO_ARTICLE if whole else Verdict.PIECE_LINKED
    return Verdict.WRONG_ARTICLE if whole else Verdict.WRONG_SPAN


def summarise(texts: Sequence[Sequence[Judged]], seed: int = SEED) -> dict[str, Any]:
    """Precision, recall and F1, with 95% intervals from resampling the texts, and the verdicts' counts."""
    counts = np.array([_counts(judged) for judged in texts], np.float64).reshape(-1, 3)
    random = np.random.default_rng(seed)
    resamples = [
        counts[random.integers(len(counts), size=len(counts))].sum(axis=0) for _ in range(_draws(counts))
    ]
    estimates, resampled = _figures(counts.sum(axis=0)), _figures(np.array(resamples).T)
    verdicts = Counter(each.verdict for judged in texts for each in judged)
    defined = [name for name, value in estimates.items() if not np.isnan(value)]
    return {name: float(value) if name in defined else None for name, value in estimates.items()} | {
        "intervals": {name: interval(resampled[name]) for name in defined if len(counts) > 1},
        "verdicts": {verdict.value: verdicts[verdict] for verdict in Verdict},
    }


def _draws(counts: Array) -> int:
    return MOST_RESAMPLES if len(counts) < 10_000 else MOST_RESAMPLES // 10


def _counts(judged: Sequence[Judged]) -> tuple[int, int, int]:
    right, wrong = (sum(each.verdict in kinds for each in judged) for kinds in ([Verdict.RIGHT], WRONG))
    return right, wrong, sum(each.mark.title is not None for each in judged)


def _figures(counts: Array) -> dict[str, Array]:
    right, wrong, titled = counts
    with np.errstate(invalid="ignore"):
        return {
            "precision": right / (right + wrong),
            "recall": right / titled,
            "f1": 2 * right / (right + wrong + titled),
        }
