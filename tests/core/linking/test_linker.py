import json
import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relatedness.core import limits
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.errors import TooLarge
from relatedness.core.linking.linker import aliases, context, links, training
from tests.wikis import TINY


def found(wiki, text, **options):
    return [(link.text, link.title) for link in wiki.link(text, **options)]


def names(wiki, text):
    return found(wiki, text, names_only=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We flew to Paris.", [("Paris", "Paris")]),
        ("Apple makes computers and phones.", [("Apple", "Apple Inc.")]),
        ("the Royal Flying Doctor Service", [("Royal Flying Doctor Service", None)]),
        ("See http://example.com/france/paris.html", []),
        ("Write to paris@france.org, or see www.london.com and example.org/Spain.", []),
        ("Tiger Woods won. Woods smiled.", [("Tiger Woods", None), ("Woods", None)]),
        ("Michael Jordan left, and Jordan said why.", [("Michael Jordan", None), ("Jordan", None)]),
        ("Hillary Clinton spoke. Clinton left.", [("Hillary Clinton",) * 2, ("Clinton", "Hillary Clinton")]),
        ("He left South Africa for Africa.", [("South Africa",) * 2, ("Africa",) * 2]),
        ("It is the Bank of Ghana.", [("Bank of Ghana", None)]),
        ("They met Mr. Kowalski in London Tuesday.", [("Kowalski", None), ("London",) * 2, ("Tuesday",) * 2]),
        (
            "Shares of Microsoft Corp rose in the U.S. today.",
            [("Microsoft Corp", "Microsoft"), ("U.S.", "United States")],
        ),
        ("hotels in paris and tokyo", [("paris", "Paris"), ("tokyo", "Tokyo")]),
        ("FLOODS HIT BRAZIL AND PERU", [("BRAZIL", "Brazil"), ("PERU", "Peru")]),
    ],
)
def test_names(simple, text, expected):
    assert names(simple, text) == expected


@pytest.mark.parametrize(
    ("text", "unlinked"),
    [
        ("The plan aims to end the war.", {"plan", "aims", "end"}),
        ("She scored the winning goal, and the dollar rose.", {"scored", "winning", "goal", "rose"}),
        ("It costs 1999 dollars.", {"1999"}),
    ],
)
def test_words_that_only_look_like_titles_get_no_link(simple, text, unlinked):
    assert not unlinked & {link.text for link in simple.link(text)}


def test_surnames_stand_for_the_famous(simple):
    linked = dict(names(simple, "Bush met Blair in Washington to discuss the war in Iraq."))
    assert [linked[name] for name in ("Bush", "Blair", "Iraq")] == ["George W. Bush", "Tony Blair", "Iraq"]


def test_each_mention_has_its_own_sense(simple):
    text = "Mercury is closest to the Sun, while mercury in old thermometers is poisonous."
    senses = [title for written, title in found(simple, text) if written.lower() == "mercury"]
    assert senses == ["Mercury (planet)", "Mercury (element)"]


@pytest.mark.parametrize("links_only", [True, False])
def test_the_other_mentions_choose_the_sense(build_wiki, links_only):
    wiki = build_wiki(TINY, links_only=links_only)
    assert ("Jaguar", "Jaguar Cars") in found(wiki, "My Jaguar has an engine, like any car.")
    assert ("jaguar", "Jaguar") in found(wiki, "A jaguar is a cat, like the tiger.")


def test_a_link_has_its_other_candidates_if_asked(tiny):
    link = tiny.link("My Jaguar has an engine, like any car.", candidates=True)[0]
    assert [candidate.title for candidate in link.candidates] == ["Jaguar"]
    assert link.candidates[0].confidence < link.confidence <= 1 - link.candidates[0].confidence


def test_places_count_characters_however_they_are_written(tiny):
    text = unicodedata.normalize("NFD", "😀 \ud800 Ünï\r\na café")
    link = tiny.link(text)[-1]
    assert (text[link.start : link.end], link.title) == (text[-5:], "Café")


def test_a_long_text_loses_no_link(tiny):
    sentence = "A tiger drinks milk in a café. "
    repeats = 3 * links.PIECE // len(sentence)
    starts = [link.start for link in tiny.link(sentence)]
    assert len(starts) == 3
    assert [link.start for link in tiny.link(sentence * repeats)] == [
        start + len(sentence) * repeat for repeat in range(repeats) for start in starts
    ]


def test_a_text_past_the_limit_is_refused(tiny, monkeypatch):
    monkeypatch.setattr(limits, "LINKED_CHARACTERS", 10)
    with pytest.raises(TooLarge):
        tiny.link("a cat and a dog")


