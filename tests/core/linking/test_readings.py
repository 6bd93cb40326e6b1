"""What people really type, on Simple English Wikipedia. The expected readings are model-labelled."""

import numpy as np
import pytest

from relatedness.core.errors import NotFound
from tests.wikis import TINY

WORD_MEASURES = ["ensemble", "vectors", "esa", "lsa"]


def compare(wiki, a, b, measure="ensemble"):
    return wiki.compare(a, b, [measure], reasons=False)


@pytest.mark.parametrize(
    "name",
    ["Taylor Swift", "Michael Jordan", "Tiger Woods", "Black Lives Matter", "Mr. Bean", "Hell’s Kitchen"],
)
@pytest.mark.parametrize("case", [str, str.lower, str.upper, str.capitalize])
def test_a_name_that_the_wiki_lacks_is_unknown(simple, name, case):
    for measure in WORD_MEASURES:
        found = compare(simple, case(name), "music", measure)
        assert (found.result.score, found.a.read_as) == (None, None)
    with pytest.raises(NotFound):
        simple.related(case(name), "ensemble")


@pytest.mark.parametrize(
    "phrase", ["cold weather", "Cold Weather", "heavy rain", "northern Spain", "dark night", "dog's tail"]
)
def test_an_ordinary_phrase_is_read_as_its_words(simple, phrase):
    found = compare(simple, phrase, "snow")
    assert (found.a.read_as, found.b.read_as) == ("words", "term")
    assert 0 < found.result.score < 1


def test_words_that_only_a_name_joins_are_no_phrase(build_wiki):
    wiki = build_wiki(TINY | {"Golf": "Then Tiger Woods won. He hit it into the woods."}, links_only=False)
    scores = wiki.score([("Tiger Woods", "cat"), ("wild cat", "dog")], "ensemble")
    assert np.isnan(scores).tolist() == [True, False]


@pytest.mark.parametrize("measure", WORD_MEASURES)
def test_only_one_thing_scores_1(simple, measure):
    different = [("unselfish", "selfish"), ("big", "small"), ("left", "right"), ("dog", "puppy")]
    different += [
        ("illiteracy", "literacy"),
        ("upload", "download"),
        ("prey", "predator"),
        ("dancer", "dance"),
    ]
    assert (simple.score(different, measure) < 0.995).all()
    same = [("USA", "United States"), ("automobile", "car"), ("mice", "mouse"), ("tumor", "tumour")]
    assert (simple.score(same, measure) == 1).all()


def test_a_derived_word_does_not_make_two_texts_the_same(simple):
    assert simple.compare_texts("an unselfish man", "a selfish man", "ensemble") < 1


def test_two_words_that_lead_to_one_article_say_so(simple):
    found = compare(simple, "big", "small")
    assert (found.same_article, found.a.title, found.a.read_as) == ("Size", None, "words")
    assert compare(simple, "automobile", "car").same_article is None


@pytest.mark.parametrize(
    ("a", "b", "titles"),
    [
        ("hot", "cold", (None, "Cold")),
        ("king", "queen", ("King", "Queen")),
        ("sea", "ocean", ("Sea", "Ocean")),
        ("apple", "France", ("Apple", "France")),
        ("turkey", "chicken", ("Turkey (bird)", "Chicken")),
    ],
)
def test_a_word_keeps_its_own_article_unless_another_clearly_fits(simple, a, b, titles):
    found = compare(simple, a, b)
    assert (found.a.title, found.b.title) == titles


@pytest.mark.parametrize(
    ("word", "other", "title"),
    [
        ("nut", "squirrel", None),
        ("place", "home", None),
        ("venom", "snake", None),
        ("pupil", "teacher", None),
        ("pupil", "eye", "Pupil (eye)"),
        ("party", "birthday", None),
        ("party", "election", "Political party"),
    ],
)
def test_a_word_without_an_article_takes_a_sense_only_if_it_fits(simple, word, other, title):
    found = simple.compare(word, other, ["ensemble"])
    assert (found.a.title, found.a.read_as) == (title, "term" if title else "words")
    assert title or simple.disambiguate([word, other])[0] is None


@pytest.mark.parametrize("typed", ["BMW", "NYC", "2020", "😀"])
def test_nothing_is_suggested_for_an_abbreviation_a_number_or_a_sign(simple, typed):
    assert simple.compare(typed, "car", ["ensemble"]).a.suggestions == []


@pytest.mark.parametrize(
    ("title", "other"), [("Turkey", "chicken"), ("Jaguar", "car"), ("Apple", "computer")]
)
def test_a_pinned_article_is_not_its_namesakes(simple, title, other):
    typed, pinned = simple.score([(title, other), (f"[[{title}]]", other)], "ensemble")
    assert pinned < min(0.35, typed - 0.3)


@pytest.mark.parametrize(
    ("title", "namesake"),
    [("Apple", "Apple Inc."), ("Turkey", "Turkey (bird)"), ("Paris", "Paris (mythology)")],
)
@pytest.mark.parametrize("measure", ["ensemble", "vectors"])
def test_a_pinned_articles_namesakes_are_not_related_to_it(simple, title, namesake, measure):
    found = [each.title for each in simple.related(f"[[{title}]]", measure, top=20)]
    assert len(found) == 20 and namesake not in found


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Micheal Jackson", "Michael Jackson"), ("Antartica", "Antarctica"), ("elefant", "Elephant")],
)
def test_a_misspelling_gets_a_suggestion_with_or_without_a_score(simple, typed, meant):
    assert compare(simple, typed, "music").a.suggestions[0].title == meant


def test_a_rare_word_is_no_misspelling(simple):
    assert compare(simple, "scarf", "winter").a.suggestions == []
    assert [term.title for term in compare(simple, "Obama", "president").a.suggestions] == ["Barack Obama"]


def test_a_common_word_without_an_article_gets_no_suggestion(simple):
    assert compare(simple, "hot", "quickly").a.suggestions == []


@pytest.mark.parametrize(
    ("terms", "title"), [("Venus Mars Saturn", "Mercury (planet)"), ("iron gold copper", "Mercury (element)")]
)
def test_a_list_chooses_one_sense_for_each_term(simple, terms, title):
    first, *_, unknown = simple.disambiguate(["mercury", *terms.split(), "qqqq"])
    assert (first.title, unknown) == (title, None)
