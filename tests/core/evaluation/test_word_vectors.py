import bz2
import gzip
import io
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.systems import word_vectors
from relatedness.core.evaluation.systems.word_vectors import read_vectors, score_with_vectors
from tests.core.evaluation.test_reader_properties import seeded

WORDS = ["the", "Cat", "cat", "dog", "ÉTÉ", "New_York", "ENTITY/Big_cat", "1984"]
VECTORS = dict(zip(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype("<f4"), strict=True))


def saved(form, vectors=VECTORS):
    header = f"{len(vectors)} {len(next(iter(vectors.values())))}\n".encode()
    if form.startswith("binary"):
        end = b"\n" * (form == "binary")
        return header + b"".join(f"{word} ".encode() + row.tobytes() + end for word, row in vectors.items())
    end = {"fastText": " \n", "Windows": "\r\n"}.get(form, "\n")
    lines = "".join(" ".join([word, *map(str, row)]) + end for word, row in vectors.items()).encode()
    return {"GloVe": lines.rstrip(), "Windows": b"\xef\xbb\xbf" + lines}.get(form, header + lines)


def cosine(a, b):
    x, y = (np.mean([VECTORS[word] for word in words.split()], axis=0) for words in (a, b))
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)


def scored(pairs, kind=Kind.WORDS):
    dataset = Judgements(*map(list, zip(*pairs, strict=True)), np.zeros(len(pairs)), kind)
    return score_with_vectors(io.BytesIO(saved("text")), [dataset])[0]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("form", ["text", "fastText", "GloVe", "Windows", "binary", "binary without breaks"])
def test_every_form_gives_the_same_vectors(monkeypatch, form, pack):
    monkeypatch.setattr(word_vectors, "_CHUNK_BYTES", 101)
    found = read_vectors(io.BytesIO(pack(saved(form))), {"cat", "été", "1984", "absent"})
    assert {word: row.tolist() for word, row in found.items()} == {
        word: VECTORS[word].tolist() for word in ("Cat", "cat", "ÉTÉ", "1984")
    }


def test_a_word_is_found_as_typed_and_else_in_any_case_or_by_its_words():
    found = scored([("cat", "dog"), ("CAT", "été"), ("new york", "the dog"), ("cat", "the absent")])
    expected = [cosine("cat", "dog"), cosine("Cat", "ÉTÉ"), cosine("New_York", "the dog"), np.nan]
    np.testing.assert_allclose(found.values, expected, rtol=1e-5)
    assert found.read_as == {"term": 2, "words": 1}


def test_a_title_is_never_read_as_its_words_and_a_text_always_is():
    titles = scored([("Big cat", "New York"), ("The dog", "Cat")], Kind.TITLES).values
    np.testing.assert_allclose(titles, [cosine("ENTITY/Big_cat", "New_York"), np.nan], rtol=1e-5)
    texts = scored([("The absent dog.", "A cat!")], Kind.TEXTS).values
    np.testing.assert_allclose(texts, [cosine("the dog", "cat")], rtol=1e-5)


def test_a_word_with_spaces_is_not_its_first_word():
    assert read_vectors(io.BytesIO(b"the 0 1\nat name@x.com 1 1\nat 2 3\n"), {"at"})["at"].tolist() == [2, 3]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not in word2vec"),
        (b"cat,dog,7\n", "not in word2vec"),
        (b"PK\x03\x04 zipped", "unpack a zip"),
        (saved("binary")[:-9], "cut short"),
        (saved("text")[:-30], "cut short"),
        (saved("text").rsplit(b"1984")[0], "says 8 words, and it holds 7"),
        (gzip.compress(saved("text"))[:-20], "does not unpack"),
        (b"the 1 2\ncat 1\n", "entry 2"),
        (b"the 1 2\ncat 1 nan\n", "entry 2"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_vectors(io.BytesIO(data), {"cat"})


def test_memory_does_not_grow_with_the_file():
    packed = gzip.compress((b"filler" + b" 0.25" * 100 + b"\n") * 100_000, 1)
    tracemalloc.start()
    read_vectors(io.BytesIO(packed), {"cat"})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000_000
    with pytest.raises(TooLarge, match="unpacked"):
        read_vectors(io.BytesIO(packed), {"cat"}, most_bytes=5_000_000)


@seeded
@given(
    st.sampled_from(["text", "GloVe", "binary"]),
    st.integers(0, 400),
    st.integers(0, 9),
    st.binary(max_size=5),
)
def test_a_damaged_file_is_read_or_refused(form, at, cut, junk):
    data = saved(form)
    with suppress(Refusal):
        found = read_vectors(io.BytesIO(data[:at] + junk + data[at + cut :]), set(WORDS))
        assert len({row.shape for row in found.values()}) <= 1
