import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.options import Options
from relatedness.core.evaluation.files.streams import pair_batches
from relatedness.core.evaluation.files.term_lists import read_terms
from tests.core.evaluation.test_reader_properties import noise, seeded


class Pipe:
    def __init__(self, chunks):
        self.chunks = list(chunks)

    def read1(self, size):
        return self.chunks.pop(0) if self.chunks else b""

    def read(self, size):
        return b"".join(iter(lambda: self.read1(size), b""))

    def seekable(self):
        return False


def answers(stream):
    """Each row's pair, or its line if it is rejected."""
    return [
        rejected[at].line if at in rejected else pair
        for pairs, rejected in pair_batches(stream, Options())
        for at, pair in enumerate(pairs.queries())
    ]


def test_a_stream_gives_pairs_before_it_ends():
    pipe = Pipe([b"# note\n", b"id,word1,word2\r\n1,cat,dog\r\n2,caf\xc3", b"\xa9,1984"])
    batches = pair_batches(pipe, Options())
    assert (next(batches)[0].queries(), len(pipe.chunks)) == ([("cat", "dog")], 1)
    assert [pairs.queries() for pairs, _ in batches] == [[("café", "1984")]]


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#hashtag,dog\ncat,dog\n# a note\n%,sign\n", [("#hashtag", "dog"), ("cat", "dog"), ("%", "sign")]),
        (
            'cat,dog\nWashington, D.C.,city\n"Paris, Texas",city',
            [("cat", "dog"), 2, ("Paris, Texas", "city")],
        ),
        ("word1,word2,score\ncat,dog,7\nsun,moon,\nTotal,,7\n", [("cat", "dog"), ("sun", "moon"), 4]),
        ("cat,dog\nsun\n" + "x" * 501 + ",y\nTotal,2", [("cat", "dog"), 2, 3, 4]),
        ("cat,dog\n---,---\n+,-", [("cat", "dog"), ("+", "-")]),
        ("sep=;\na, b;c\n'-ing;ed", [("a, b", "c"), ("-ing", "ed")]),
        ("berry-n seed-n 37\nrun-v walk-v 30", [("berry", "seed"), ("run", "walk")]),
        ("srcTitle,dstTitle\nCat,Dog", [("[[Cat]]", "[[Dog]]")]),
        (
            'PairID,Text,Score\nE-1,"A cat.\nA dog.",1\nE-2,"Sun\nMoon",0',
            [("A cat.", "A dog."), ("Sun", "Moon")],
        ),
    ],
)
def test_every_row_gets_an_answer_or_a_rejection(text, expected, by_line):
    data = text.encode()
    assert answers(Pipe(data.splitlines(keepends=True)) if by_line else io.BytesIO(data)) == expected


def test_a_first_row_with_a_comma_in_a_term_is_not_guessed_at():
    with pytest.raises(Refusal, match="needs quotes"):
        answers(io.BytesIO(b"Washington, D.C.,city\n"))
    assert answers(io.BytesIO(b"Washington, D.C.,city\ncat,dog")) == [1, ("cat", "dog")]


def test_a_header_is_waited_for():
    (pairs, _), *rest = pair_batches(Pipe([b"\n", b"left,right\n", b"cat,dog\n"]), Options(header=True))
    assert (pairs.queries(), rest) == ([("cat", "dog")], [])


def test_a_file_is_read_in_its_own_encoding():
    assert answers(io.BytesIO("café\tthé\n".encode("utf-16"))) == [("café", "thé")]


@seeded
@given(st.lists(noise, max_size=3))
def test_noise_is_read_or_refused(chunks):
    with suppress(Refusal):
        assert all(isinstance(answer, int) or all(answer) for answer in answers(Pipe(chunks)))
        assert all(read_terms(b"".join(chunks).decode(errors="replace"), str.isupper))


@pytest.mark.parametrize(
    "text",
    [
        "cat, dog, Washington, D.C., 1. FC Köln",
        "cat, dog,\nWashington, D.C., 1. FC Köln\n",
        "1. cat\n2) dog\n3. Washington, D.C.\n4. 1. FC Köln",
        "- cat\r\n• dog\r\n\r\n* Washington, D.C.\r\n1. FC Köln",
        'cat;dog\t"Washington, D.C."; 1. FC Köln',
        "['cat', 'dog', \"Washington, D.C.\", '1. FC Köln']",
    ],
)
def test_a_list_of_terms_as_people_paste_it(text):
    known = {"Washington, D.C.", "1. FC Köln", "cat"}
    assert read_terms(text, known.__contains__) == ["cat", "dog", "Washington, D.C.", "1. FC Köln"]


def test_a_name_with_a_comma_stays_whole_in_a_column_or_in_brackets():
    assert read_terms("Paris, Texas\ncat, dog", lambda text: False) == ["Paris, Texas", "cat", "dog"]
    assert read_terms("[[Paris, Texas]], -ing", lambda text: False) == ["[[Paris, Texas]]", "-ing"]
