"""Millions of strings as two arrays, which kernels can read and processes can share."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import copy_bytes, find_word, literal, read_word, stands_at
from relatedness.core.arrays.intrinsics import AHEAD, prefetch
from relatedness.core.arrays.kernels import Array, Bytes, Keys, Mask, Offsets, kernel, leaf
from relatedness.core.arrays.ragged import offsets_of


class Strings(NamedTuple):
    """String i is `data[offsets[i]:offsets[i + 1]]`, in UTF-8.

    >>> Strings.of(["ant", "", "café"]).take(np.array([2, 0])).texts()
    ['café', 'ant']
    """

    data: Bytes
    offsets: Offsets

    @staticmethod
    def of(texts: Sequence[str]) -> "Strings":
        return Strings.of_bytes([text.encode(errors="surrogatepass") for text in texts])

    @staticmethod
    def of_bytes(encoded: Sequence[bytes]) -> "Strings":
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return Strings(np.frombuffer(bytearray().join(encoded), np.uint8), offsets_of(lengths))

    @staticmethod
    def cut(data: Bytes, starts: Array, ends: Array) -> "Strings":
        """Copies of some spans of `data`."""
        offsets = offsets_of(ends - starts)
        return Strings(_gather(data, np.ascontiguousarray(starts, np.int64), offsets), offsets)

    @staticmethod
    def joined(pieces: Sequence["Strings"]) -> "Strings":
        data = [piece.data[piece.offsets[0] : piece.offsets[-1]] for piece in pieces]
        lengths = np.concatenate([piece.lengths().astype(np.int32) for piece in pieces])
        return Strings(np.concatenate(data), offsets_of(lengths))

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def lengths(self) -> Offsets:
        return np.diff(self.offsets)

    def text(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode(errors="replace")

    def texts(self) -> list[str]:
        data = self.data[self.offsets[0] : self.offsets[-1]].tobytes()
        bounds = (self.offsets - self.offsets[0]).tolist()
        return [data[start:end].decode(errors="replace") for start, end in pairwise(bounds)]

    def between(self, start: int, end: int) -> "Strings":
        """Consecutive strings, with nothing copied."""
        return Strings(self.data, self.offsets[start : end + 1])

    def take(self, chosen: Array) -> "Strings":
        """The strings at some indices, or under a mask."""
        chosen = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen.astype(np.intp, copy=False)
        return Strings.cut(self.data, self.offsets[:-1][chosen], self.offsets[1:][chosen])

    def hashes(self) -> Keys:
        return hash_spans(self.data, self.offsets[:-1], self.offsets[1:])

    def find(self, word: str) -> Offsets:
        """Where in `data` each string first holds the word; its end if it does not."""
        return _find(self, literal(word))

    def contains(self, word: str) -> Mask:
        return self.find(word) < self.offsets[1:]

    def start_with(self, word: str) -> Mask:
        return _stand_at(self, literal(word), False)

    def end_with(self, word: str) -> Mask:
        return _stand_at(self, literal(word), True)


@kernel
def string(strings: Strings, index: int) -> Bytes:
    return strings.data[strings.offsets[index] : strings.offsets[index + 1]]


@leaf
def index_in(names: Strings, text: Bytes, start: int, end: int) -> int:
    """Which of a few names `text[start:end]` is, in any case of its ASCII letters; or -1."""
    data, offsets = names
    for index in range(len(offsets) - 1):
        first, at = offsets[index], start
        if offsets[index + 1] - first == end - start:
            while at < end and text[at] | 0x20 == data[first + at - start] | 0x20:
                at += 1
            if at == end:
                return index
    return -1


@leaf
def hash_bytes(data: Bytes, start: int, end: int) -> np.uint64:
    """Builds store these hashes, so changing this function changes the format."""
    state = _mixed(np.uint64(end - start + 1))
    for at in range(start, end, 8):
        state = _mixed(state ^ read_word(data, at, end))
    return state


@leaf
def _mixed(state: np.uint64) -> np.uint64:
    state = (state ^ state >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ state >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return state ^ state >> np.uint64(32)


@kernel
def hash_spans(data: Bytes, starts: Offsets, ends: Offsets) -> Keys:
    hashes = np.empty(len(starts), np.uint64)
    for index in range(len(hashes)):
        hashes[index] = hash_bytes(data, starts[index], ends[index])
    return hashes


@kernel
def _gather(data: Bytes, starts: Offsets, offsets: Offsets) -> Bytes:
    gathered = np.empty(offsets[-1], np.uint8)
    for index, start in enumerate(starts):
        prefetch(data, starts[min(index + AHEAD, len(starts) - 1)])
        copy_bytes(data, start, start + offsets[index + 1] - offsets[index], gathered, offsets[index])
    return gathered


@kernel
def _find(strings: Strings, word: Bytes) -> Offsets:
    data, offsets = strings
    found = np.empty(len(offsets) - 1, np.int64)
    # One search runs on through all the strings that lack the word.
    at = -1
    for index in range(len(found)):
        start, end = offsets[index], offsets[index + 1]
        if at < start:
            at = find_word(data, word, start, offsets[-1])
        found[index] = at if at + len(word) <= end else end
    return found


@kernel
def _stand_at(strings: Strings, word: Bytes, at_end: bool) -> Mask:
    data, offsets = strings
    found = np.empty(len(offsets) - 1, np.bool_)
    for index in range(len(found)):
        start, end = offsets[index], offsets[index + 1]
        found[index] = stands_at(data, max(start, end - len(word)) if at_end else start, end, word)
    return found
