import pytest

from relatedness.views.explore.verdict import in_words

A, B = "The cat <b>drinks</b> milk.\r\nCats like milk.", "A dog eats cheese and milk."


def test_every_text_measure_has_the_score_that_python_gives(ask, wiki):
    scores = {
        measure.name: result.score for measure, result in ask("/texts/measures/", a=A, b=B).context["rows"]
    }
    others = {name: wiki.compare_texts(A, B, name) for name in wiki.text_measures if name != "ensemble"}
    assert scores == pytest.approx(others | {"hybrid": None})


def test_the_headline_is_the_score_in_words_with_its_signals(ask, prose, wiki):
    response, score = ask("/texts/", a=A, b=B), wiki.compare_texts(A, B)
    assert f"{score:.2f} The texts are {in_words(score)}." in prose(response)
    signals = ask("/texts/terms/", a=A, b=B).context["signals"]
    assert sum(signal.share for signal in signals) == pytest.approx(score, abs=0.01)


@pytest.mark.parametrize("measure", ["", "wlm"])
def test_terms_pair_up_by_the_default_measure_or_another(ask, wiki, traces, measure):
    response = ask("/texts/terms/", a=A, b=B, measure=measure)
    pairs = {(a.name, b.name): (a.term, b.term, score) for a, b, score in response.context["pairs"]}
    assert list(pairs)[:2] == [("Milk", "Milk"), ("Cat", "Dog")]
    for a, b, score in pairs.values():
        assert score == pytest.approx(wiki.score([(a, b)], measure or None)[0])
    cells, dots = traces(response)
    assert set(cells["x"]) == {"Dog", "eats", "Cheese", "Milk"}
    assert list(zip(dots["y"], dots["x"], strict=True)) == list(pairs)


def test_the_links_are_marked_and_markup_stays_text(ask, wiki):
    response = ask("/texts/terms/", a=A, b=B)
    pieces = response.context["marked"][0]
    assert "".join(text for text, _ in pieces) == A.replace("\r", "")
    assert [link for _, link in pieces if link] == wiki.link(A.replace("\r", "")) != []
    assert "<b>drinks" not in response.text + ask("/texts/", a=A, b=B).text


def test_a_text_with_no_terms_gets_a_reason(ask, prose):
    assert "No score for these texts" in prose(ask("/texts/", a="zzz", b=B))
    assert not ask("/texts/terms/", a="zzz", b=B).context["pairs"]
    assert "holds nothing that this measure knows" in prose(ask("/texts/measures/", a="zzz", b=B))


def test_another_wiki_that_lacks_the_measure_uses_its_own(client, wiki):
    response = client.post("/texts/?wiki=tiny", {"a": A, "b": B, "measure": "hybrid", "switch": "1"})
    assert response.context["verdict"]


def test_bad_input_is_refused(ask):
    ask("/texts/", 400, a=A, b="")
    ask("/texts/", 400, a=A, b=B, measure="guess")
    ask("/texts/", 413, a="cat " * 25_001, b=B)
