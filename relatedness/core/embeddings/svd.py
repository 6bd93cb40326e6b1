"""Linear algebra on all cores. Dense matrices are read as bytes, which is three times as quick as floats."""

from collections.abc import Callable

import numpy as np

from relatedness.core.arrays.batches import Progress, in_blocks, unwatched
from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors

SPARE_DIRECTIONS, ROUNDS = 32, 4


def rounded(rows: Array) -> Vectors:
    """Unlike `Vectors.of`, this keeps each row's length."""
    codes, scales = Vectors.of(rows)
    return Vectors(codes, scales * np.sqrt(np.einsum("ij,ij->i", rows, rows)))


def vectors_in_blocks(
    directions: Callable[[Array], Array],
    size: int,
    progress: Progress = unwatched,
    encode: Callable[[Array], Vectors] = Vectors.of,
) -> Vectors:
    """Only a block at a time is held as floats."""
    dimensions = directions(np.arange(0)).shape[1]
    vectors = Vectors(np.empty((size, dimensions), np.int8), np.empty(size, np.float32))

    def fill(numbers: Array) -> None:
        vectors.codes[numbers], vectors.scales[numbers] = encode(directions(numbers))

    list(in_blocks(fill, size, progress=progress))
    return vectors


def randomised_svd(
    matrix: Sparse, width: int, count: int, progress: Progress = unwatched
) -> tuple[Array, Array]:
    """The first right singular vectors, as columns, and their singular values.

    This is the randomised method of Halko, Martinsson and Tropp.
    """
    progress(0, ROUNDS)
    transposed = matrix.transposed(width)
    basis = np.random.default_rng(0).random((width, count + SPARE_DIRECTIONS), np.float32) - 0.5
    for done in range(ROUNDS):
        progress(done, ROUNDS)
        images, _ = _principal_axes(_product(matrix, basis), basis.shape[1])
        basis = _product(transposed, images)
    return _principal_axes(basis, count)


def _product(matrix: Sparse, dense: Array) -> Array:
    """With the columns of `dense` scaled to length 1, so that rounding does not lose the weak ones."""
    lengths = np.sqrt(np.einsum("ij,ij->j", dense, dense)).clip(min=1e-12)
    rows = vectors_in_blocks(lambda block: dense[block] / lengths, len(dense), encode=rounded)
    product = np.empty((matrix.size, dense.shape[1]), np.float32)

    def fill(block: Array) -> None:
        product[block] = rows.sums(matrix.take(block))

    list(in_blocks(fill, matrix.size, 256))
    return product


def _principal_axes(tall: Array, most: int) -> tuple[Array, Array]:
    squares, turn = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1][:most]
    lengths = np.sqrt(squares[kept]).astype(np.float32)
    return tall @ (turn[:, kept].astype(np.float32) / lengths), lengths
