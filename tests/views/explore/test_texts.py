import pytest

from relatedness.views.explore.verdict import in_words

A, B = "The cat <b>drinks</b> milk.\r\nCats like milk.", "A dog eats cheese and milk."


def test_every_text_measure_has_the_score_that_python_gives(ask, wiki):
    rows = ask("/texts/", a=A, b=B).context["rows"]
    assert {measure.name: result.score for measure, result in rows} == pytest.approx(
        {name: wiki.compare_texts(A, B, name) for name in wiki.text_measures} | {"hybrid": None}
    )


def test_the_headline_is_the_score_in_words_with_its_signals(ask, prose, wiki):
    response, score = ask("/texts/", a=A, b=B), wiki.compare_texts(A, B)
    assert f"{score:.2f} The texts are {in_words(score)}." in prose(response)
    assert sum(signal.share for signal in response.context["signals"]) == pytest.approx(score, abs=0.01)


def test_matching_takes_another_word_measure(ask, wiki):
    scores = {
        each.name: result.score for each, result in ask("/texts/", a=A, b=B, measure="wlm").context["rows"]
    }
    assert (
        scores["matching:wlm"]
        == wiki.compare_texts(A, B, "matching:wlm")
        != wiki.compare_texts(A, B, "matching")
    )


def test_the_ridge_fit_says_when_the_wiki_is_too_small_for_it(ask, prose):
    assert "WS-353" in prose(ask("/texts/", 400, a=A, b=B, measure="ridge"))


def test_terms_are_marked_and_markup_stays_text(ask):
    response = ask("/texts/", a=A, b=B)
    pieces, count = response.context["marked"][0]
    assert "".join(text for text, _ in pieces) == A.replace("\r", "")
    assert [text for text, term in pieces if term] == ["cat", "milk", "Cats", "milk"] and count == 2
    assert "<b>drinks" not in response.text


def test_the_heat_map_marks_the_matched_pairs(ask, traces):
    cells, dots = traces(ask("/texts/", a=A, b=B))
    assert set(cells["x"]) == {"Dog", "Cheese", "Milk"}
    assert list(zip(dots["y"], dots["x"], strict=True)) == [("Milk", "Milk"), ("Cat", "Dog")]


def test_a_text_with_no_terms_gets_a_reason(ask, prose):
    assert "holds nothing that this measure knows" in prose(ask("/texts/", a="zzz", b=B))


def test_bad_input_is_refused(ask):
    ask("/texts/", 400, a=A, b="")
    ask("/texts/", 400, a=A, b=B, measure="guess")
    ask("/texts/", 413, a="cat " * 25_001, b=B)
