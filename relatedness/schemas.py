"""What the shell prints with --json and the REST API returns. An unknown score is None."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from relatedness.core.results import Paths
from relatedness.core.wiki import Kind, Wiki, pin

Scores = dict[str, float | None]


@dataclass
class ScoredPair:
    a: str
    b: str
    scores: Scores


@dataclass
class RelatedTerm:
    title: str
    score: float
    scores: Scores
    reranked: bool  # the measure has no search of its own, and ranks what others found
    wikidata: str | None
    kind: str  # "article", "word" or "name"


@dataclass
class Matrix:
    measure: str
    kind: Kind
    terms: list[str]  # the rows
    columns: list[str]
    scores: list[list[float | None]]


@dataclass
class RankedItem:
    text: str
    score: float | None
    position: int


@dataclass
class Ranking:
    measure: str
    kind: Kind
    ranked: list[RankedItem]


@dataclass
class Embedded:
    measure: str
    items: list[str]
    vectors: list[list[float] | None]


@dataclass
class PairOfItems:
    a: str
    b: str
    score: float
    i: int
    j: int


@dataclass
class ClosestPairs:
    measure: str
    kind: Kind
    pairs: list[PairOfItems]


@dataclass
class Group:
    label: str | None
    members: list[str]
    positions: list[int]


@dataclass
class Clusters:
    measure: str
    kind: Kind
    clusters: list[Group]


@dataclass
class ShortestPaths:
    forward: list[str] | None
    backward: list[str] | None
    details: Paths


@dataclass
class TextScores:
    scores: Scores
    signals: dict[str, float]  # the parts of the score of `measure`
    measure: str  # the first one used that has signals, or else the first


@dataclass
class TextLink:
    start: int
    end: int
    text: str
    title: str | None
    confidence: float
    is_name: bool
    has_article: bool
    wikidata: str | None


def batch(wiki: Wiki, pairs: Sequence[tuple[str, str]], measures: Sequence[str]) -> list[ScoredPair]:
    names = wiki.or_default(measures)
    rows = _listed(np.column_stack([wiki.score(pairs, name) for name in names]))
    return [
        ScoredPair(a, b, dict(zip(names, row, strict=True))) for (a, b), row in zip(pairs, rows, strict=True)
    ]


def related(
    wiki: Wiki, terms: Sequence[str], measures: Sequence[str], top: int, include: Sequence[str], dates: bool
) -> list[RelatedTerm]:
    """Ranked by the first measure."""
    first, *others = wiki.or_default(measures)
    best = wiki.related(terms, first, top, include=include or ["articles"], dates=dates)
    reranked = not wiki.measures[first].candidates
    found = [RelatedTerm(*each, {first: each.score}, reranked, each.wikidata, each.kind) for each in best]
    texts = [pin(each.title) if each.kind == "article" else each.title for each in best]
    for name in others:
        means = wiki.score(product(terms, texts), name).reshape(len(terms), len(texts)).mean(axis=0)
        for each, mean in zip(found, _listed(means), strict=True):
            each.scores[name] = mean
    return found


def matrix(
    wiki: Wiki, terms: list[str], measure: str | None, columns: list[str] | None, kind: Kind | None
) -> Matrix:
    kind = kind or wiki.kind_of(terms, columns or [], measure=measure)
    scores = _listed(wiki.matrix(terms, measure, columns=columns, kind=kind))
    return Matrix(measure or wiki.default_measure, kind, terms, terms if columns is None else columns, scores)


def rank(
    wiki: Wiki, query: str, items: list[str], top: int | None, measure: str | None, kind: Kind | None
) -> Ranking:
    kind = kind or wiki.kind_of([query], items, measure=measure)
    found = wiki.rank(query, items, top, measure, kind=kind)
    ranked = [RankedItem(text, None if np.isnan(score) else score, at) for text, score, at in found]
    return Ranking(measure or wiki.default_measure, kind, ranked)


def embed(wiki: Wiki, items: list[str], kind: Kind | None) -> Embedded:
    rows = wiki.embed(items, kind=kind).astype(float).round(7)
    return Embedded(wiki.default_measure, items, [None if np.isnan(row[0]) else row.tolist() for row in rows])


def closest_pairs(
    wiki: Wiki, items: list[str], top: int | None, min_score: float, measure: str | None, kind: Kind | None
) -> ClosestPairs:
    kind = kind or wiki.kind_of(items, measure=measure)
    found = wiki.closest_pairs(items, top, measure, min_score=min_score, kind=kind)
    return ClosestPairs(measure or wiki.default_measure, kind, [PairOfItems(*pair) for pair in found])


def cluster(wiki: Wiki, items: list[str], groups: int | None, kind: Kind | None) -> Clusters:
    kind = kind or wiki.kind_of(items)
    return Clusters(
        wiki.default_measure, kind, [Group(*each) for each in wiki.cluster(items, groups, kind=kind)]
    )


def paths(wiki: Wiki, a: str, b: str, limit: int) -> ShortestPaths:
    found = wiki.paths(a, b, limit)
    forward, backward = (route.paths[0] if route else None for route in (found.forward, found.backward))
    return ShortestPaths(forward, backward, found)


def texts(wiki: Wiki, a: str, b: str, measures: Sequence[str]) -> TextScores:
    names = wiki.or_default(measures)
    scores = dict(zip(names, _listed([wiki.compare_texts(a, b, name) for name in names]), strict=True))
    with_signals = {name for name, measure in wiki.text_measures.items() if measure.text_signals}
    explained = next((name for name in names if name in with_signals), names[0])
    return TextScores(scores, wiki.text_signals(a, b, explained), explained)


def _listed(scores: ArrayLike) -> list:
    values = np.asarray(scores, float)
    cells = values.astype(object)
    cells[np.isnan(values)] = None
    return cells.tolist()
