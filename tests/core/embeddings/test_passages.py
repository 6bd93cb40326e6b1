import numpy as np
import pytest

from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.passages import MOST_PROBES, Passages, shared_passages

PHRASES = [[], [0], [1], [2], [3], [4], [0, 0], [4, 3], [2, 3, 4]]


def both_ways(sizes, total, seed):
    random = np.random.default_rng(seed)
    held = [np.sort(random.choice(total, size, replace=False)) for size in sizes]
    passages = Passages(offsets_of(np.array(sizes)), np.concatenate(held, dtype=np.int32), np.array([total]))
    phrases = Sparse.of_lengths(np.array([len(phrase) for phrase in PHRASES]), np.concatenate(PHRASES))
    a, b = np.indices((len(PHRASES), len(PHRASES)), np.int32).reshape(2, -1)
    sets = [
        set.intersection(*(set(held[word]) for word in phrase)) if phrase else set() for phrase in PHRASES
    ]
    expected = [
        [max(len(x & y) - len(x) * len(y) / total, 0) / max(np.sqrt(len(x) * len(y)), 1) for y in sets]
        for x in sets
    ]
    return shared_passages(passages, phrases, a, b).reshape(len(PHRASES), -1), np.array(expected)


@pytest.mark.parametrize("seed", range(20))
def test_shared_passages_are_counted_as_with_sets(seed):
    found, expected = both_ways([1, 5, 60, 150, 200], 200, seed)
    assert np.allclose(found, expected)


def test_frequent_words_get_a_close_and_symmetric_estimate():
    found, expected = both_ways([MOST_PROBES * times for times in (1, 4, 4, 8, 8)], MOST_PROBES * 12, 0)
    assert np.allclose(found, expected, atol=0.05)
    assert np.array_equal(found, found.T)


def test_a_word_that_is_everywhere_goes_with_no_other():
    found, _ = both_ways([1, 5, 60, 150, 200], 200, 0)
    assert not found[PHRASES.index([4])].any()
