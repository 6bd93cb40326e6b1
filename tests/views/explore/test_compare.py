import html
import re

import pytest

from relatedness.views.explore.verdict import in_words
from tests.wikis import TINY


def address(response, pattern):
    return html.unescape(re.search(pattern, response.text)[1])


def test_the_verdict_and_the_reasons_come_first_and_the_rest_is_folded(ask, prose, wiki):
    score = wiki.score([("cat", "dog")])[0]
    response = ask("/compare/", a="cat", b="dog")
    shown, folded = response.text.split('class="card folds"')
    assert f"{score:.2f} cat and dog are {in_words(score)}." in prose(response)
    assert "Why A pet is an animal that lives with people, such as a dog or a cat. From Pet, by " in prose(
        response
    )
    assert '<mark class="second">dog</mark>' in shown and 'href="https://wiki.example/wiki/Pet"' in shown
    assert "Both are in the category Pets." in prose(response)
    assert 'class="signals"' in folded and " open" not in folded
    assert sum(signal.share for signal in response.context["signals"]) == pytest.approx(score, abs=0.02)


def test_the_words_agree_with_the_rounded_score():
    assert [in_words(score) for score in (0, 0.744, 0.746, 1)] == [
        "hardly related",
        "related",
        "closely related",
        "very closely related",
    ]


def test_one_click_scores_another_sense_and_one_leads_back(ask, client, prose):
    response = ask("/compare/", a="jaguar", b="car")
    assert "jaguar and car are" in prose(response)
    assert "“jaguar” is read as Jaguar Cars. Jaguar Cars makes fast cars" in prose(response)
    assert "Jaguar The jaguar is a big wild cat" in prose(response)
    picked = client.get(address(response, r'href="([^"]+)"><b dir="auto">Jaguar</b>'))
    assert "Only the article Jaguar counts" in prose(picked)
    back = client.get(address(picked, r'href="([^"]+)">Back to'))
    assert back.context["result"] == response.context["result"]


def test_paths_links_and_other_measures_use_the_senses_of_the_headline(ask, client, prose):
    response = ask("/compare/", a="jaguar", b="car")
    paths, links, measures = (
        client.get(address(response, f'hx-get="(/compare/{part}/[^"]+)"'))
        for part in ("paths", "links", "measures")
    )
    assert "From Jaguar Cars to Car: 1 path of 1 link." in prose(paths)
    results = {measure.name: result for measure, result in measures.context["rows"]}
    assert {result.a.title for result in results.values() if result.a} == {"Jaguar Cars"}
    assert results["fwlvsm"].score == links.context["result"].score


def test_two_words_that_lead_to_one_article_are_not_called_the_same(ask, prose, install, build_wiki):
    sizes = {
        "Size": "A [[tiger]] is big, and a [[mouse]] is small.",
        "Big": "#REDIRECT [[Size]]",
        "Small": "#REDIRECT [[Size]]",
    }
    install(build_wiki(TINY | sizes, name="sizes", links_only=False))
    page = prose(ask("/compare/", wiki="sizes", a="big", b="small"))
    assert "big and small are" in page and "the same" not in page and "Both lead to one article, Size" in page


def test_what_only_the_encoder_knows_is_shown_so(ask, prose, install, encoded):
    page = prose(ask("/compare/", wiki=install(encoded).name, a="motorbike", b="car"))
    assert "“motorbike” is not in this wiki, so the language model judged it alone." in page
    assert "This wiki is small" in page and "load Simple English Wikipedia" in page


def test_a_redirect_is_announced(ask, prose):
    assert "“Automobile” redirects to Car." in prose(ask("/compare/", a="Automobile", b="road"))


def test_a_typo_gets_suggestions_and_no_score(ask, prose):
    page = prose(ask("/compare/", a="chesee", b="milk"))
    assert "No score" in page and "“chesee” is not in this wiki." in page
    assert "Did you mean, for “chesee”, Cheese" in page
    assert "This wiki is small" in page and "load Simple English Wikipedia" in page


def test_a_plain_word_has_measures_but_no_paths(ask, prose):
    page = prose(ask("/compare/", a="food", b="milk"))
    assert "“food” is read as a plain word" in page
    assert "Other measures" in page and "Shortest paths" not in page


def test_every_measure_has_its_score_or_a_reason(ask, prose, wiki):
    response = ask("/compare/measures/", a="tiger", b="jungle")
    assert {measure.name for measure, _ in response.context["rows"]} == {"hybrid", *wiki.measures} - {
        "ensemble"
    }
    assert f"FWLVSM (in) {wiki.score([('tiger', 'jungle')], 'fwlvsm-in')[0]:.2f}" in prose(response)
    assert "ASPL no score “Jungle” has no article" in prose(response)


@pytest.mark.parametrize(
    ("direction", "titles"),
    [("out", {"Animal", "Cheese"}), ("in", {"Cat"}), ("mixed", {"Animal", "Cat", "Cheese"})],
)
def test_shared_links(ask, direction, titles):
    shared = ask("/compare/links/", a="Mouse", b="Milk", direction=direction).context["shared"]
    assert {term.title for term in shared.terms} == titles


def test_all_shortest_paths_are_drawn_both_ways(ask, prose):
    response = ask("/compare/paths/", a="Cat", b="Dog")
    assert "From Cat to Dog: 2 paths of 2 links. Cat Animal Pet Dog" in prose(response)
    assert "From Dog to Cat: 1 path of 1 link." in prose(response)
    assert response.text.count("<path ") == 5
    assert "Dog → Cat Dogs bark, and chase cats." in prose(response)


def test_many_paths_are_counted_and_drawn_on_request(ask, prose, install, build_wiki):
    middles = [f"Step {number}" for number in range(30)]
    pages = {"From": " ".join(f"[[{title}]]" for title in middles), "To": "End."}
    install(build_wiki(pages | dict.fromkeys(middles, "[[To]]"), name="wide"))
    question = {"wiki": "wide", "a": "From", "b": "To"}
    assert "30 paths of 2 links, with 12 drawn" in prose(ask("/compare/paths/", **question))
    assert ask("/compare/paths/", all=1, **question).text.count("<path ") == 60


def test_a_wanted_term_is_a_red_link_where_no_path_starts(ask, prose):
    response = ask("/compare/paths/", a="Tiger", b="Jungle")
    assert 'class="wanted">Jungle</a>' in response.text
    assert "no path, because Jungle has no article" in prose(response)


def test_markup_stays_text(ask):
    assert "<img src=x" not in ask("/compare/", a='"><img src=x>', b="שלום 🐈").text


def test_bad_questions_are_refused(ask):
    ask("/compare/", 413, a="x" * 501, b="cat")
    ask("/compare/links/", 404, a="cat", b="dog", direction="up")
    ask("/compare/paths/", 404, a="", b="dog")


def test_a_typo_gets_a_suggestion_beside_its_score_and_a_real_word_gets_none(ask, prose, install, encoded):
    name = install(encoded).name
    assert "Did you mean, for “chesee”, Cheese" in prose(ask("/compare/", wiki=name, a="chesee", b="milk"))
    assert "Did you mean" not in prose(ask("/compare/", wiki=name, a="silk", b="toad"))
