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
from relatedness.core.linking.lookup import look_up, pin
from relatedness.core.results import Link
from relatedness.core.storage.progress import Report, silent
from relatedness.core.wiki import Wiki


class Mark(NamedTuple):
    start: int
    end: int
    title: str | None  # None for something that has no article


class MarkedText(NamedTuple):
    text: str
    mentions: list[Mark]

    def as_json(self) -> dict[str, Any]:
        return {"text": self.text, "mentions": [mark._asdict() for mark in self.mentions]}


class Verdict(StrEnum):
    RIGHT = "right"
    RIGHTLY_UNLINKED = "rightly unlinked"
    MISSED = "missed"
    TAKEN_FOR_UNKNOWN = "taken for an unknown name"
    WRONG_ARTICLE = "wrong article"
    WRONG_SPAN = "wrong span"
    HAS_NO_ARTICLE = "has no article"
    PIECE_LINKED = "piece linked"


WRONG = Verdict.WRONG_ARTICLE, Verdict.WRONG_SPAN, Verdict.HAS_NO_ARTICLE, Verdict.PIECE_LINKED
ERRORS = Verdict.MISSED, Verdict.TAKEN_FOR_UNKNOWN, *WRONG
EXPLANATIONS = {
    Verdict.MISSED: "It has an article, and no mention was found there.",
    Verdict.TAKEN_FOR_UNKNOWN: "It has an article, and was taken for an unknown name, or part of one.",
    Verdict.WRONG_ARTICLE: "The mention was found, and linked to another article.",
    Verdict.WRONG_SPAN: "A longer or shorter phrase was linked, to another article.",
    Verdict.HAS_NO_ARTICLE: "It has no article, and was linked all the same.",
    Verdict.PIECE_LINKED: "It has no article, and a part of it or a phrase around it was linked.",
}
FIGURES = {"precision": "precision", "recall": "recall", "f1": "F1"}
TEXTS_AT_ONCE = 2000


class Judged(NamedTuple):
    mark: Mark
    verdict: Verdict
    links: list[Link]  # those that overlap it


def in_titles_of(wiki: Wiki, texts: list[MarkedText]) -> tuple[list[MarkedText], int]:
    """With redirects followed, and no title where the wiki has no such term; and how many lost theirs."""
    titles = list({mark.title for text in texts for mark in text.mentions if mark.title})
    terms = look_up(wiki.index, list(map(pin, titles))).first.tolist()
    known = {title: wiki.index.title(term) for title, term in zip(titles, terms, strict=True) if term >= 0}
    absent = sum(mark.title not in known for text in texts for mark in text.mentions if mark.title)
    renamed = [
        MarkedText(text, [mark._replace(title=known.get(mark.title or "")) for mark in marks])
        for text, marks in texts
    ]
    return renamed, absent


def judge_linker(wiki: Wiki, texts: Sequence[MarkedText], report: Report = silent) -> list[list[Judged]]:
    judged: list[list[Judged]] = []
    while batch := texts[len(judged) : len(judged) + TEXTS_AT_ONCE]:
        report("Linking", len(judged), len(texts), "texts")
        judged += map(judge, (text.mentions for text in batch), wiki.link(text.text for text in batch))
    return judged


def errors(texts: Sequence[Sequence[Judged]]) -> list[dict[str, Any]]:
    """Each with the number of its text, from 0."""
    return [
        {"text": number, "kind": verdict.value, **mark._asdict(), "links": [link.as_json() for link in links]}
        for number, judged in enumerate(texts)
        for mark, verdict, links in judged
        if verdict in ERRORS
    ]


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
