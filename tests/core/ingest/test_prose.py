import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest import prose
from relatedness.core.ingest.prose import plain_text, read_prose
from relatedness.core.ingest.site import Site
from relatedness.core.text.alphabet import alphabet
from relatedness.core.text.language import tokens
from relatedness.core.text.tokens import LONGEST_WORD, NAMED, OPENS, PLAIN, split_sentences, split_words

MARKUP = [
    *"[[ ]] [ ] {{ }} {| |} | : :// < > / <ref> </ref> <ref/> '' __ & ; http a B é".split(),  # noqa: SIM905
    " ",
    "\n",
]


def words_of(wikitext):
    return " ".join(split_words(plain_text(Strings.of([wikitext])))[0].texts())


@pytest.mark.parametrize(
    ("wikitext", "words"),
    [
        ("[[cello]]s and [[Barge|boat]]s", "cellos and boats"),
        ("[[Star Trek: Voyager]]", "Star Trek Voyager"),
        ("a[[File:X.png|thumb|a [[cat]] sleeps]]b", "a b"),
        ("a [[Category: Pets|key]] [[de:Katze]] [[Thể loại:Mèo]]", "a"),
        ("a {{box|x={{y|[[z]]}}|}} b", "a b"),
        ("a\n{| class=x\n| {{y}} || z\n|}\nb", "a b"),
        ('a<ref name="x">Grove, {{cite}}</ref> b<ref name=x /> c<references/> d', "a b c d"),
        ("<gallery>\nX.png|cat\n</gallery>a<br>b <span style='x'>c</span>", "a b c"),
        ("see [https://x.example/a the site] or https://x.example/b?c=d now", "see or now"),
        ("'''B'''old l'été __NOTOC__ caf&eacute;&nbsp;au", "Bold l été café au"),
        ("== History ==\n* one", "History one"),
        ("1 < 2 and 3 > 2", "1 2 and 3 2"),
        ("a {{never closed [[b", "a never closed b"),
        ("{{a [[b}} c", "c"),
        ("a ]] }} </ref> b", "a b"),
    ],
)
def test_only_what_a_reader_sees_is_kept(wikitext, words):
    assert words_of(wikitext) == words


def test_markup_does_not_reach_into_the_next_page():
    assert plain_text(Strings.of(["a {{b", "c}} d"])).text(1).split() == ["c", "d"]


@pytest.mark.parametrize("piece", ["{{", "[[", "<ref>", "<a ", "[http://", "}}", "[[a:"])
def test_a_page_of_unclosed_markup_is_read(piece):
    assert words_of(piece * 200_000 + " end").endswith("end")


@given(st.lists(st.sampled_from(MARKUP), max_size=30).map("".join))
def test_stripping_stays_within_its_arrays(wikitext):
    # As plain Python, every index is checked.
    text = Strings.of([wikitext]).data
    compiled, plain = np.zeros_like(text), np.zeros_like(text)
    length = prose._strip(text, compiled)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_markup_at", "_has_prefix", "_tag_at"):
            patch.setattr(prose, name, getattr(prose, name).py_func)
        assert prose._strip.py_func(text, plain) == length
    assert np.array_equal(compiled[:length], plain[:length])


@given(
    st.lists(st.text(st.characters(max_codepoint=0xFFFF, codec="utf-8") | st.sampled_from("a é\u0301東ก่")))
)
def test_words_are_split_as_queries_are(texts):
    words, offsets = split_words(Strings.of(texts))
    expected = [[t.text for t in tokens(text) if len(t.text.encode()) <= LONGEST_WORD] for text in texts]
    assert [words.between(*bounds).texts() for bounds in pairwise(offsets)] == expected


@given(st.binary())
def test_any_bytes_give_valid_words(data):
    texts = Strings(np.frombuffer(bytearray(data), np.uint8), np.array([0, len(data)]))
    assert "\ufffd" not in "".join(split_words(plain_text(texts))[0].texts())


def test_a_word_has_one_number_in_any_case():
    read = read_prose(Strings.of(["Cat dog", "", "CAT"]), Site("", "en", "", True, {}))
    assert read.forms.texts() == ["Cat", "dog"]
    assert (read.words.tolist(), read.offsets.tolist()) == ([0, 1, 0], [0, 2, 2, 3])


def test_a_word_opens_a_sentence_or_has_a_capital_within_one():
    texts = ["Ask Rose, or Émile. A rose! costs 1.50\n* Pay", "", "Then Αθήνα"]
    stands = read_prose(Strings.of(texts), Site("", "en", "", True, {})).stands
    assert "".join("-.N"[stand] for stand in stands) == ".N-N.-.--..N"


@given(st.lists(st.text("aBéΩ1 .!?,\n", max_size=30), max_size=4))
def test_words_stand_as_in_plain_python(texts):
    expected = [
        OPENS
        if not word.start() or re.search("[.!?] |\n", word[1])
        else NAMED
        if word[2][0].isupper()
        else PLAIN
        for text in texts
        for word in re.finditer(r"(\W*)(\w+)", text)
    ]
    assert split_sentences(Strings.of(texts), alphabet())[2].tolist() == expected
