"""What every registered measure of two terms promises."""

import itertools

import numpy as np
import pytest

import relatedness
from relatedness.core.measures import measure_named, measures_of

ARTICLES = ["cat", "Dog", "[[Jaguar]]", "jaguar", "tigers", "automobile", "[[Café]]", "Cheese", "Hermit"]
UNKNOWN = ["zzyzx", "", " ", "[[Zzyzx]]", "🐈‍⬛", "שלום", "\0", "x" * 500]
PAIRS = list(itertools.product([*ARTICLES, "jungle", "hunts", "zzyzx"], repeat=2))


@pytest.fixture(params=measures_of("terms"))
def measure(request):
    return request.param


@pytest.fixture
def tiny(request, tiny, measure):
    return request.getfixturevalue("encoded") if "hybrid" in measure else tiny


def test_it_is_described(measure):
    described = measure_named(measure)
    assert described.name == measure
    assert described.title and described.source and described.summary.endswith(".")


def test_articles_have_scores_and_all_scores_are_in_range(tiny, measure):
    assert not np.isnan(tiny.score(itertools.product(ARTICLES, repeat=2), measure)).any()
    scores = tiny.score(PAIRS, measure)
    assert 0 <= np.nanmin(scores) < np.nanmax(scores) <= 1


def test_only_the_directed_ones_depend_on_the_order(tiny, measure):
    there, back = tiny.score(PAIRS, measure), tiny.score([(b, a) for a, b in PAIRS], measure)
    assert np.array_equal(there, back, equal_nan=True) != measure_named(measure).directed
    assert measure_named(measure).directed == (measure in {"fspl", "bspl"})


def test_a_term_scores_one_with_itself(tiny, measure):
    assert tiny.score([(term, term) for term in ARTICLES], measure).tolist() == [1] * len(ARTICLES)


def test_an_unknown_term_has_no_score(tiny, measure):
    pairs = [pair for term in UNKNOWN for pair in [(term, "cat"), ("cat", term), (term, term)]]
    assert np.isnan(tiny.score(pairs, measure)).all()


def test_a_term_with_no_links_is_known_and_far(tiny, measure):
    alone, near = tiny.score([("[[Hermit]]", "[[Cat]]"), ("[[Dog]]", "[[Cat]]")], measure)
    assert 0 <= alone < near


def test_a_batch_gives_what_single_pairs_give(tiny, measure):
    singly = np.concatenate([tiny.score([pair], measure) for pair in PAIRS])
    np.testing.assert_array_equal(tiny.score(PAIRS, measure), singly)


def test_an_empty_batch_is_empty(tiny, measure):
    assert tiny.score([], measure).shape == (0,)


def test_a_wiki_without_links_or_categories_still_answers(bare, measure):
    if measure in bare.measures:
        different, same = bare.score([("Sun", "Moon"), ("Sun", "Sun")], measure)
        assert 0 <= different < same == 1
    else:
        assert measure_named(measure).requires


@pytest.fixture(scope="module")
def bare(build_wiki):
    return build_wiki({"Sun": "It shines.", "Moon": "It wanes."})


def test_it_passes_the_check_for_plug_ins(tiny, measure):
    relatedness.check_measure(measure, tiny)
