"""What every registered measure of two texts promises, and every variant of matching."""

import itertools

import numpy as np
import pytest

import relatedness
from relatedness.core import limits
from relatedness.core.errors import NotFound, TooLarge
from relatedness.core.measures import measure_named, measures_of, variants

CATS = "The cat and the tiger hunt a mouse. Cats drink milk."
PETS = "A dog is a pet, and chases the cat."
CARS = "People drive a fast car with a big engine on the road."
KNOWN = [CATS, PETS, CARS, "Hermit"]
UNKNOWN = ["", "zzyzx qwfp", "🐈‍⬛ \0 שלום"]
PAIRS = list(itertools.product([*KNOWN, "zzyzx", "a jungle, bread and cheese"], repeat=2))


# The ridge fit needs a wiki that knows WS-353's words, and has tests of its own.
@pytest.fixture(
    params=[*measures_of("texts"), *(each.name for each in variants() if each.name != "matching:ridge")]
)
def measure(request):
    return request.param


@pytest.fixture
def tiny(request, tiny, measure):
    return request.getfixturevalue("encoded") if "hybrid" in measure else tiny


def test_scores_are_in_range_and_tell_near_from_far(tiny, measure):
    scores = tiny.score_texts(itertools.product(KNOWN, repeat=2), measure)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert tiny.compare_texts(CATS, PETS, measure) > tiny.compare_texts(CATS, CARS, measure)


def test_only_the_directed_ones_depend_on_the_order(tiny, measure):
    there, back = tiny.score_texts(PAIRS, measure), tiny.score_texts([(b, a) for a, b in PAIRS], measure)
    assert np.array_equal(there, back, equal_nan=True) != measure_named(measure, "texts").directed


def test_a_text_scores_one_with_itself(tiny, measure):
    assert tiny.score_texts([(text, text) for text in KNOWN], measure).tolist() == [1] * len(KNOWN)


def test_a_text_with_nothing_known_has_no_score(tiny, measure):
    unknown = (
        ["", "🐈‍⬛ \0"] if measure == "overlap" else UNKNOWN
    )  # it compares words that the wiki lacks too
    assert np.isnan(tiny.score_texts([(text, CATS) for text in unknown], measure)).all()


def test_a_batch_gives_what_single_pairs_give(tiny, measure):
    singly = [tiny.compare_texts(a, b, measure) for a, b in PAIRS]
    np.testing.assert_array_equal(tiny.score_texts(PAIRS, measure), singly)
    assert tiny.score_texts([], measure).shape == (0,)


def test_a_text_past_the_limit_is_refused(tiny, measure):
    with pytest.raises(TooLarge):
        tiny.compare_texts("x" * (limits.TEXT_CHARACTERS + 1), CATS, measure)


@pytest.mark.parametrize("name", ["wlm", "matching:", "matching:nothing", "overlap:wlm"])
def test_an_unknown_name_lists_the_choices(name):
    with pytest.raises(NotFound, match="choose from"):
        measure_named(name, "texts")


def test_it_passes_the_check_for_plug_ins(tiny, measure):
    relatedness.check_measure(measure, tiny, texts=True)
