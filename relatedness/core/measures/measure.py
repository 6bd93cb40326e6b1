"""What a measure of relatedness is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.storage.index import Index


@dataclass(frozen=True)
class Scored:
    """For each pair: its score or NaN, and the two terms that were compared, or -1 for a plain word."""

    scores: Scores
    a: Ids
    b: Ids
    details: Mapping[str, Array] = field(default_factory=dict)  # further figures, one for each pair


Scorer = Callable[[Index, Pairs], Scored]
TermScorer = Callable[[Index, Ids, Ids], Scores | tuple[Scores, Mapping[str, Array]]]


@dataclass(frozen=True)
class Measure:
    name: str
    title: str
    source: str
    summary: str
    score: Scorer
    directed: bool = False
    needs_words: bool = False
    # The articles among which the best `top` for a single query lie. Without it, `related` borrows others'.
    candidates: Callable[[Index, Queries, int], Ids] | None = None


class Named(Protocol):
    """A measure of terms or of texts."""

    @property
    def name(self) -> str: ...

    @property
    def needs_words(self) -> bool: ...


def why_unavailable(index: Index, measure: Named) -> str | None:
    if measure.needs_words and index.manifest.links_only:
        return (
            f"The measure {measure.name} needs the articles' words, and the wiki {index.manifest.name} "
            "has only links; ingest a dump without --links-only to use it."
        )
    return None


def on_first_senses(score_terms: TermScorer) -> Scorer:
    """Score each text's first candidate. `score_terms` sees only pairs of two known, different terms."""

    def score(index: Index, pairs: Pairs) -> Scored:
        a, b = pairs.queries.first[pairs.a], pairs.queries.first[pairs.b]
        known = (a >= 0) & (b >= 0)
        asked = known & (a != b)
        found = score_terms(index, a[asked], b[asked])
        values, details = found if isinstance(found, tuple) else (found, {})

        def for_all_pairs(column: Array, when_same: float) -> Scores:
            full = np.where(known, when_same, np.nan)
            full[asked] = column
            return full

        details = {name: for_all_pairs(column, np.nan) for name, column in details.items()}
        return Scored(for_all_pairs(values, 1.0), a, b, details)

    return score