WORDS = [
    "cat",
    "Cat",
    "CAT",
    "tiger",
    "Jaguar",
    "Cars",
    "jaguar",
    "The",
    "the",
    "of",
    "Mr",
    "Inc",
    "U",
    "S",
    "s",
    "van",
    "café",
    "東京",
    "1999",
    "C++",
    "é",
    "Ann",
    "Lee",
    "a",
]
GAPS = [" "] * 6 + [". ", ", ", ".", "-", "'", "\n", "\n\n", ' "', "", "@", "://", "\0", "😀"]
texts = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=15).map(
    "".join
)


@settings(max_examples=150)
@given(st.lists(texts | st.text(max_size=5), max_size=4))
def test_links_lie_in_order_and_do_not_depend_on_the_batch(tiny, batch):
    together = tiny.link(batch)
    assert together == [tiny.link(text) for text in batch]
    for text, own in zip(batch, together, strict=True):
        assert all(
            link.text == text[link.start : link.end] != "" and 0 < link.confidence <= 1 for link in own
        )
        assert all(link.end <= following.start for link, following in pairwise(own))


def test_a_script_without_spaces_is_linked_by_its_words(build_wiki):
    pages = {"東京": "[[東京大学]]と[[猫]]", "東京大学": "[[東京]]の[[猫]]", "猫": "[[東京]]の[[東京大学]]"}
    wiki = build_wiki(pages, language="ja")
    assert [title for _, title in names(wiki, "東京大学の猫は東京にいる。")] == ["東京大学", "猫", "東京"]


def test_the_starting_weights_name_the_features_in_order(tiny):
    features = list(links.read_candidates(tiny.index, ["a cat"]).features())
    assert [list(each) for each in json.loads(training.STARTING_WEIGHTS.read_bytes()).values()] == [
        features
    ] * 3


def test_the_fit_finds_the_weights_that_made_the_choices():
    random, weights = np.random.default_rng(0), np.array([1.5, -1.0, 0.0])
    rows = random.normal(size=(5000, 3, 3)).astype(np.float32)
    utilities = np.c_[rows @ weights, np.zeros(len(rows))] + random.gumbel(size=(len(rows), 4))
    chosen = (utilities.argmax(axis=1)[:, None] == np.arange(3)).ravel()
    groups = np.repeat(np.arange(len(rows)), 3)
    fitted = training.fit_logit(rows.reshape(-1, 3), groups, chosen, np.zeros(3), 1, may_abstain=True)
    assert fitted == pytest.approx(weights, abs=0.08)


def test_support_is_that_of_plain_python():
    random = np.random.default_rng(0)
    graph = Ragged.of_pairs(*random.integers(20, size=(2, 80)), size=20)
    offsets = np.r_[0, random.integers(3, size=40).cumsum()]
    terms, votes = random.integers(20, size=offsets[-1], dtype=np.int32), random.random(offsets[-1]) + 0.1
    text, phrase, owner = (
        np.arange(40) // 25,
        random.integers(9, size=40),
        np.repeat(range(40), np.diff(offsets)),
    )

    def vote(own, other):
        a, b = owner[own], owner[other]
        ways = (terms[other] in graph.at(terms[own])) + (terms[own] in graph.at(terms[other]))
        counts = text[a] == text[b] and phrase[a] != phrase[b] and abs(a - b) <= context.NEIGHBOURS
        return counts * votes[other] * [0, 2, 3][ways] / (2 + abs(a - b) / 4)

    expected = np.array([[vote(own, other) for other in range(len(terms))] for own in range(len(terms))])
    total, most = context._support(graph, terms, votes, offsets, text, phrase)
    assert (total, most) == (pytest.approx(expected.sum(axis=1)), pytest.approx(expected.max(axis=1)))


@pytest.mark.parametrize("links_only", [True, False])
def test_a_wiki_with_no_phrase_still_finds_names(build_wiki, links_only):
    wiki = build_wiki({"1984": "It came after [[1983]], and it was a long year."}, links_only=links_only)
    assert found(wiki, "in 1984 we met Zed Quux") == [("Zed Quux", None)]


def test_a_large_wiki_does_without_its_rarest_names(build_wiki, monkeypatch):
    pages = {"Cat": "[[Dog|hound]] [[Dog|mutt]]", "Mouse": "[[Dog|hound]]", "Dog": "[[Cat]]"}
    text = "a hound, a mutt and a mouse"
    assert [written for written, _ in found(build_wiki(pages), text)] == ["hound", "mutt", "mouse"]
    monkeypatch.setattr(aliases, "MANY_NAMES", 1)
    monkeypatch.setattr(aliases, "SLICE", 2)
    assert [written for written, _ in found(build_wiki(pages), text)] == ["hound", "mouse"]
