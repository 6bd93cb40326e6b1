"""FWLVSM beside plain sets, and shortest paths beside SciPy, on seeded random wikis."""

import itertools

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from relatedness.core.measures import fwlvsm

ARTICLES, TERMS = 110, 120
PAIRS = [(f"T{a}", f"T{b}") for a, b in itertools.product(range(TERMS), repeat=2)]


@pytest.fixture(scope="module", params=[0.01, 0.03, 0.2])
def random_wiki(request, build_wiki):
    """A wiki and its adjacency matrix. Term 0 is a hub, and the last ten terms are wanted."""
    chance = np.random.default_rng(int(request.param * 100))
    linked = chance.random((TERMS, TERMS)) < request.param
    linked[10:, 0] = linked[:2, ARTICLES:] = True
    linked[ARTICLES:] = False
    np.fill_diagonal(linked, False)
    pages = {f"T{a}": " ".join(f"[[T{b}]]" for b in np.flatnonzero(linked[a])) for a in range(ARTICLES)}
    return build_wiki(pages), linked


@pytest.mark.parametrize("measure", ["fwlvsm", "fwlvsm-in", "fwlvsm-out"])
def test_fwlvsm_equals_plain_sets(random_wiki, measure):
    wiki, linked = random_wiki
    vectors = {"fwlvsm": linked | linked.T, "fwlvsm-in": linked.T, "fwlvsm-out": linked}[measure]
    sets = [set(np.flatnonzero(vector[:ARTICLES])) for vector in vectors]
    expected = np.array([[(len(a & b) / max(len(a | b), 1)) ** (1 / 3) for b in sets] for a in sets])
    if measure == "fwlvsm-out":
        expected[ARTICLES:] = expected[:, ARTICLES:] = np.nan
    np.fill_diagonal(expected, 1)
    np.testing.assert_allclose(wiki.score(PAIRS, measure), expected.ravel())
    np.testing.assert_allclose([wiki.score([pair], measure)[0] for pair in PAIRS[:TERMS]], expected[0])

    for term in range(0, ARTICLES, 7):
        best = np.sort(np.delete(expected[term, :ARTICLES], term))[::-1][:10]
        assert [found.score for found in wiki.related(f"T{term}", measure)] == pytest.approx(best[best > 0])


def test_related_stays_good_past_its_budget(build_wiki, monkeypatch):
    wiki = build_wiki({f"T{a}": " ".join(f"[[T{(a + d) % 300}]]" for d in range(1, 20)) for a in range(300)})
    monkeypatch.setattr(fwlvsm, "BUDGET", 600)
    assert {found.title for found in wiki.related("T50", "fwlvsm", 2)} == {"T49", "T51"}


def test_path_lengths_equal_scipys(random_wiki):
    wiki, linked = random_wiki
    lengths = np.minimum(shortest_path(linked, unweighted=True), 16)
    lengths[ARTICLES:] = np.nan
    np.fill_diagonal(lengths, 0)
    for measure, length in {"fspl": lengths, "bspl": lengths.T, "aspl": (lengths + lengths.T) / 2}.items():
        np.testing.assert_allclose(wiki.score(PAIRS, measure), 1 / (1 + length.ravel()))


def test_all_shortest_paths_are_counted_and_listed(random_wiki):
    wiki, linked = random_wiki
    lengths = shortest_path(linked, unweighted=True)
    for a, b in np.random.default_rng(1).integers(0, TERMS, (150, 2)):
        route = wiki.paths(f"T{a}", f"T{b}", limit=5).forward
        if np.isinf(lengths[a, b]):
            assert route is None
            continue
        assert route.length == lengths[a, b]
        assert route.count == np.linalg.matrix_power(linked.astype(float), route.length)[a, b]
        assert len(set(map(tuple, route.paths))) == min(route.count, 5)
        for path in route.paths:
            steps = [int(title[1:]) for title in path]
            assert (steps[0], steps[-1]) == (a, b)
            assert linked[steps[:-1], steps[1:]].all()


def test_a_long_path_is_shown_whole_and_counts_as_the_cap(build_wiki):
    wiki = build_wiki({f"T{a}": f"[[T{a + 1}]]" for a in range(30)})
    assert wiki.paths("T0", "T29").forward.length == 29
    assert wiki.score([("T0", "T29"), ("T29", "T0")], "fspl").tolist() == [1 / 17, 1 / 17]


def test_fwlvsm_searches_exactly_among_thousands_of_neighbours(build_wiki):
    leaves = [f"[[Leaf {n}]]" for n in range(7_000)]
    pages = {leaf[2:-2]: "A leaf." for leaf in leaves} | {"Hub": " ".join(leaves)}
    pages |= {f"Twig {n}": " ".join(leaves[2 * n : 2 * n + 2]) for n in range(600)}
    assert len(build_wiki(pages).related("Hub", "fwlvsm", top=1_000)) == 600
