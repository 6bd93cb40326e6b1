import struct

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from relatedness.core.arrays.strings import Strings
from relatedness.record import binary

integers = st.integers(-(2**31), 2**31 - 1)


def fields(values):
    return b"".join(struct.pack(">i", len(value)) + value for value in values)


def array(elements, type_id):
    shape = struct.pack(">ii", len(elements), 1) if elements else b""
    return struct.pack(">iii", bool(elements), 0, type_id) + shape + fields(elements)


@given(
    st.lists(st.tuples(integers, st.lists(integers, max_size=4), st.lists(st.text(), max_size=3)), max_size=5)
)
def test_rows_equal_a_plain_encoding(rows):
    numbers, lists, texts = ([row[column] for row in rows] for column in range(3))
    columns = [
        binary.numbers(np.array(numbers, np.int32), binary.BIGINT),
        binary.arrays(np.array([n for row in lists for n in row]), list(map(len, lists)), binary.INTEGER),
        binary.arrays(
            Strings.of([text for row in texts for text in row]), list(map(len, texts)), binary.TEXT
        ),
    ]
    plain = [
        [
            struct.pack(">q", number),
            array([struct.pack(">i", n) for n in ids], 23),
            array([name.encode() for name in names], 25),
        ]
        for number, ids, names in rows
    ]
    assert binary.rows(columns).tobytes() == b"".join(b"\0\3" + fields(row) for row in plain)
