"""Putting evidence on a scale that means the same on every wiki: its rank among the wiki's own pairs.

>>> Scale(np.array([0.0, 1.0, 3.0])).scores(np.array([0.0, 1.0, 2.0, 9.0])).round(2).tolist()
[0.0, 0.5, 0.75, 1.0]
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.storage.index import Index

KNOTS = 21
# This part of a score grows without end, so that pairs beyond the sample's strongest are not tied.
UNCALIBRATED = 0.02

Signals = Mapping[str, Scores]  # each signal's part, for each pair


class Scale(NamedTuple):
    quantiles: Array  # of the evidence in the sample, at even steps

    @staticmethod
    def of(evidence: Scores) -> "Scale":
        return Scale(np.quantile(evidence, np.linspace(0, 1, KNOTS)) if len(evidence) else np.empty(0))

    def scores(self, evidence: Scores) -> Scores:
        knots, firsts = np.unique(np.append(0, self.quantiles[1:]), return_index=True)
        shares = np.interp(evidence, knots, firsts / max(len(self.quantiles) - 1, 1))
        return (1 - UNCALIBRATED) * shares + UNCALIBRATED * evidence / (1 + evidence)


class TextScale(NamedTuple):
    """Long texts have more in common by chance, so each length has a scale of its own."""

    lengths: Array  # of the texts in each sample, rising
    quantiles: Array  # a `Scale` for each

    def scores(self, evidence: Scores, lengths: Scores) -> Scores:
        """A blend of the scores at the two nearest lengths."""
        shares = [np.interp(lengths, self.lengths, only_one) for only_one in np.eye(len(self.lengths))]
        return np.sum(np.multiply(shares, [Scale(each).scores(evidence) for each in self.quantiles]), axis=0)


def total(signals: Signals) -> Scores:
    return np.sum(list(signals.values()), axis=0)


def shared_out(scores: Scores, signals: Signals) -> Signals:
    """Each score, divided among the signals as its evidence was."""
    evidence = np.maximum(total(signals), 1e-12)
    return {name: scores * part / evidence for name, part in signals.items()}


def sample_pairs(index: Index, most_linked: int, of_each_kind: int) -> tuple[Array, Ids, Ids]:
    """Some terms, and pairs of places among them: a third linked, a third two links apart, a third random."""
    random = np.random.default_rng(0)
    mixed = index.graph.mixed

    def step(terms: Array) -> Array:
        reached, linked = terms.copy(), mixed.lengths(terms) > 0
        reached[linked] = mixed.ids[random.integers(mixed.starts[terms[linked]], mixed.ends[terms[linked]])]
        return reached

    starts, others = random.integers(min(index.manifest.articles, most_linked), size=(2, of_each_kind))
    linked = step(starts)
    terms, a, b = renumbered(np.tile(starts, 3), np.concatenate([linked, step(linked), others]))
    return terms, a[a != b], b[a != b]
