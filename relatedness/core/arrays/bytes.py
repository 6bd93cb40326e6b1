"""Searching and copying bytes inside kernels. The C library does both many bytes at a time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba import types

from relatedness.core.arrays.intrinsics import load_word
from relatedness.core.arrays.kernels import Bytes, Mask, as_int, leaf

_memchr: Any = types.ExternalFunction("memchr", types.intp(types.uintp, types.intc, types.intp))
_memmove: Any = types.ExternalFunction("memmove", types.intp(types.uintp, types.uintp, types.intp))


def literal(text: str) -> Bytes:
    """A constant that kernels can read."""
    return np.frombuffer(text.encode(), np.uint8).copy()


def byte_set(members: Iterable[int]) -> Mask:
    """A constant that tells a kernel whether a byte is one of these."""
    return np.isin(np.arange(256), list(members))


@leaf
def _address(data: Bytes, start: int, end: int) -> np.uintp:
    # The C library checks no bounds, even when numba is told to.
    if start < 0 or end > len(data):
        raise IndexError
    return np.uintp(data.ctypes.data) + np.uintp(start)


@leaf
def read_word(data: Bytes, at: int, end: int) -> np.uint64:
    """The first eight bytes of `data[at:end]` as a little-endian number."""
    if at + 8 <= len(data):
        beyond = np.uint64(64 - 8 * min(end - at, 8))
        return load_word(_address(data, at, at + 8)) << beyond >> beyond
    word = np.uint64(0)
    for position in range(end - 1, at - 1, -1):
        word = word << np.uint64(8) | np.uint64(data[position])
    return word


@leaf
def find_byte(data: Bytes, byte: int, start: int, end: int) -> int:
    """The first position of `byte` in `data[start:end]`, or `end`."""
    if start >= end:
        return end
    address = _address(data, start, end)
    found = _memchr(address, np.intc(byte), end - start)
    return start + (found - np.intp(address)) if found else end


@leaf
def find_any(data: Bytes, wanted: Mask, at: int, end: int) -> int:
    """The first position in `data[at:end]` of a byte that is in a `byte_set`, or `end`."""
    while at < end and not wanted[data[np.uint64(at)]]:
        at += 1
    return at


@leaf
def copy_bytes(source: Bytes, start: int, end: int, target: Bytes, at: int) -> int:
    """Copy `source[start:end]` to `target[at:]`, which may overlap it. Returns where the copy ends."""
    if start >= end:
        return at
    _memmove(_address(target, at, at + end - start), _address(source, start, end), end - start)
    return at + end - start


@leaf
def stands_at(data: Bytes, at: int, end: int, word: Bytes, any_case: bool = False) -> bool:
    """For `any_case`, the word must be in lower-case ASCII."""
    if at + len(word) > end:
        return False
    matched = 0
    while matched < len(word) and data[at + matched] | 0x20 * any_case == word[matched]:
        matched += 1
    return matched == len(word)


@leaf
def find_word(data: Bytes, word: Bytes, start: int, end: int) -> int:
    """The first position of a non-empty `word` in `data[start:end]`, or `end`."""
    at = find_byte(data, word[0], start, end)
    while at < end and not stands_at(data, at, end, word):
        at = find_byte(data, word[0], at + 1, end)
    return at


@leaf
def read_character(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """The UTF-8 character at a position, and where the next starts. A bad byte reads as U+FFFD."""
    lead = as_int(data[at])
    if lead < 0x80:
        return lead, at + 1
    length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    if lead < 0xC2 or lead > 0xF4 or at + length > end:
        return 0xFFFD, at + 1
    character = lead & (0x7F >> length)
    for position in range(at + 1, at + length):
        if data[position] & 0xC0 != 0x80:
            return 0xFFFD, at + 1
        character = character << 6 | data[position] & 0x3F
    overlong = (length == 3 and character < 0x800) or (length == 4 and character < 0x10000)
    if overlong or 0xD800 <= character < 0xE000 or character > 0x10FFFF:
        return 0xFFFD, at + 1
    return character, at + length


@leaf
def write_character(data: Bytes, at: int, character: int) -> int:
    """Write a character as UTF-8. Returns where it ends."""
    if character < 0x80:
        data[at] = character
        return at + 1
    length = 2 if character < 0x800 else 3 if character < 0x10000 else 4
    for position in range(at + length - 1, at, -1):
        data[position] = 0x80 | character & 0x3F
        character >>= 6
    data[at] = (0xF00 >> length | character) & 0xFF
    return at + length
