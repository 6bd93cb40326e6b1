"""Whatever is saved reads back, and whatever else comes is refused in words."""

import csv
import io
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relatedness.core import limits
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.evaluation.files.options import Options
from relatedness.core.evaluation.reader import read_pairs

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
words = st.sampled_from(
    ["cat", "null", "café", "New York", "Paris, France", 'a "b" c', "=1+1", "猫", "AC/DC", "x;y"]
)
pairs = st.lists(
    st.tuples(words, words, st.integers(-999, 999).map(lambda n: n / 100)), min_size=1, max_size=12
)
fragments = st.sampled_from(
    [*',;\t :|"\n\n\n#\0', "a", "word1", "word2", "score", "1", "2,5", "1e999", "-n", "é"]
)
noise = st.lists(fragments, max_size=40).map(lambda parts: "".join(parts).encode()) | st.binary(max_size=40)


@seeded
@given(
    pairs,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.permutations(range(3)),
    st.data(),
)
def test_a_saved_table_reads_back(pairs, separator, line_end, order, data):
    mark, quoting = (
        data.draw(st.sampled_from(".,")),
        data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    rows = [("word1", "word2", "score"), *((a, b, str(score).replace(".", mark)) for a, b, score in pairs)]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([row[position] for position in order] for row in rows)
    read = read_pairs(text.getvalue().encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))))
    assert (list(read.rows()), read.rejected) == (pairs, [])


@seeded
@given(noise, st.none() | noise)
def test_noise_is_read_or_refused(data, gold):
    with suppress(Refusal):
        read = read_pairs(data, gold=gold)
        assert len(read) > 0 and np.isfinite(read.human).all() and all(read.a + read.b)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: b"a" * (limits.DATASET_BYTES + 1), "50 MB"),
        (lambda: b"a,b,1\n" * (limits.DATASET_ROWS + 2), "rows"),
        (lambda: b"a,b" + b",1" * limits.DATASET_COLUMNS, "columns"),
        (lambda: b"a" * (limits.DATASET_LINE_CHARACTERS + 1), "characters in one line"),
        (lambda: b"a,b,1\n" * 5000 + b"a,b" + b",1" * 1500, "cells"),
    ],
)
def test_limits(data, cause):
    with pytest.raises(TooLarge, match=cause):
        read_pairs(data())


def test_a_small_workbook_of_millions_of_cells_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CZ900000"] = 1
    book.save(saved := io.BytesIO())
    with pytest.raises(TooLarge, match="does not unpack within the limit"):
        read_pairs(saved.getvalue())
    with pytest.raises(Refusal, match="no readable workbook"):
        read_pairs(saved.getvalue()[:500])


@pytest.mark.parametrize("encoding", ["punycode", "hex", "nonsense", "ascii"])
def test_a_wrong_encoding_is_refused(encoding):
    with pytest.raises(Refusal, match=encoding):
        read_pairs("café,tea,1".encode(), Options(encoding=encoding))
