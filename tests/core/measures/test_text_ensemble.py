import numpy as np
import pytest

from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.evaluation.correlation import pearson
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.measures import text_ensemble as signals
from relatedness.core.measures.scale import TextScale
from tests.wikis import TINY


def test_texts_with_no_word_in_common_are_told_apart(tiny, build_wiki):
    pairs = [
        ("The tiger, in a jungle.", "Cats and jaguars."),
        ("The tiger, in a jungle.", "Bread and cheese."),
    ]
    for wiki in (tiny, build_wiki(TINY)):
        close, far = wiki.score_texts(pairs)
        assert close > far


def test_a_name_that_the_wiki_lacks_still_matches_itself(tiny):
    same, other = tiny.score_texts([("Zorblat eats", "Zorblat drives"), ("Zorblat eats", "Quimby drives")])
    assert same > other + 0.2


def test_the_signals_add_up_to_the_score(tiny, build_wiki):
    texts = "The tiger and the cat.", "Cats and jaguars."
    for wiki in (tiny, build_wiki(TINY)):
        parts = wiki.text_signals(*texts)
        assert set(parts) == set(signals.SIGNALS) and min(parts.values()) > 0
        assert sum(parts.values()) == pytest.approx(wiki.compare_texts(*texts))
        assert wiki.text_signals("zzz", "cat") == {}


def test_the_same_words_in_another_order_score_1(tiny, build_wiki):
    for wiki in (tiny, build_wiki(TINY)):
        assert wiki.compare_texts("Cats drink milk.", "MILK, drink, cat") == 1
        assert wiki.compare_texts("Cats drink milk.", "Dogs drink milk.") < 1


def test_a_shared_stop_word_makes_no_subject(tiny, build_wiki):
    for wiki in (tiny, build_wiki(TINY | {"The Road": "[[Road]]"})):
        parts = wiki.text_signals("The Xylotrek", "The Quorbin")
        assert parts["subjects"] < 0.01 and sum(parts.values()) < 0.2


def test_a_text_that_loses_its_known_words_to_the_cap_scores_alike_in_any_batch(tiny, monkeypatch):
    monkeypatch.setattr(signals, "WORDS_COMPARED", 2)
    pair = "Zorblat Quimby cat", "Zorblat Xylotrek dog"
    assert tiny.score_texts([pair])[0] == tiny.score_texts([pair, ("cat", "dog")])[0]


def test_a_name_that_ends_in_signs_is_known_by_its_letters_and_matches_only_itself(build_wiki):
    wiki = build_wiki(TINY | {"C++": "C++ is compiled."}, links_only=False)
    same, other = wiki.score_texts([("C++", "c++"), ("C++", "C#")])
    assert same == 1 > other


def test_the_same_evidence_counts_for_less_in_longer_texts():
    scale = TextScale(np.array([1.0, 3]), np.array([[0, 0.2, 1], [0, 0.4, 1]]))
    scores = scale.scores(np.full(5, 0.2), np.arange(5.0))
    assert scores == pytest.approx([0.5, 0.5, 0.375, 0.25, 0.25], abs=0.01)


def test_a_paraphrase_is_close_and_another_subject_is_not(simple):
    text = "The physician examined the sick child and prescribed medicine."
    others = "A doctor treated an ill boy with drugs.", "Rivers carve valleys between mountains."
    paraphrase, unrelated = simple.score_texts([(text, other) for other in others])
    assert paraphrase > 0.6 and unrelated < 0.25


def test_alignment_is_as_in_plain_python():
    random = np.random.default_rng(0)
    bags = Sparse.of_lengths(np.array([3, 4]), np.array([1, 2, 3, 3, 4, 5, 6]), random.random(7)).normalised(
        1
    )
    vectors = Vectors.of(random.standard_normal((7, 5), np.float32))
    directions = vectors.directions(np.arange(7))
    matches = np.maximum(directions[:3] @ directions[3:].T, bags.ids[:3, None] == bags.ids[3:]) ** 2
    expected = (bags.weights[:3] @ matches.max(axis=1) + bags.weights[3:] @ matches.max(axis=0)) / 2
    assert signals._alignments(bags, vectors, np.int32([0]), np.int32([1]))[0] == pytest.approx(
        expected, 1e-5
    )


def test_agreement_with_people_on_the_tuning_documents(simple, shared):
    lee = read_pairs(shared / "benchmarks/lee/lee.cor", gold=shared / "benchmarks/lee/similarities0-1.txt")
    first_half = np.flatnonzero(lee.numbered[1].max(axis=0) < 25)
    assert (
        pearson(lee.human[first_half], simple.score_texts([(lee.a[i], lee.b[i]) for i in first_half])) > 0.72
    )


def test_texts_that_share_only_function_words_are_far_in_a_language_with_no_stop_list(ingested, shared):
    wiki = ingested(shared / "wikis/small/furwiki-pages-articles.xml.gz")
    cat_and_president = "il gjat al è su la taule", "il president al è in te citât"
    assert (
        wiki.compare_texts(*cat_and_president)
        < 0.5
        < wiki.compare_texts("la lenghe furlane", "lenghe ladine")
    )
