"""Linear algebra on all cores."""

from collections.abc import Callable
from itertools import chain

import numpy as np

from relatedness.core.arrays.batches import Progress, in_blocks, unwatched
from relatedness.core.arrays.kernels import Array, on_all_cores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors

BLOCK = 1024
SPARE_DIRECTIONS, ROUNDS = 32, 5


def vectors_in_blocks(
    directions: Callable[[Array], Array], size: int, progress: Progress = unwatched
) -> Vectors:
    """Only a block at a time is held as floats, or held twice."""
    blocks = in_blocks(lambda numbers: (numbers, Vectors.of(directions(numbers))), size, progress=progress)
    first = next(blocks)
    vectors = Vectors(np.empty((size, first[1].codes.shape[1]), np.int8), np.empty(size, np.float32))
    for numbers, block in chain([first], blocks):
        vectors.codes[numbers], vectors.scales[numbers] = block
    return vectors


def product(matrix: Sparse, dense: Array) -> Array:
    dense = np.ascontiguousarray(dense, np.float32)

    def block(start: int) -> Array:
        return matrix._replace(offsets=matrix.offsets[start : start + BLOCK + 1]).times_dense(dense)

    return np.concatenate(list(on_all_cores(block, range(0, max(matrix.size, 1), BLOCK))))


def randomised_svd(
    matrix: Sparse, width: int, count: int, skipped: int, progress: Progress = unwatched
) -> tuple[Array, Array]:
    """The first right singular vectors, as columns, and their singular values.

    This is the randomised method of Halko, Martinsson and Tropp. The very first axes tell how frequent a
    word is, rather than its subject, so `skipped` of them are left out unless the matrix has too few.
    """
    progress(0, ROUNDS)
    transposed = matrix.transposed(width)
    images = np.random.default_rng(0).standard_normal(
        (matrix.size, skipped + count + SPARE_DIRECTIONS), np.float32
    )
    for done in range(ROUNDS):
        progress(done, ROUNDS)
        # Two products in a row would square the gap between strong and weak axes, and lose the weak.
        basis = _orthonormal(product(transposed, _orthonormal(images)))
        progress(done + 0.5, ROUNDS)
        images = product(matrix, basis)
    turn, lengths = _axes(images)
    kept = np.arange(len(lengths))[: skipped + count][-count:]
    return basis @ turn[:, kept], lengths[kept]


def _orthonormal(tall: Array) -> Array:
    turn, lengths = _axes(tall)
    return tall @ (turn / lengths)


def _axes(tall: Array) -> tuple[Array, Array]:
    squares, turn = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    return turn[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)
