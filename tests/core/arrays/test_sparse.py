import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.sparse import Sparse

SIZE = 6
ROW = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(1, 9)), max_size=10)


def of_rows(rows):
    ids, weights = np.array([entry for row in rows for entry in row], int).reshape(-1, 2).T
    return Sparse.of_lengths(np.array([len(row) for row in rows]), ids, weights)


MATRICES = st.lists(ROW, min_size=SIZE, max_size=SIZE).map(of_rows)


def dense(matrix):
    full = np.zeros((matrix.size, SIZE), np.float32)
    np.add.at(full, (matrix.owners(), matrix.ids), matrix.weights)
    return full


@given(MATRICES, MATRICES)
def test_arithmetic_agrees_with_dense_matrices(a, b):
    assert np.array_equal(dense(a.plus(b)), dense(a) + dense(b))
    assert np.array_equal(dense(a.times(b)), dense(a) @ dense(b))
    assert np.array_equal(a.times_dense(dense(b)), dense(a) @ dense(b))
    assert np.array_equal(dense(a.transposed(SIZE)), dense(a).T)
    assert np.array_equal(dense(a.scaled(np.arange(SIZE))), dense(a) * np.arange(SIZE)[:, None])


@given(MATRICES)
def test_merging_leaves_one_entry_for_each_id(matrix):
    assert np.array_equal(dense(matrix.sum_duplicates()), dense(matrix))
    assert len(matrix.sum_duplicates().ids) == np.count_nonzero(dense(matrix))


def test_merging_long_rows():
    ids = np.random.default_rng(0).integers(7_000_000, size=5_000).repeat(2)
    merged = Sparse.of_lengths(np.array([2, len(ids) - 2]), ids).sum_duplicates()
    assert merged.lengths().tolist() == [1, len(set(ids[2:]))]
    assert merged.totals().tolist() == [2, len(ids) - 2]


@given(st.lists(ROW, min_size=1, max_size=5), st.integers(0, 4))
def test_the_strongest_entries_keep_their_order_in_a_tie(rows, most):
    expected = of_rows([sorted(row, key=lambda entry: -entry[1])[:most] for row in rows])
    assert all(map(np.array_equal, of_rows(rows).top_k(most), expected))
