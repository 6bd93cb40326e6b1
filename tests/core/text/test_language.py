import pytest

from relatedness.core.text.language import lemma, stop_words


@pytest.mark.parametrize("word", ["", "1990s", "\0", "😀", "\ud800", "s" * 1000])
def test_what_is_no_plain_word_is_its_own_lemma(word):
    assert lemma(word, "en") == word


def test_without_guessing_only_the_dictionary_counts():
    assert [lemma(word, "en", guess=False) for word in ("Mice", "blorptions")] == ["mouse", "blorptions"]
    assert lemma("blorptions", "en") == "blorption"


@pytest.mark.parametrize(("code", "word"), [("simple", "the"), ("en-GB", "the"), ("nb", "og"), ("el", "και")])
def test_wiki_codes_find_their_stop_words(code, word):
    assert word in stop_words(code)


@pytest.mark.parametrize("code", ["", "fur", "../en"])
def test_an_unknown_language_has_no_lemmas_or_stop_words(code):
    assert (lemma("Cats", code), stop_words(code)) == ("cats", frozenset())
