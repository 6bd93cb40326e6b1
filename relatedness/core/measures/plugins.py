"""Measures that other packages add by an entry point: a function `score(wiki, pairs)`.

A plug-in is imported only when it is asked for scores, so a slow or broken one costs the others nothing.
"""

import logging
import re
import traceback
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from relatedness.core.arrays.kernels import Scores
from relatedness.core.errors import Refusal
from relatedness.core.linking.lookup import Pairs
from relatedness.core.measures.measure import Kind, Measure, TextPairs
from relatedness.core.results import ReadAs, Scored
from relatedness.core.storage.index import Index

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUPS: dict[Kind, str] = {"terms": "wikirel.measures", "texts": "wikirel.text_measures"}
_NAME = re.compile(r"\w[\w.-]{0,39}")
_ROUNDING = 1e-6

# Plug-ins are given the public class, which lies above the measures, and so puts itself here.
as_wiki: Any = None
logger = logging.getLogger(__name__)


class Failed(Refusal):
    """Someone else's code raised, or did not give one score for each pair."""


def installed(taken: Collection[str]) -> list[Measure]:
    """No plug-in replaces a measure that has its name."""
    from importlib.metadata import entry_points  # Slow to import, and the usual measures do without it.

    every, found = entry_points(), dict[str, dict[Kind, "EntryPoint"]]()
    for kind, group in GROUPS.items():
        for point in every.select(group=group):
            if point.name in taken or kind in found.get(point.name, {}) or not _NAME.fullmatch(point.name):
                logger.warning("The plug-in %s is left out: its name is taken or not one word.", point.name)
            else:
                found.setdefault(point.name, {})[kind] = point
    return [_measure(name, found[name]) for name in sorted(found)]


def _measure(name: str, points: dict[Kind, "EntryPoint"]) -> Measure:
    package = next(iter(points.values())).dist
    source = f"the plug-in {package.name} {package.version}" if package else "a plug-in"
    summary = (package and package.metadata.json.get("summary")) or f"A measure from {source}."
    return from_functions(name, {kind: point.load for kind, point in points.items()}, source, str(summary))


def from_functions(
    name: str, loaders: dict[Kind, Callable[[], Any]], source: str = "", summary: str = ""
) -> Measure:
    """Each loader gives the function that scores its kind of pair."""

    def call(kind: Kind, index: Index, pairs: TextPairs) -> Scores:
        who = f"The plug-in {name}"
        scores = guarded(who, lambda listed: loaders[kind]()(as_wiki(index), listed), pairs)
        if (outside := scores[np.abs(scores - 0.5) > 0.5 + _ROUNDING]).size:
            raise Failed(f"{who} gave the score {outside[0]:g}, and scores lie between 0 and 1.")
        return scores.clip(0, 1)

    def terms(index: Index, pairs: Pairs) -> Scored:
        texts, first = pairs.queries.texts, pairs.queries.first[np.array([pairs.a, pairs.b])]
        listed = [(texts[a], texts[b]) for a, b in zip(pairs.a.tolist(), pairs.b.tolist(), strict=True)]
        scores = call("terms", index, listed)
        read_as = np.where(first >= 0, ReadAs.TERM, ~np.isnan(scores) * ReadAs.WORDS)
        return Scored(scores, first[0], first[1], {}, read_as)

    texts = partial(call, "texts") if "texts" in loaders else None
    return Measure(name, name, source, summary, terms if "terms" in loaders else None, texts, plugin=True)


def guarded(who: str, score: Callable[[list[tuple[str, str]]], Iterable[Any]], pairs: TextPairs) -> Scores:
    """Run someone else's scorer on a list of its own. None is NaN, and an empty list is not asked about."""
    try:
        scores = np.array(list(score(list(pairs))) if pairs else [], float)
    except (Exception, SystemExit) as error:
        raise Failed(f"{who} failed with {described(error)}.") from error
    if scores.shape != (len(pairs),):
        given = " × ".join(f"{length:,}" for length in scores.shape)
        raise Failed(f"{who} gave {given} scores for {len(pairs):,} pairs.")
    return scores


def described(error: BaseException) -> str:
    """On one line, with the place where it was raised."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename[0] != "<"]
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if len(frames) > 1 else ""
    message = "".join(filter(str.isprintable, " ".join(str(error).split())))[:200].rstrip(".")
    return f"{type(error).__name__}{': ' * bool(message)}{message}{place}"
