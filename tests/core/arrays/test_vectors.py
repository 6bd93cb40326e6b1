import numpy as np

from relatedness.core.arrays.vectors import Vectors, unit

DIRECTIONS = np.random.default_rng(0).standard_normal((200, 70), np.float32)
VECTORS = Vectors.of(DIRECTIONS)
STORED = VECTORS.directions(np.arange(200))


def test_bytes_keep_the_directions():
    assert np.allclose(STORED, unit(DIRECTIONS), atol=0.005)
    assert np.allclose(np.linalg.norm(STORED, axis=1), 1)


def test_cosines_are_those_of_numpy_in_either_order():
    a, b = np.random.default_rng(1).integers(200, size=(2, 500), dtype=np.int32)
    assert np.allclose(VECTORS.cosines(a, b), (STORED @ STORED.T)[a, b], atol=1e-6)
    assert np.array_equal(VECTORS.cosines(a, b), VECTORS.cosines(b, a))


def test_hubness_leaves_out_the_vector_itself():
    expected = np.sort(STORED @ STORED.T)[:, -6:-1].mean(axis=1)
    assert np.allclose(VECTORS.hubness(VECTORS, 5), expected, atol=1e-6)
