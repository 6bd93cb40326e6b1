"""Sparse matrices that kernels read. Unlike SciPy's, they can be mapped, and cost nothing to import."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.hashing import free_slots, slot_of
from relatedness.core.arrays.intrinsics import AHEAD, prefetch
from relatedness.core.arrays.kernels import Array, Ids, Offsets, Scores, kernel, leaf
from relatedness.core.arrays.ragged import Ragged, bounds_of, gathered, offsets_of, stable_order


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
    def of_rows(rows: Ragged, chosen: Array, most: Array | int) -> "Sparse":
        """The first entries of some rows, each with the weight 1."""
        starts, offsets = bounds_of(rows.starts, rows.ends, chosen, most)
        return Sparse(offsets, gathered(rows.ids, starts, offsets), np.ones(offsets[-1], np.float32))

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
        return _totals(self.offsets, self.weights)

    def take(self, chosen: Array, most: Array | int = 1 << 31) -> "Sparse":
        """Some rows, cut to their first entries."""
        starts, offsets = bounds_of(self.offsets[:-1], self.offsets[1:], chosen, most)
        return Sparse(offsets, gathered(self.ids, starts, offsets), gathered(self.weights, starts, offsets))

    def where(self, kept: Array) -> "Sparse":
        """The entries under a mask."""
        entries = np.flatnonzero(kept)
        return Sparse(entries.searchsorted(self.offsets), self.ids[entries], self.weights[entries])

    def without(self, other: "Sparse") -> "Sparse":
        """The entries that the same row of another matrix lacks."""
        own, others = (each.owners().astype(np.int64) << 32 | each.ids for each in (self, other))
        return self.where(~np.isin(own, others)) if len(others) else self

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
        return Sparse(*_sum_duplicates(self))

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
        from scipy.sparse import csr_array

        rows = csr_array((self.weights, self.ids, self.offsets.astype(np.int32)), (self.size, size))
        columns = rows.tocsc()
        return Sparse.of_lengths(np.diff(columns.indptr), columns.indices, columns.data)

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

    def dots(self, a: Array, b: Array) -> Scores:
        """The dot product of each pair of rows, which must have no duplicates."""
        lower, higher = np.minimum(a, b).astype(np.int32), np.maximum(a, b).astype(np.int32)
        order, sums = stable_order(lower), np.empty(len(a))
        sums[order] = _dots(self, lower[order], higher[order])
        return sums

    def cosines(self, a: Array, b: Array) -> Scores:
        """0 where a row is empty. Whole numbers add up exactly, so the order of the rows cannot matter."""
        whole, squares = _whole_numbers(self)
        return np.minimum(self.weighted(whole).dots(a, b) / np.sqrt(squares[a] * squares[b]).clip(min=1), 1)


@kernel
def _sum_duplicates(matrix: Sparse) -> tuple[Offsets, Ids, Array]:
    offsets = np.zeros_like(matrix.offsets)
    ids, weights = np.empty_like(matrix.ids), np.empty_like(matrix.weights)
    slots, written = free_slots(0), 0
    for row in range(len(offsets) - 1):
        start, end, first = matrix.offsets[row], matrix.offsets[row + 1], written
        if len(slots) < 4 * (end - start):
            slots = free_slots(end - start)
        for entry in range(start, end):
            slot = slot_of(slots, ids, matrix.ids[entry], first)
            if slots[slot] < first:
                slots[slot], ids[written], weights[written] = written, matrix.ids[entry], 0
                written += 1
            weights[slots[slot]] += matrix.weights[entry]
        offsets[row + 1] = written
    return offsets, ids[:written], weights[:written]


@kernel
def _dots(matrix: Sparse, a: Ids, b: Ids) -> Scores:
    """`a` is in order, so each of its rows is hashed once."""
    (offsets, ids, weights), sums, slots = matrix, np.zeros(len(a)), free_slots(0)
    for pair in range(len(a)):
        start, end = offsets[a[pair]], offsets[a[pair] + 1]
        if pair == 0 or a[pair] != a[pair - 1]:
            # Most look-ups miss, and a miss is quickest in a table that is nearly empty.
            if len(slots) < 16 * (end - start):
                slots = free_slots(4 * (end - start))
            for here in range(start, end):
                slots[slot_of(slots, ids, ids[here], start)] = here
        for there in range(offsets[b[pair]], offsets[b[pair] + 1]):
            here = slots[slot_of(slots, ids, ids[there], start)]
            if here >= start:
                sums[pair] += np.float64(weights[here]) * weights[there]
    return sums


@kernel
def _whole_numbers(matrix: Sparse) -> tuple[Array, Scores]:
    """Each row scaled to a length of about 2^23 and rounded, and the square of that length."""
    whole, squares = np.empty_like(matrix.weights), np.zeros(len(matrix.offsets) - 1)
    for row in range(len(squares)):
        start, end, total = matrix.offsets[row], matrix.offsets[row + 1], 1e-60
        for entry in range(start, end):
            total += np.float64(matrix.weights[entry]) ** 2
        factor = 2.0**23 / np.sqrt(total)
        for entry in range(start, end):
            whole[entry] = np.rint(matrix.weights[entry] * factor)
            squares[row] += np.float64(whole[entry]) ** 2
    return whole, squares


@kernel
def _totals(offsets: Offsets, weights: Array) -> Scores:
    totals = np.zeros(len(offsets) - 1)
    for row in range(len(totals)):
        for weight in weights[offsets[row] : offsets[row + 1]]:
            totals[row] += weight
    return totals


@kernel
def _times_dense(sparse: Sparse, matrix: Array) -> Array:
    product = np.zeros((sparse.offsets.size - 1, matrix.shape[1]), np.float32)
    for row in range(len(product)):
        total, end = product[row], sparse.offsets[row + 1]
        # Adding four rows at a time is nearly twice as quick.
        for entry in range(sparse.offsets[row], end, 4):
            a, of_a = _entry(sparse, matrix, entry, end)
            b, of_b = _entry(sparse, matrix, entry + 1, end)
            c, of_c = _entry(sparse, matrix, entry + 2, end)
            d, of_d = _entry(sparse, matrix, entry + 3, end)
            for at in range(len(total)):
                first = of_a * np.float32(matrix[a, at]) + of_b * np.float32(matrix[b, at])
                total[at] += first + of_c * np.float32(matrix[c, at]) + of_d * np.float32(matrix[d, at])
    return product


@leaf
def _entry(sparse: Sparse, matrix: Array, entry: int, end: int) -> tuple[int, float]:
    """Its id and weight, which is 0 beyond the end. A later entry's row is fetched meanwhile."""
    later = matrix[sparse.ids[min(entry + AHEAD, len(sparse.ids) - 1)]]
    for line in range(0, len(later), 64 // matrix.itemsize):
        prefetch(later, line)
    return sparse.ids[min(entry, end - 1)], sparse.weights[min(entry, end - 1)] * np.float32(entry < end)
