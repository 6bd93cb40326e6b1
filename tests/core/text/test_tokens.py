import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.vocabulary import written_words
from relatedness.core.storage.index import Index
from relatedness.core.text.alphabet import alphabet
from relatedness.core.text.prose import read_prose
from relatedness.core.text.tokens import NAMED, OPENS, PLAIN, split_words, tokens


def words(text):
    return [token.text for token in tokens(text)]


def test_tokens_keep_their_marks_and_places():
    text = "😀 हिन्दी, cafe\u0301_x 𐌰𐌱 \ud800猫"
    assert words(text) == ["हिन्दी", "cafe\u0301", "x", "𐌰𐌱", "猫"]
    assert all(text[token.start : token.end] == token.text for token in tokens(text))


@pytest.mark.parametrize(
    "spaced", ["会社 と 社会", "𠮷 の 会社", "计算 和 机器", "ภาษา ไทย ง่าย", "iPhone を 3 台"]
)
def test_scripts_without_spaces_are_split_into_words(spaced):
    assert words(spaced.replace(" ", "")) == spaced.split()


@given(st.text("aZé\u0301Ω9𐌰😀 _-'\u200c", max_size=25))
def test_words_equal_the_plain_twins(text):
    assert words(text) == regex.findall(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c]*", text)


@given(st.lists(st.text(st.characters(codec="utf-8") | st.sampled_from("a é\u0301東京会社の𠮷ก่"))))
def test_a_text_has_the_same_words_in_a_dump_as_in_a_query(texts):
    found, offsets = split_words(Strings.of(texts))
    assert [found.between(*bounds).texts() for bounds in pairwise(offsets)] == list(map(words, texts))


@given(st.binary())
def test_any_bytes_give_valid_words(data):
    texts = Strings(np.frombuffer(bytearray(data), np.uint8), np.array([0, len(data)]))
    assert "\ufffd" not in "".join(split_words(texts)[0].texts())


def test_words_are_told_apart_unless_wikirel_1_learnt_the_wiki(build_wiki):
    pages = {f"項目{number}": f"{text}。" * 3 for number, text in enumerate(["会社の利益", "社会の歴史"] * 3)}
    wiki = build_wiki(pages, language="ja", links_only=False)
    assert wiki.score([("会社", "社会"), ("会社", "利益")], "esa").round(1).tolist() == [0, 1]
    migrated = Index(wiki.index.folder, replace(wiki.manifest, knows_scripts=False))
    assert written_words(migrated, ["会社 firm"])[0].texts() == ["会", "社", "firm"]


def test_a_name_without_capitals_is_not_read_as_its_pieces(build_wiki):
    texts = ["石川県の川。太郎君の本。", "自動車会社の利益。"] * 3
    wiki = build_wiki({f"項目{n}": text * 3 for n, text in enumerate(texts)}, language="ja", links_only=False)
    assert [wiki.compare(text, "川").a.read_as for text in ("石川太郎", "自動車会社")] == [None, "words"]


def test_a_word_has_one_number_in_any_case():
    read = read_prose(Strings.of(["Cat dog", "", "CAT"]), alphabet())
    assert read.forms.texts() == ["Cat", "dog"]
    assert (read.words.tolist(), read.offsets.tolist()) == ([0, 1, 0], [0, 2, 2, 3])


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
    assert read_prose(Strings.of(texts), alphabet()).stands.tolist() == expected
