"""Dense vectors, stored as one byte a dimension."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores, kernel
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

    def cosines(self, a: Ids, b: Ids) -> Scores:
        return _cosines(self, a, b)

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


@kernel
def _cosines(vectors: Vectors, a: Ids, b: Ids) -> Scores:
    codes, scales = vectors
    cosines = np.empty(len(a))
    for pair in range(len(a)):
        first = Vectors(codes[a[pair] : a[pair] + 1], scales[a[pair] : a[pair] + 1])
        cosines[pair] = min(1.0, cosines_to(first, codes[b[pair]], scales[b[pair]])[0])
    return cosines


@kernel
def cosines_to(vectors: Vectors, code: Array, scale: np.float32) -> Array:
    """The cosine of each vector to one other."""
    codes, scales = vectors
    wide, cosines = code.astype(np.int16), np.empty(len(scales), np.float32)
    for row in range(len(scales)):
        total = np.int32(0)
        for dimension in range(len(wide)):
            # Sums that stay 32 bits wide compile to vector instructions.
            total = np.int32(total + np.int32(codes[row, dimension]) * np.int32(wide[dimension]))
        cosines[row] = scales[row] * scale * np.float32(total)
    return cosines


@kernel
def _closest(vectors: Vectors, others: Vectors, count: int) -> Scores:
    """Each vector's highest positive cosines to the others, in falling order."""
    closest = np.zeros((len(vectors.scales), count))
    for row, best in enumerate(closest):
        for cosine in cosines_to(others, vectors.codes[row], vectors.scales[row]):
            place = count - 1
            if cosine > best[place]:
                while place and cosine > best[place - 1]:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = cosine
    return closest
