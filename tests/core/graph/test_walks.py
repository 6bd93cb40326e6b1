"""The kernels under WLVM, WikiRelate and the walks, each beside a plain twin on seeded random graphs."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.graph.walks import walk
from relatedness.core.measures import wikirelate

SIZE = 60
TERMS = np.arange(SIZE, dtype=np.int32)


@pytest.fixture(params=range(3))
def random(request):
    return np.random.default_rng(request.param)


def graph(random, links):
    return Ragged.of_pairs(random.integers(SIZE, size=links), random.zipf(1.3, links) % SIZE, SIZE)


def dense(found):
    return found.times_dense(np.eye(SIZE, dtype=np.float32)).astype(float)


def plain_walk(rows, term, steps, budget):
    chances = [Counter({term: 1.0})]
    for _ in range(steps):
        chances.append(Counter())
        for here, chance in chances[-2].items():
            for neighbour in rows.at(here)[: int(chance * budget)].tolist():
                chances[-1][neighbour] += chance / len(rows.at(here))
    return [[step[article] for step in chances] for article in range(SIZE)]


@pytest.mark.parametrize("budget", [7, 2048])
def test_a_walk_equals_its_twin(random, budget):
    rows = graph(random, 400)
    twin = [plain_walk(rows, term, 2, budget) for term in range(SIZE)]
    assert np.dstack([*map(dense, walk(rows, TERMS, 2, budget))]) == approx(np.array(twin))


def test_a_walk_through_a_hub_follows_only_its_budget():
    leaves = np.arange(1, 100_000)
    star = Ragged.of_pairs(np.r_[0 * leaves, leaves], np.r_[leaves, 0 * leaves], len(leaves) + 1)
    found = walk(star, np.int32([0, 99_999]), 3, 100)
    assert [chances.lengths().tolist() for chances in found] == [[1, 1], [100, 1], [0, 100], [0, 0]]


def test_dots_and_cosines_equal_dense_ones(random):
    chances, (a, b) = walk(graph(random, 200), TERMS, 2)[2], random.integers(SIZE, size=(2, 300))
    table = dense(chances)
    units = table / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-30)
    assert chances.dots(a, b) == approx((table[a] * table[b]).sum(axis=1))
    assert chances.cosines(a, b) == approx((units[a] * units[b]).sum(axis=1), abs=1e-6)


@pytest.mark.parametrize("pairs", [20, 300, 20_000])
def test_tiles_cover_every_pair_with_few_terms_at_a_time(random, pairs):
    a, b = random.integers(1000, size=(2, pairs))

    def score(terms, i, j):
        assert len(terms) <= 4 * 50
        return terms[i] * 1e6 + terms[j]

    assert in_tiles(score, a, b, 50).tolist() == (a * 1e6 + b).tolist()


def test_category_paths_equal_their_twin(random):
    of_term, parents = graph(random, 90), graph(random, 50)

    def climb(term):
        heights, level = {}, set(of_term.at(term).tolist())
        for height in range(1, wikirelate.DEPTH + 1):
            heights = dict.fromkeys(level, height) | heights
            level = {parent for category in level for parent in parents.at(category).tolist()}
        return heights

    a, b = random.integers(SIZE, size=(2, 300), dtype=np.int32)
    above = [(climb(x), climb(y)) for x, y in zip(a, b, strict=True)]
    twin = [min((x[shared] + y[shared] for shared in x.keys() & y), default=16) for x, y in above]
    assert wikirelate.lengths(of_term, parents, a, b).tolist() == twin


def test_the_categories_above_an_article_are_capped():
    many = np.arange(5000)
    of_term, parents = Ragged.of_pairs(np.array([0]), np.array([0]), 1), Ragged.of_pairs(0 * many, many, 5000)
    assert len(wikirelate.ancestors(of_term, parents, np.int32([0])).ids) == wikirelate.MOST_CATEGORIES
