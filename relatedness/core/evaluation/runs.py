"""What a run keeps: each system's scores and results, and the record of it that users are given."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements

Record = dict[str, Any]
Statistic = Literal["spearman", "pearson"]

STATISTICS: dict[Statistic, str] = {"spearman": "Spearman’s ρ", "pearson": "Pearson’s r"}
VIEWS = {"all": "All pairs", "scored": "Scored pairs", "common": "Common pairs"}
READINGS = {"term": "as terms", "words": "as words", "encoder": "by the encoder alone"}
# Why a pair has no score. Where its two terms differ, the earlier cause counts.
CAUSES = {
    "absent": "a term is not among this wiki’s titles, redirects and link labels",
    "wanted": "a term has no article in this wiki, and is only linked to",
    "other": "the measure found nothing to go on",
}
FAIR_COVERAGE = 0.95


@dataclass
class Scoring:
    """One system's scores for a dataset, with all that error analysis needs once the wiki is gone.

    `senses` has a row for each pair, with two positions in `titles`, or -1 where no article was used.
    `unknown` maps the terms that the measure cannot score, as typed, to their causes.
    """

    values: Floats
    seconds: float | None = None
    titles: list[str] = field(default_factory=list)
    senses: NDArray[np.int32] = field(default_factory=lambda: np.empty((0, 2), np.int32))
    unknown: dict[str, str] = field(default_factory=dict)
    unavailable: str = ""
    outside: bool = False
    source: str = ""  # where an outside system's scores came from
    read_as: dict[str, int] = field(default_factory=dict)  # how many scored pairs were read each way

    @property
    def scored(self) -> int:
        return int((~np.isnan(self.values)).sum())

    def extend(self, part: "Scoring") -> None:
        """Add the scores of the pairs that follow."""
        self.senses = np.vstack([self.senses, np.where(part.senses < 0, -1, part.senses + len(self.titles))])
        self.values = np.concatenate([self.values, part.values])
        self.seconds = self.seconds and self.seconds + (part.seconds or 0)
        self.titles += part.titles
        self.unknown |= part.unknown
        self.read_as = Counter(self.read_as) + Counter(part.read_as)
        if reason := self.unavailable or part.unavailable:
            self.unavailable, self.values[:] = reason, np.nan

    def used(self) -> list[list[str]]:
        """The titles of the articles used for the first terms and for the second, or empty strings."""
        senses = self.senses if len(self.senses) else np.full((len(self.values), 2), -1)
        return np.array([*self.titles, ""], object)[senses.T].tolist()

    def unscored(self, judgements: Judgements) -> dict[str, int]:
        """How many pairs each cause left without a score."""
        counts: Counter[str] = Counter()
        for pair in np.flatnonzero(np.isnan(self.values)).tolist():
            causes = self.unknown.get(judgements.a[pair]), self.unknown.get(judgements.b[pair])
            counts[next((cause for cause in CAUSES if cause in causes), "other")] += 1
        return dict(counts)


class Estimate(TypedDict):
    """Both correlations with their 95% intervals, or else why they are `undefined`."""

    pairs: int
    spearman: float | None
    pearson: float | None
    intervals: dict[Statistic, list[float]]
    undefined: str | None


class Difference(TypedDict):
    """`a`'s correlation minus `b`'s. `interval` and `p` are corrected for the number of comparisons."""

    a: str
    b: str
    difference: float
    interval: list[float]
    p: float
    p_uncorrected: float
    significant: bool


class Result(TypedDict):
    """`spearman` and `pearson` are over all pairs. `source` says where others' scores came from."""

    spearman: float | None
    pearson: float | None
    spearman_scored: float | None
    pearson_scored: float | None
    scored: int
    coverage: float
    seconds: float | None
    views: dict[str, Estimate]
    unscored: dict[str, int]
    unavailable: str | None
    outside: bool
    source: str | None
    read_as: dict[str, int] | None
    lists: NotRequired[Record]  # for ranked lists


Results = dict[str, Result]


def record_of(
    dataset: Record, wiki: Any, measures: list[str], seed: int, version: str, results: Any, analysis: Record
) -> Record:
    """A run without its pairs, as the shell, Python and REST give it. One that the site keeps has an id."""
    used = {"version": version, "seed": seed, "measures": measures, "wiki": wiki, "dataset": dataset}
    found = {key: analysis.get(key) for key in ("agreement", "resampled", "language")}
    ranked = best_first(results) if analysis else results  # The linker's results have none.
    return {"id": None, **used, "results": ranked, "tests": analysis.get("tests", {}), **found}


def pairs_as_json(judgements: Judgements, scores: dict[str, Floats]) -> Record:
    """The rest of a run's record."""
    columns = [np.where(np.isnan(values), np.array(None), values).tolist() for values in scores.values()]
    pairs = [
        {"a": a, "b": b, "human": human, "scores": dict(zip(scores, found, strict=True))}
        for (a, b, human), *found in zip(judgements.rows(), *columns, strict=True)
    ]
    return {"pairs": pairs, "rejected": [line._asdict() for line in judgements.rejected]}


def views_beside(view: str) -> list[str]:
    """A run's table always has all pairs and the scored ones. The common ones join them on request."""
    return list(VIEWS) if view == "common" else ["all", "scored"]


def best_first(results: Results, view: str = "all", statistic: Statistic = "spearman") -> Results:
    def place(name: str) -> tuple[bool, float, str]:
        value = results[name]["views"][view][statistic]
        return value is None, -(value or 0), name

    return {name: results[name] for name in sorted(results, key=place)}


def failures(records: Iterable[Record]) -> list[str]:
    """Why scorers and plug-ins gave no scores, each sentence once."""
    outside = (result for record in records for result in record["results"].values() if result["source"])
    return list(dict.fromkeys(result["unavailable"] for result in outside if result["unavailable"]))


def explanations(results: Results, views: list[str]) -> dict[str, list[str]]:
    """Why correlations are undefined or pairs unscored: each sentence once, with the measures it is about."""
    found: dict[str, list[str]] = {}
    for name, result in results.items():
        undefined = [(view, reason) for view in views if (reason := result["views"][view]["undefined"])]
        if undefined and not result["unavailable"]:
            view, reason = undefined[0]
            found.setdefault(f"No correlation over {VIEWS[view].lower()}. {reason}", []).append(name)
        if (causes := result["unscored"]) and result["coverage"] < FAIR_COVERAGE:
            cause = CAUSES[max(causes, key=causes.__getitem__)]
            found.setdefault(f"Where a pair has no score, it is mostly because {cause}.", []).append(name)
    return found


def against_others(name: str, tests: list[Difference]) -> list[Difference]:
    """The tests that involve this measure, turned so that it is `a`, with the closest rival first."""
    own = [test for test in tests if test["a"] == name]
    for test in (test for test in tests if test["b"] == name):
        gap, (low, high) = test["difference"], test["interval"]
        own.append({**test, "a": name, "b": test["a"], "difference": -gap, "interval": [-high, -low]})
    return sorted(own, key=lambda test: test["difference"])
