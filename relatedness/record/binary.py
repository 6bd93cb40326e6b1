"""PostgreSQL's binary COPY format, made from whole columns with no Python object for a row.

A column is a `Strings` that holds each row's field, already encoded.
"""

from collections.abc import Sequence

import numpy as np

from relatedness.core.arrays.bytes import copy_bytes
from relatedness.core.arrays.kernels import Array, Bytes, Offsets, kernel
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.strings import Strings

HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
TRAILER = b"\xff\xff"

BOOLEAN, SMALLINT, INTEGER, BIGINT = "?", ">i2", ">i4", ">i8"
TEXT = "text"
TYPE_IDS = {SMALLINT: 21, INTEGER: 23, TEXT: 25}

# Dimensions, whether there are nulls and the element's type; then, for each dimension, its length and base.
ARRAY_HEADER_BYTES = 20
LENGTH_BYTES, FIELD_COUNT_BYTES = 4, 2


def numbers(values: Array, kind: str) -> Strings:
    encoded = values.astype(kind)
    return Strings(encoded.view(np.uint8), np.arange(0, encoded.nbytes + 1, encoded.itemsize))


def arrays(items: Strings | Array, lengths: Array, kind: str) -> Strings:
    """A column of arrays: each row takes the next of the items, as many as its length says."""
    bounds = offsets_of(lengths)
    if isinstance(items, Strings):
        data, offsets = _side_by_side([items], margin=0)
        elements = Strings(data, offsets[bounds])
    else:
        table = np.empty(len(items), element(kind))
        table["length"], table["value"] = np.dtype(kind).itemsize, items
        elements = Strings(table.view(np.uint8), bounds * table.itemsize)
    return Strings(*_with_headers(elements, bounds, TYPE_IDS[kind]))


def element(kind: str) -> np.dtype:
    """How a number stands in an array."""
    return np.dtype([("length", INTEGER), ("value", kind)])


def rows(columns: Sequence[Strings]) -> Bytes:
    data, offsets = _side_by_side(columns, margin=FIELD_COUNT_BYTES)
    data[offsets[:-1]], data[offsets[:-1] + 1] = divmod(len(columns), 256)
    return data


def _side_by_side(columns: Sequence[Strings], margin: int) -> Strings:
    """For each row, some bytes left free, and then each column's field after its length."""
    sizes = np.sum([column.lengths() for column in columns], axis=0)
    offsets = offsets_of(sizes + margin + LENGTH_BYTES * len(columns))
    data, cursors = np.empty(offsets[-1], np.uint8), offsets[:-1] + margin
    for column in columns:
        _append_column(column, data, cursors)
    return Strings(data, offsets)


@kernel
def _put_integer(value: int, data: Bytes, at: int) -> int:
    for byte in range(LENGTH_BYTES):
        data[np.uint64(at + byte)] = value >> (24 - 8 * byte) & 0xFF
    return at + LENGTH_BYTES


@kernel
def _append_column(column: Strings, data: Bytes, cursors: Offsets) -> None:
    source, offsets = column
    for row in range(len(cursors)):
        start, end = offsets[row], offsets[row + 1]
        cursors[row] = copy_bytes(source, start, end, data, _put_integer(end - start, data, cursors[row]))


@kernel
def _with_headers(elements: Strings, bounds: Offsets, type_id: int) -> tuple[Bytes, Offsets]:
    source, starts = elements
    count = len(bounds) - 1
    data = np.empty(count * ARRAY_HEADER_BYTES + len(source), np.uint8)
    offsets = np.zeros(count + 1, np.int64)
    at = 0
    for row in range(count):
        length = bounds[row + 1] - bounds[row]
        for value in (min(length, 1), 0, type_id):
            at = _put_integer(value, data, at)
        if length:
            at = _put_integer(1, data, _put_integer(length, data, at))
        at = copy_bytes(source, starts[row], starts[row + 1], data, at)
        offsets[row + 1] = at
    return data[:at], offsets
