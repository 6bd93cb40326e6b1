"""What a measure of relatedness is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Literal

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.config import EnsembleParameters
from relatedness.core.errors import Refusal
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.results import Scored
from relatedness.core.storage.index import Index, weakly_cached

NOT_THE_SAME = 0.994  # the highest score of two different things, which is never shown as 1.00

Scorer = Callable[[Index, Pairs], Scored]
TermScorer = Callable[[Index, Ids, Ids], Scores | tuple[Scores, Mapping[str, Array]]]
TextPairs = Sequence[tuple[str, str]]
TextScorer = Callable[[Index, TextPairs], Scores]
Kind = Literal["terms", "texts"]


@dataclass(frozen=True)
class Measure:
    """A measure of terms, of texts or of both. Scores lie in [0, 1], and are NaN where a side is unknown."""

    name: str
    title: str
    source: str
    summary: str
    terms: Scorer | None = None
    texts: TextScorer | None = None
    directed: bool = False
    requires: tuple[str, ...] = ()  # the components that it reads, beyond the graph
    # The articles among which the best `top` for a single query lie. Without it, `related` borrows others'.
    candidates: Callable[[Index, Queries, int], Ids] | None = None
    # A quicker way to the scores of a single query with some articles other than its own.
    score_articles: Callable[[Index, Queries, Ids], Scores] | None = None
    # For two texts and their score, each signal's part of that score.
    text_signals: Callable[[Index, str, str, float], dict[str, float]] | None = None
    signals: Mapping[str, str] = field(default_factory=dict, compare=False)  # what each part of a score means
    plugin: bool = False  # another package's

    @property
    def kinds(self) -> list[Kind]:
        scorers: dict[Kind, object] = {"terms": self.terms, "texts": self.texts}
        return [kind for kind, scorer in scorers.items() if scorer]

    def score(self, index: Index, pairs: Pairs) -> Scored:
        if not self.terms:
            raise Refusal(f"The measure {self.name} compares texts, not terms.")
        return self.terms(index, pairs)

    def score_texts(self, index: Index, pairs: TextPairs) -> Scores:
        if not self.texts:
            raise Refusal(f"The measure {self.name} compares terms, not texts.")
        return self.texts(index, pairs)


@weakly_cached
def parameters_of(index: Index) -> EnsembleParameters:
    """Those that the wiki's scale was calibrated with."""
    stored = index.manifest.components.get("calibration")
    return EnsembleParameters(**stored.parameters if stored else {})


def why_unavailable(index: Index, measure: Measure) -> str | None:
    if reason := index.why_missing(*measure.requires):
        return f"The measure {measure.name} is not available. {reason}"
    return None


def distinct(pairs: Sequence[Sequence[str]]) -> tuple[list[str], Ids, Ids]:
    """Each text once, and where the two sides of each pair are in that list.

    >>> texts, a, b = distinct([("sun", "moon"), ("moon", "tide")])
    >>> texts, a.tolist(), b.tolist()
    (['sun', 'moon', 'tide'], [0, 1], [1, 2])
    """
    sides = list(chain.from_iterable(pairs))
    places = dict.fromkeys(sides, 0)
    places.update(zip(places, range(len(places)), strict=True))
    numbers = np.fromiter(map(places.__getitem__, sides), np.int32, len(sides))
    return list(places), numbers[::2].copy(), numbers[1::2].copy()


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
        return Scored.of_terms(for_all_pairs(values, 1.0), a, b, details)

    return score
