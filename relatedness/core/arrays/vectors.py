"""Dense vectors, stored as one byte a dimension."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.intrinsics import AHEAD, prefetch
from relatedness.core.arrays.kernels import Array, Ids, Scores, kernel, leaf
from relatedness.core.arrays.sparse import Sparse


class Vectors(NamedTuple):
    """Vector i is `codes[i] * scales[i]`, and has length 1 or 0.

    Products of bytes are exact, so a cosine is the same in any batch and in either order.

    >>> vectors = Vectors.of(np.float32([[3, 4], [0, 2], [0, 0]]))
    >>> vectors.cosines(np.int32([0, 0]), np.int32([1, 2])).round(2).tolist()
    [0.8, 0.0]
    """

    codes: Array
    scales: Array

    @staticmethod
    def of(directions: Array) -> "Vectors":
        return Vectors(*_quantised(directions))

    @staticmethod
    def stacked(pieces: Sequence["Vectors"]) -> "Vectors":
        return Vectors(*map(np.concatenate, zip(*pieces, strict=True)))

    def take(self, chosen: Array | slice) -> "Vectors":
        return Vectors(np.ascontiguousarray(self.codes[chosen]), np.ascontiguousarray(self.scales[chosen]))

    def directions(self, chosen: Array) -> Array:
        return self.codes[chosen] * self.scales[chosen, None]

    def sums(self, rows: Sparse) -> Array:
        """For each row, the weighted sum of the vectors that it lists."""
        return rows.weighted(rows.weights * self.scales[rows.ids]).times_dense(self.codes)

    def cosines(self, a: Ids, b: Ids, others: "Vectors | None" = None) -> Scores:
        """Of each vector `a[i]` to the vector `b[i]`, which is one of `others` if those are given."""
        return _cosines(self, a, self if others is None else others, b)

    def cosines_to(self, chosen: Ids, others: "Vectors", other: int = 0) -> Scores:
        return self.cosines(chosen, np.full(len(chosen), other, np.int32), others)

    def hubness(self, others: "Vectors", count: int) -> Scores:
        """Each vector's mean cosine to the closest others, except the first, which may be itself."""
        return _closest(self, others, count + 1)[:, 1:].mean(axis=1)


def unit(directions: Array) -> Array:
    """Each row with length 1, or else 0."""
    lengths = np.sqrt(np.einsum("ij,ij->i", directions, directions))
    return directions / np.maximum(lengths, np.float32(1e-12))[:, None]


@kernel
def _quantised(directions: Array) -> tuple[Array, Array]:
    codes, scales = np.zeros(directions.shape, np.int8), np.zeros(len(directions), np.float32)
    for row in range(len(directions)):
        direction, code, largest = directions[row], codes[row], np.float32(0)
        for value in direction:
            largest = max(largest, abs(value))
        if largest > 1e-12:
            squares = np.int64(0)
            for dimension in range(len(code)):
                code[dimension] = np.int32(np.rint(direction[dimension] * (np.float32(127) / largest)))
                squares += np.int64(code[dimension]) ** 2
            scales[row] = 1 / np.sqrt(squares)
    return codes, scales


@leaf
def cosine(first: Vectors, i: int, second: Vectors, j: int) -> float:
    total = np.int32(0)
    for at in range(first.codes.shape[1]):
        # Sums that stay 32 bits wide compile to vector instructions.
        total = np.int32(total + np.int32(first.codes[i, at]) * np.int32(second.codes[j, at]))
    return min(1.0, first.scales[i] * second.scales[j] * np.float32(total))


@kernel
def _cosines(first: Vectors, a: Ids, second: Vectors, b: Ids) -> Scores:
    cosines = np.empty(len(a))
    for pair in range(len(a)):
        later = a[min(pair + AHEAD // 2, len(a) - 1)]
        prefetch(first.scales, later)
        for line in range(0, first.codes.shape[1], 64):
            prefetch(first.codes, later * first.codes.shape[1] + line)
        cosines[pair] = cosine(first, a[pair], second, b[pair])
    return cosines


@kernel
def _closest(vectors: Vectors, others: Vectors, count: int) -> Scores:
    """Each vector's highest positive cosines to the others, in falling order."""
    closest = np.zeros((len(vectors.scales), count))
    for row, best in enumerate(closest):
        for other in range(len(others.scales)):
            place, found = count - 1, cosine(vectors, row, others, other)
            if found > best[place]:
                while place and found > best[place - 1]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = found
    return closest
