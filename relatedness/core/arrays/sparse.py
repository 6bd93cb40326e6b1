"""Sparse matrices that kernels read. Unlike SciPy's, they can be mapped, and cost nothing to import."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Offsets, kernel
from relatedness.core.arrays.ragged import Ragged, offsets_of, spans, stable_order


class Sparse(NamedTuple):
    """Row i is entries `offsets[i]` to `offsets[i + 1]`. Weights are positive float32, and ids unsorted.

    >>> matrix = Sparse.of_lengths(np.array([3, 1]), np.array([2, 0, 2, 1]), np.array([1, 3, 4, 2]))
    >>> best = matrix.sum_duplicates().top_k(1)
    >>> best.ids.tolist(), best.weights.tolist()
    ([2, 1], [5.0, 2.0])
    """

    offsets: Offsets
    ids: Ids
    weights: Array

    @staticmethod
    def of_lengths(lengths: Array, ids: Array, weights: Array | None = None) -> "Sparse":
        weights = np.ones(len(ids), np.float32) if weights is None else np.asarray(weights, np.float32)
        return Sparse(offsets_of(lengths), np.asarray(ids, np.int32), weights)

    @staticmethod
    def of_entries(owners: Array, ids: Array, weights: Array, size: int) -> "Sparse":
        order = stable_order(owners)
        return Sparse.of_lengths(np.bincount(owners, minlength=size), ids[order], weights[order])

    @staticmethod
    def of_rows(rows: Ragged, chosen: Array, most: Array | int) -> "Sparse":
        """The first entries of some rows, each with the weight 1."""
        lengths = np.minimum(rows.lengths(chosen), most)
        return Sparse.of_lengths(lengths, rows.ids[spans(rows.starts[chosen], lengths)])

    @staticmethod
    def stacked(pieces: Sequence["Sparse"]) -> "Sparse":
        columns = zip(*((piece.lengths(), piece.ids, piece.weights) for piece in pieces), strict=True)
        return Sparse.of_lengths(*map(np.concatenate, columns))

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def lengths(self) -> Offsets:
        return self.offsets[1:] - self.offsets[:-1]

    def owners(self) -> Ids:
        """The row of each entry."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.lengths())

    def places(self) -> Offsets:
        """The place of each entry in its row."""
        return np.arange(len(self.ids)) - np.repeat(self.offsets[:-1], self.lengths())

    def totals(self) -> Array:
        return np.bincount(self.owners(), self.weights, self.size)

    def take(self, chosen: Array, most: Array | int = 1 << 31) -> "Sparse":
        """Some rows, cut to their first entries."""
        starts = self.offsets[chosen]
        lengths = np.minimum(self.offsets[chosen + 1] - starts, most)
        entries = spans(starts, lengths)
        return Sparse.of_lengths(lengths, self.ids[entries], self.weights[entries])

    def where(self, kept: Array) -> "Sparse":
        """The entries under a mask."""
        return Sparse(np.flatnonzero(kept).searchsorted(self.offsets), self.ids[kept], self.weights[kept])

    def weighted(self, weights: Array) -> "Sparse":
        return Sparse(self.offsets, self.ids, np.asarray(weights, np.float32))

    def scaled(self, factors: Array) -> "Sparse":
        """With each row times its factor. A row whose factor is 0 becomes empty."""
        weights = self.weights * np.repeat(factors.astype(np.float32), self.lengths())
        return self.weighted(weights).where(weights > 0)

    def normalised(self, power: int) -> "Sparse":
        """With rows that sum to 1 (power 1), or that have length 1 (power 2)."""
        norms = self.weighted(self.weights**power).totals() ** (1 / power)
        return self.weighted(self.weights / np.repeat(norms.astype(np.float32), self.lengths()))

    def sum_duplicates(self) -> "Sparse":
        """With one entry for each id of a row, which holds the sum of its weights."""
        return Sparse(*_merged(self))

    def times_number(self, factor: float) -> "Sparse":
        return self.weighted(factor * self.weights)

    def top_k(self, most: int) -> "Sparse":
        """The heaviest entries of each row, heaviest first."""
        # Positive floats are in the order of their bits.
        order = stable_order(-self.weights.view(np.int32))
        order = order[stable_order(self.owners()[order])]
        return Sparse(self.offsets, self.ids[order], self.weights[order]).take(np.arange(self.size), most)

    def compacted(self) -> tuple["Sparse", Ids]:
        """With the ids that it uses numbered from 0, and those ids."""
        used, numbers = np.unique(self.ids, return_inverse=True)
        return self._replace(ids=numbers.astype(np.int32)), used

    def transposed(self, size: int) -> "Sparse":
        return Sparse.of_entries(self.ids, self.owners(), self.weights, size)

    def plus(self, *others: "Sparse") -> "Sparse":
        """The sum of matrices that have the same number of rows."""
        interleaved = np.arange(self.size * (1 + len(others))).reshape(1 + len(others), -1).T.ravel()
        joined = Sparse.stacked([self, *others]).take(interleaved)
        return joined._replace(offsets=joined.offsets[:: 1 + len(others)].copy()).sum_duplicates()

    def combined(self, groups: "Sparse") -> "Sparse":
        """Given a row for each entry of `groups`, the weighted sum of those rows for each group."""
        weights = self.weights * np.repeat(groups.weights, self.lengths())
        return Sparse(self.offsets[groups.offsets], self.ids, weights).sum_duplicates()

    def times(self, other: "Sparse", most: int = 1 << 31) -> "Sparse":
        """The matrix product, reading only the first entries of the other's rows."""
        return other.take(self.ids, most).combined(self)

    def times_dense(self, matrix: Array) -> Array:
        return _times_dense(self, matrix)


@kernel
def _merged(matrix: Sparse) -> tuple[Offsets, Ids, Array]:
    offsets = np.zeros_like(matrix.offsets)
    ids, weights = np.empty_like(matrix.ids), np.empty_like(matrix.weights)
    # A hash table of places in `ids`. Those of earlier rows count as free, so it is never cleared.
    places = np.full(16, -1, np.int64)
    written = 0
    for row in range(len(offsets) - 1):
        start, end, first = matrix.offsets[row], matrix.offsets[row + 1], written
        while len(places) < 4 * (end - start):
            places = np.full(4 * len(places), -1, np.int64)
        for entry in range(start, end):
            column = matrix.ids[entry]
            slot = (column * 0x9E3779B1 >> 15) & (len(places) - 1)
            while places[slot] >= first and ids[places[slot]] != column:
                slot = (slot + 1) & (len(places) - 1)
            if places[slot] < first:
                places[slot], ids[written], weights[written] = written, column, 0
                written += 1
            weights[places[slot]] += matrix.weights[entry]
        offsets[row + 1] = written
    return offsets, ids[:written], weights[:written]


@kernel
def _times_dense(sparse: Sparse, matrix: Array) -> Array:
    product = np.zeros((sparse.offsets.size - 1, matrix.shape[1]), np.float32)
    for row in range(len(product)):
        total = product[row]
        for entry in range(sparse.offsets[row], sparse.offsets[row + 1]):
            weight, vector = sparse.weights[entry], matrix[sparse.ids[entry]]
            for dimension in range(len(total)):
                total[dimension] += weight * np.float32(vector[dimension])
    return product
