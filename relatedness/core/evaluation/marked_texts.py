"""Texts in which people marked the mentions, and judging a linker's links against those.

A mention is right if a link that overlaps it has its title, and wrong if links overlap it and none has.
Links elsewhere are not judged, since few texts have every mention marked.
"""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.kernels import Array
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.json_lines import is_json_lines, read_records
from relatedness.core.evaluation.runs import Record
from relatedness.core.evaluation.statistics.bootstrap import SEED, draws, interval
from relatedness.core.linking.lookup import look_up, pin
from relatedness.core.results import Link
from relatedness.core.storage.progress import Report, silent
from relatedness.core.wiki import Wiki

KIND, MEASURE = "mentions", "link"  # of such a dataset, and in its runs
EXAMPLE = '{"text": "We flew to Paris.", "mentions": [{"start": 11, "end": 16, "title": "Paris"}]}'


class Mark(NamedTuple):
    start: int
    end: int
    title: str | None  # None for something that has no article


class MarkedText(NamedTuple):
    text: str
    mentions: list[Mark]

    def as_json(self) -> Record:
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


def are_marked_texts(data: bytes) -> bool:
    """Whether a file is meant as such, however well it is written."""
    text = data.decode(json.detect_encoding(data), "replace") if is_json_lines(data[:64]) else ""
    return '"mentions"' in text or '"text"' in text


def read_marked_texts(data: bytes) -> list[MarkedText]:
    """
    >>> read_marked_texts(EXAMPLE.encode())
    [MarkedText(text='We flew to Paris.', mentions=[Mark(start=11, end=16, title='Paris')])]
    """
    texts: list[MarkedText] = []
    for records in read_records(data):
        limits.check(len(texts) + len(records), limits.DATASET_ROWS, "texts in the file")
        for line, record in records:
            if not isinstance(mentions := record.get("mentions"), list):
                raise Refusal(f'Line {line} has no list of "mentions". Each line must be like {EXAMPLE}')
            marks = [_mark(mention, record["text"], line) for mention in mentions]
            texts.append(MarkedText(_storable(record["text"]), sorted(marks, key=lambda mark: mark[:2])))
    if not any(mark.title for text in texts for mark in text.mentions):
        raise Refusal(f"No mention in the file has a title. Each line must be like {EXAMPLE}")
    return texts


def _mark(mention: Any, text: str, line: int) -> Mark:
    match mention:
        case {"start": int(start), "end": int(end), "title": str() | None as title}:
            limits.check(len(title or ""), limits.TERM_CHARACTERS, f"characters in a title on line {line}")
            if 0 <= start < end <= len(text):
                return Mark(start, end, _storable(title) if title else None)
            raise Refusal(
                f"Line {line} has a mention from {start} to {end}, which is no part of its text of "
                f"{len(text):,} characters. Count characters from 0, not bytes, and leave out the end."
            )
    raise Refusal(
        f'A mention on line {line} lacks a whole "start" or "end", or a "title", which may be null.'
    )


def _storable(text: str) -> str:
    """Of the same length, without the characters that PostgreSQL refuses."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def evaluate(
    wiki: Wiki, texts: list[MarkedText], seed: int, report: Report = silent
) -> tuple[Record, list[Record]]:
    """A run's results, and the linker's errors, each with the number of its text from 0.

    Titles follow their redirects, and one that the wiki lacks counts as none.
    """
    began, titles = perf_counter(), Counter(mark.title for _, marks in texts for mark in marks if mark.title)
    terms = look_up(wiki.index, list(map(pin, titles))).first.tolist()
    known = {title: wiki.index.title(term) for title, term in zip(titles, terms, strict=True) if term >= 0}
    renamed = [
        MarkedText(text, [m._replace(title=known.get(m.title or "")) for m in marks]) for text, marks in texts
    ]
    judged = judge_linker(wiki, renamed, report)
    absent = sum(count for title, count in titles.items() if title not in known)
    result = summarise(judged, seed) | {"absent_titles": absent, "seconds": perf_counter() - began}
    errors = [
        {"text": number, "kind": verdict.value, **mark._asdict(), "links": [link.as_json() for link in links]}
        for number, text in enumerate(judged)
        for mark, verdict, links in text
        if verdict in ERRORS
    ]
    return {MEASURE: result}, errors


def judge_linker(wiki: Wiki, texts: Sequence[MarkedText], report: Report = silent) -> list[list[Judged]]:
    judged: list[list[Judged]] = []
    while batch := texts[len(judged) : len(judged) + TEXTS_AT_ONCE]:
        report("Linking", len(judged), len(texts), "texts")
        judged += map(judge, (text.mentions for text in batch), wiki.link(text.text for text in batch))
    return judged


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


def summarise(texts: Sequence[Sequence[Judged]], seed: int = SEED) -> Record:
    """Precision, recall and F1, with 95% intervals from resampling the texts, and the verdicts' counts."""
    counts = np.array([_counts(judged) for judged in texts], np.float64).T
    resamples = np.hstack([counts[:, block].sum(axis=2) for block in draws(len(texts), seed)])
    estimates, resampled = _figures(*counts.sum(axis=1)), _figures(*resamples)
    verdicts = Counter(each.verdict for judged in texts for each in judged)
    defined = [name for name, value in estimates.items() if not np.isnan(value)]
    return {name: float(value) if name in defined else None for name, value in estimates.items()} | {
        "intervals": {name: interval(resampled[name]) for name in defined if len(texts) > 1},
        "verdicts": {verdict.value: verdicts[verdict] for verdict in Verdict},
    }


def _counts(judged: Sequence[Judged]) -> tuple[int, int, int]:
    right, wrong = (sum(each.verdict in kinds for each in judged) for kinds in ([Verdict.RIGHT], WRONG))
    return right, wrong, sum(each.mark.title is not None for each in judged)


@np.errstate(invalid="ignore")
def _figures(right: Array, wrong: Array, titled: Array) -> dict[str, Array]:
    linked = right + wrong
    return {"precision": right / linked, "recall": right / titled, "f1": 2 * right / (linked + titled)}
