import pytest

from relatedness.views.explore.verdict import in_words


def test_the_headline_is_the_score_in_words_with_its_signals(ask, prose, wiki):
    score = wiki.score([("cat", "dog")])[0]
    response = ask("/compare/", a="cat", b="dog")
    assert f"{score:.2f} Cat and Dog are {in_words(score)}." in prose(response)
    assert sum(signal.share for signal in response.context["signals"]) == pytest.approx(score, abs=0.02)


def test_the_words_agree_with_the_rounded_score():
    assert [in_words(score) for score in (0, 0.744, 0.746, 1)] == [
        "hardly related",
        "related",
        "closely related",
        "very closely related",
    ]


def test_one_click_changes_a_sense(ask):
    first = ask("/compare/", a="jaguar", b="car").context["first"]
    assert first.name == "Jaguar Cars"
    [(_, a, b)] = first.alternatives
    changed = ask("/compare/", a=a, b=b).context["first"]
    assert changed.name == "Jaguar"
    assert [term.title for term, *_ in changed.alternatives] == ["Jaguar Cars"]


def test_a_redirect_is_announced(ask, prose):
    assert "“Automobile” redirects to Car." in prose(ask("/compare/", a="Automobile", b="road"))


def test_a_typo_gets_suggestions_and_no_score(ask, prose):
    page = prose(ask("/compare/", a="chesee", b="milk"))
    assert "No score" in page and "“chesee” is not in this wiki. Did you mean Cheese" in page


def test_a_plain_word_has_measures_but_no_paths(ask, prose):
    page = prose(ask("/compare/", a="food", b="milk"))
    assert "“food” is taken as a plain word" in page
    assert "Every measure" in page and "Shortest paths" not in page


def test_every_measure_has_its_score_or_a_reason(ask, prose, wiki):
    response = ask("/compare/measures/", a="tiger", b="jungle")
    assert [measure.name for measure, _ in response.context["rows"]] == ["hybrid", *wiki.measures]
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
