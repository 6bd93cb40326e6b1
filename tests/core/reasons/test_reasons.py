import re
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.reasons import in_common
from tests.wikis import TINY


def of_kind(wiki, a, b, kind):
    return [reason for reason in wiki.compare(a, b).reasons if reason.kind == kind]


def marked(reason):
    return [reason.quote[start:end].lower() for start, end in reason.marks]


def test_a_sentence_with_both_comes_first_and_is_credited(tiny):
    best = tiny.compare("dog", "bark").reasons[0]
    assert (best.kind, best.quote, best.article) == ("sentence", "Dogs bark, and chase cats.", "Dog")
    assert best.url == "https://wiki.example/wiki/Dog" and marked(best) == ["dogs", "bark"]


def test_every_reason_is_true(tiny):
    titles = [title for title, text in TINY.items() if ":" not in title and text[0].isalpha()]
    kinds = set()
    for a, b in combinations(titles, 2):
        described = [tiny.describe(f"[[{title}]]") for title in (a, b)]
        reasons = tiny.compare(f"[[{a}]]", f"[[{b}]]").reasons
        assert reasons
        for reason in reasons:
            kinds.add(reason.kind)
            if reason.quote:
                assert reason.quote in tiny.index.texts.text(tiny.senses(f"[[{reason.article}]]")[0].id)
            if link := re.fullmatch(r"The article (.+) links to (.+)\.", reason.text):
                assert link[2] in [term.title for term in tiny.describe(f"[[{link[1]}]]").links_out.terms]
            for each in described:
                linked = [term.title for term in each.links_in.terms + each.links_out.terms]
                assert set(reason.names) <= set(
                    {"category": each.categories, "articles": linked}.get(reason.kind, reason.names)
                )
    assert kinds >= {"sentence", "link", "category", "articles", "none"}


def test_a_plain_word_is_quoted_too(tiny):
    assert marked(tiny.compare("food", "bread").reasons[0]) == ["food", "bread"]


def test_a_word_that_stands_apart_in_the_others_article_is_named(build_wiki):
    wiki = build_wiki(TINY | {"Hermit": "A hermit lives alone.\n\nSome eat cheese."}, links_only=False)
    assert wiki.compare("hermit", "cheese").reasons[0].text == "The article Hermit uses the word “cheese”."


def test_one_mention_never_stands_for_both(tiny):
    for reason in of_kind(tiny, "big cat", "cat", "sentence"):
        (start, end), (other_start, other_end) = reason.marks
        assert end <= other_start or other_end <= start
    assert not of_kind(tiny, "hermit lives", "hermit", "sentence")


def test_a_pinned_article_is_not_quoted_through_its_namesake(tiny):
    assert of_kind(tiny, "jaguar", "car", "sentence")
    assert not of_kind(tiny, "[[Jaguar]]", "car", "sentence")


def test_where_the_wiki_has_nothing_it_says_so(tiny):
    for other in ("cheese", "zzzz", "?!", "[[Nowhere]]"):
        assert [reason.kind for reason in tiny.compare("hermit", other).reasons] == ["none"]


def test_a_score_that_the_wiki_cannot_account_for_is_put_down_to_the_encoder(encoded):
    none, encoder = encoded.compare("motorbike", "car").reasons
    assert (none.kind, encoder.kind) == ("none", "encoder")


def test_two_names_of_one_article_are_told(tiny):
    assert tiny.compare("automobile", "car").reasons[0].text == "Both lead to one article, Car."


def test_a_wiki_with_no_text_gives_links_and_categories(build_wiki):
    reasons = build_wiki(TINY).compare("tiger", "cat").reasons
    assert [reason.text for reason in reasons[:2]] == [
        "The articles Tiger and Cat link to each other.",
        "Both are in the category Felines.",
    ]
    assert not any(reason.quote for reason in reasons)


def test_years_dates_and_hubs_are_no_reason(build_wiki):
    both = "[[1999]] [[March 5]] [[World]] [[Steppe]] [[Category:1991 establishments]] [[Category:Plains]]"
    pages = {f"Filler {letter}": "[[World]]" for letter in "abcdefghijklmnopqrstuvwxyz"}
    pages |= dict.fromkeys(["1999", "March 5", "World", "Steppe"], "[[East]] [[West]]")
    wiki = build_wiki(pages | {"East": both, "West": both})
    assert [name for reason in wiki.compare("East", "West").reasons for name in reason.names] == [
        "Plains",
        "Steppe",
    ]
    assert wiki.shared_links("East", "West").terms[0].title == "Steppe"


def test_each_step_of_a_path_has_its_sentence(tiny):
    route = tiny.paths("Mouse", "Road").forward
    assert route.paths == [["Mouse", "Cheese", "Bread", "Café", "Road"]]
    for (_, target), sentence in zip(pairwise(route.paths[0]), route.sentences[0], strict=True):
        assert target.lower() in sentence
    assert tiny.paths("Road", "Car").forward.sentences == [
        ["People drive automobiles on a road, past a café."]
    ]


def test_each_sense_has_its_definition(tiny):
    assert [sense.definition[:22] for sense in tiny.senses("jaguar")] == [
        "The jaguar is a big wi",
        "Jaguar Cars makes fast",
    ]
    assert tiny.senses("jungle")[0].definition is None


@given(st.lists(st.sampled_from([*"[]()+#\\*.İß猫 ", "cat", "milk", "[[Cat]]"]), max_size=4).map("".join))
def test_any_text_gets_a_reason(tiny, text):
    assert tiny.compare(text, "milk").reasons and tiny.compare("[[Dog]]", text).reasons


@pytest.mark.parametrize(
    ("a", "b", "absent"), [("Ukraine", "Russia", "Agassi"), ("[[Turkey]]", "chicken", "(bird)")]
)
def test_what_only_touches_both_is_no_reason(simple, a, b, absent):
    assert absent not in str(simple.compare(a, b).reasons)


def test_most_close_pairs_get_a_quotation(simple, shared):
    rows = [line.split("\t") for line in (shared / "benchmarks/men-dev.tsv").read_text().splitlines()]
    close = [row[:2] for row in rows if len(row) == 3 and row[2][0].isdigit() and float(row[2]) >= 40]
    assert len(close) > 250
    assert sum(bool(of_kind(simple, a, b, "sentence")) for a, b in close) >= 0.8 * len(close)


def test_what_two_hubs_link_to_is_found_beyond_the_links_that_are_read(build_wiki, monkeypatch):
    monkeypatch.setattr(in_common, "LINKS_READ", 2)
    pages = {f"Filler {letter}": "[[East]] [[West]]" for letter in "abcdefgh"}
    wiki = build_wiki(pages | {"East": "[[Steppe]]", "West": "[[Steppe]]", "Steppe": "Grass."})
    assert of_kind(wiki, "East", "West", "articles")[0].names == ["Steppe"]
