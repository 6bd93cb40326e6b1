"""Text similarity by stable matching (Zhang, Luo, Sun and Yang).

Each text becomes a list of counted terms. Terms that both have are paired with themselves. The most frequent
of the others are paired by Gale-Shapley, until the text with fewer terms has none left. Then

    similarity = sum(w * r) / sum(w), where r is a pair's relatedness, and w the mean of its two counts

One text has term 7 twice and term 1 once; the other has 7 four times, 2 once and 3 once:

>>> def terms(*counted): return [TextTerm(id, [(0, 0)] * count) for id, count in counted]
>>> split = Partition.of(terms((7, 2), (1, 1)), terms((7, 4), (2, 1), (3, 1)))
>>> matches = split.matches(relatedness=np.array([[0.2]]))
>>> [(match.relatedness, match.weight) for match in matches], weighted_mean(matches)
([(1.0, 3.0), (0.2, 1.0)], 0.8)
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from relatedness.core.arrays.kernels import Array, Scores, kernel
from relatedness.core.linking.lookup import Pairs, look_up
from relatedness.core.linking.segmentation import TextTerm, terms_of
from relatedness.core.measures.measure import Measure, TextPairs, distinct
from relatedness.core.storage.index import Index

USUAL = "aspl"
MOST_TERMS = 500  # of one text, since the work grows with their square
CELLS_AT_ONCE = 1_000_000


class Match(NamedTuple):
    row: int  # a place among the first text's terms
    column: int  # and among the second's
    relatedness: float
    weight: float
    shared: bool


@dataclass(frozen=True)
class Matching:
    """A score with its reasons. `matrix` relates every term of `a` to every term of `b`."""

    score: float
    a: list[TextTerm]
    b: list[TextTerm]
    matrix: Scores
    matches: list[Match]


@dataclass(frozen=True)
class Partition:
    """Two texts' terms, as the cells that pair shared terms, and the square that is left to match."""

    a: list[TextTerm]
    b: list[TextTerm]
    shared: list[tuple[int, int]]
    rows: list[int]
    columns: list[int]

    @classmethod
    def of(cls, a: list[TextTerm], b: list[TextTerm]) -> Self:
        in_a, in_b = ({term.id: place for place, term in enumerate(terms)} for terms in (a, b))
        shared = [(row, in_b[term]) for term, row in in_a.items() if term in in_b]
        left = min(len(a), len(b)) - len(shared)
        rows = [row for term, row in in_a.items() if term not in in_b]
        columns = [column for term, column in in_b.items() if term not in in_a]
        return cls(a, b, shared, rows[:left], columns[:left])

    def square(self) -> Array:
        return _cells([self.a[row] for row in self.rows], [self.b[column] for column in self.columns])

    def matches(self, relatedness: Scores) -> list[Match]:
        """`relatedness` covers the square. Terms that the word measure cannot score count as unrelated."""
        size = len(self.rows)
        liking = np.where(np.isnan(relatedness), 0.0, relatedness).reshape(size, size)
        partners = enumerate(stable_matching(liking).tolist())
        cells = [(row, column, 1.0, True) for row, column in self.shared]
        cells += [(self.rows[i], self.columns[j], float(liking[i, j]), False) for i, j in partners]
        return [
            Match(row, column, related, (self.a[row].count + self.b[column].count) / 2, shared)
            for row, column, related, shared in cells
        ]


def weighted_mean(matches: list[Match]) -> float:
    if not matches:
        return np.nan
    # An exact sum is the same in any order, and so with the texts swapped.
    return math.fsum(match.weight * match.relatedness for match in matches) / sum(m.weight for m in matches)


def score(words: Measure, index: Index, pairs: TextPairs) -> Scores:
    texts, a, b = distinct(pairs)
    terms = [terms_of(index, text)[:MOST_TERMS] for text in texts]
    scores = []
    for batch in _batches(Partition.of(terms[i], terms[j]) for i, j in zip(a, b, strict=True)):
        squares = [split.square() for split in batch]
        related = _relate(words, index, np.concatenate(squares))
        pieces = np.split(related, np.cumsum([len(square) for square in squares])[:-1])
        scores += [weighted_mean(split.matches(piece)) for split, piece in zip(batch, pieces, strict=True)]
    return np.array(scores, np.float64)


def explain(index: Index, a: str, b: str, words: Measure) -> Matching:
    split = Partition.of(terms_of(index, a)[:MOST_TERMS], terms_of(index, b)[:MOST_TERMS])
    matrix = _relate(words, index, _cells(split.a, split.b)).reshape(len(split.a), len(split.b))
    matches = split.matches(matrix[split.rows][:, split.columns])
    return Matching(weighted_mean(matches), split.a, split.b, matrix, matches)


def on(words: Measure) -> Measure:
    """The measure of texts that matches their terms by a measure of terms."""
    return Measure(
        name="matching" if words.name == USUAL else f"matching:{words.name}",
        title=f"Matching on {words.title}",
        source="Zhang, Luo, Sun and Yang",
        summary="How related the texts' terms are, once each is paired with its best partner in the other.",
        texts=partial(score, words),
        requires=words.requires,
        directed=words.directed,
    )


def _cells(rows: list[TextTerm], columns: list[TextTerm]) -> Array:
    """Each pair of terms as one number, row by row."""
    a, b = (np.array([term.id for term in terms], np.int64) for terms in (rows, columns))
    return (a[:, None] << 32 | b).ravel()


def _relate(words: Measure, index: Index, cells: Array) -> Scores:
    cells, places = np.unique(cells, return_inverse=True)
    terms, sides = np.unique(np.concatenate([cells >> 32, cells & 0xFFFFFFFF]), return_inverse=True)
    queries = look_up(index, []).with_terms(terms.astype(np.int32), index.titles(terms))
    return words.score(index, Pairs(queries, *sides.astype(np.int32).reshape(2, -1))).scores[places]


def _batches(splits: Iterator[Partition]) -> Iterator[list[Partition]]:
    batch, cells = [], 0
    for split in splits:
        batch.append(split)
        cells += (len(split.rows) + 10) ** 2
        if cells >= CELLS_AT_ONCE:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


@kernel
def stable_matching(liking: Array) -> Array:
    """The column that each row of a square matrix is matched with. Ragged and columns both prefer high cells.

    Between equal cells, each side prefers the earlier partner. All preferences then follow one order of the
    cells, so only one matching is stable, and it does not matter which side proposes.

    >>> stable_matching(np.array([[0.5, 0.4], [0.9, 0.1]])).tolist()
    [1, 0]
    """
    size = len(liking)
    choices = np.empty((size, size), np.int64)
    for row in range(size):
        choices[row] = np.argsort(-liking[row], kind="mergesort")
    proposals = np.zeros(size, np.int64)
    row_of = np.full(size, -1)
    column_of = np.full(size, -1)
    for newcomer in range(size):
        row = newcomer
        while row >= 0:
            column = choices[row, proposals[row]]
            proposals[row] += 1
            rival = row_of[column]
            if rival < 0 or (liking[row, column], -row) > (liking[rival, column], -rival):
                row_of[column], column_of[row] = row, column
                row = rival
    return column_of
