import numpy as np
import pytest

from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings import nearest as module
from relatedness.core.embeddings.nearest import BinaryCodes, nearest

VECTORS = Vectors.of(np.random.default_rng(0).standard_normal((200, 70), np.float32))


@pytest.mark.parametrize("end", [21, 170, 500])
def test_the_distances_are_as_in_plain_python(end):
    bits, positive = BinaryCodes.of(VECTORS).bits, VECTORS.codes > 0
    expected = [sum(row != positive[3]) for row in positive[20:end]]
    assert module._distances(bits, 20, end, bits[:, 3].copy()).tolist() == expected


@pytest.mark.parametrize("block", [7, 64, 1000])
@pytest.mark.parametrize("top", [1, 10, 500])
def test_a_few_vectors_are_searched_exactly_in_blocks_of_any_size(monkeypatch, block, top):
    monkeypatch.setattr(module, "BLOCK", block)
    directions, asked = VECTORS.directions(np.arange(200)), np.array([3, 150])
    expected = np.argsort(-directions[asked] @ directions.T)[:, :top]
    assert set(nearest(VECTORS, BinaryCodes.of(VECTORS), VECTORS.take(asked), top)) == set(expected.ravel())


def test_close_vectors_are_found_among_many_wherever_they_stand():
    random = np.random.default_rng(0)
    directions = random.standard_normal((20_000, 320), np.float32)
    close = np.linspace(0, 19_999, 10).astype(int)
    directions[close] += (centre := random.standard_normal((1, 320), np.float32))
    vectors = Vectors.of(directions)
    assert set(nearest(vectors, BinaryCodes.of(vectors), Vectors.of(centre), 10)) == set(close)
