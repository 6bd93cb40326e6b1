import numpy as np
import pytest
from pytest import approx

from relatedness.core.errors import Refusal
from relatedness.core.measures import matching
from relatedness.core.measures.matching import stable_matching
from relatedness.core.measures.paths import ASPL
from tests.wikis import TINY

TITLES = [title for title in TINY if ":" not in title and "(" not in title]


def greedy(liking):
    """The twin: when both sides agree on the order of the cells, the best free cell is always taken."""
    columns = {}
    for row, column in sorted(np.ndindex(liking.shape), key=lambda cell: (-liking[cell], sum(cell))):
        if row not in columns and column not in columns.values():
            columns[row] = column
    return [columns[row] for row in range(len(liking))]


@pytest.mark.parametrize("levels", [2, 5, 1000])
def test_the_matching_is_stable_and_the_same_from_either_side(levels):
    random = np.random.default_rng(levels)
    for size in [*range(12)] * 5:
        liking = random.integers(levels, size=(size, size)) / levels
        columns = stable_matching(liking)
        assert columns.tolist() == greedy(liking)
        rows, got = np.argsort(columns), liking[np.arange(size), columns]
        assert not ((liking > got[:, None]) & (liking > got[rows])).any()
        assert stable_matching(liking.T.copy()).tolist() == rows.tolist()


def test_the_score_worked_out(tiny):
    # Cat is shared (counts 2 and 1). Tiger and Bread meet Jaguar and Cheese, the two most frequent others.
    a, b = "Cats, a cat, a tiger and bread.", "Cheese, cheese, cheese; jaguar, jaguar; a cat; a road."
    found = matching.explain(tiny.index, a, b, ASPL)
    named = {
        (tiny.index.title(found.a[row].id), tiny.index.title(found.b[column].id)): (related, weight, shared)
        for row, column, related, weight, shared in found.matches
    }
    assert named == {
        ("Cat", "Cat"): (1, 1.5, True),
        ("Tiger", "Jaguar"): (0.5, 1.5, False),
        ("Bread", "Cheese"): (0.5, 2, False),
    }
    assert found.score == tiny.compare_texts(a, b, "matching") == approx((1.5 + 0.75 + 1) / 5)
    assert found.matrix.shape == (3, 4)


@pytest.mark.parametrize("measure", ["matching", "matching:wikirelate"])
def test_swapping_the_texts_keeps_the_score_whatever_the_ties(tiny, measure):
    random = np.random.default_rng(0)
    texts = ["; ".join(random.choice(TITLES, random.integers(1, 12))) for _ in range(200)]
    a, b = texts[::2], texts[1::2]
    there = tiny.score_texts(zip(a, b, strict=True), measure)
    assert there.tolist() == tiny.score_texts(zip(b, a, strict=True), measure).tolist()


def test_a_term_that_cannot_be_scored_matches_only_itself(tiny):
    assert tiny.score_texts([("jungle", "tiger"), ("jungle", "a jungle")], "matching").tolist() == [0, 1]


def test_a_long_text_keeps_its_most_frequent_terms(build_wiki):
    titles = [f"Term{number}" for number in range(matching.MOST_TERMS + 50)]
    wiki = build_wiki(dict.fromkeys(titles, "Text."))
    found = matching.explain(wiki.index, " ".join(titles + titles[:1]), "Term0", ASPL)
    assert (len(found.a), found.score) == (matching.MOST_TERMS, 1)


def test_the_ridge_fit_needs_a_wiki_that_knows_ws353(tiny):
    with pytest.raises(Refusal, match="too few of its pairs"):
        tiny.compare_texts("cat", "dog", "matching:ridge")


def test_the_ridge_fit_is_a_falling_line(simple):
    pairs = [("Cat", "Dog"), ("Cat", "Tiger"), ("Moon", "Piano"), ("Bread", "Jazz"), ("Paris", "Rain")]
    lengths = 1 / simple.score(pairs, "aspl") - 1
    fitted = simple.score_texts(pairs, "matching:ridge")
    slope, intercept = np.polyfit(lengths, fitted, 1)
    assert slope < 0
    assert fitted == approx(slope * lengths + intercept)


def test_overlap_counts_lemmas_without_stop_words(tiny):
    assert tiny.compare_texts("The cats chased mice.", "A dog chases the cat!", "overlap") == 2 / 4
