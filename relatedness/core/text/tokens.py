"""Splitting texts into words: one rule for dumps, queries and the linker.

A word is a run of letters and digits. ICU's dictionaries divide the scripts that put no space between words.
"""

from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import regex

from relatedness.core.arrays.bytes import read_character
from relatedness.core.arrays.kernels import Bytes, Mask, Offsets, kernel
from relatedness.core.arrays.strings import Strings

BREAK, SPACELESS, LETTER, MARK = range(4)
ROLES = {
    LETTER: r"[\p{L}\p{N}]+",
    SPACELESS: r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]&&[\p{L}\p{N}]]+",
    MARK: r"[\p{M}\u200c\u200d]+",
}
# How a word stands: first in a sentence or line, or else with a capital, or neither.
PLAIN, OPENS, NAMED = range(3)
CHARACTERS = 0x40000  # the later planes of Unicode have no letters
LONGEST_WORD = 120  # in bytes


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    """The words of a text, with their places in characters.

    >>> [token.text for token in tokens("Zürich's 2 well-known 東京の会社")]
    ['Zürich', 's', '2', 'well', 'known', '東京', 'の', '会社']
    """
    encoded = Strings.of([text])
    starts, ends, _ = word_spans(encoded)
    if not text.isascii():
        characters = np.flatnonzero(np.append(encoded.data & 0xC0 != 0x80, True))
        starts, ends = characters.searchsorted(starts), characters.searchsorted(ends)
    return [
        Token(text[start:end], start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]


def by_character(text: str) -> str:
    """With each character of a script without spaces as a word of its own.

    >>> by_character("会社 firm").split()
    ['会', '社', 'firm']
    """
    character = ROLES[SPACELESS].removesuffix("+") + r"\p{M}*"
    return text if text.isascii() else regex.sub(character, r" \g<0> ", text, flags=regex.VERSION1)


def word_spans(texts: Strings) -> tuple[Offsets, Offsets, Offsets]:
    """Where in `texts.data` each word starts and ends, and where each text's own words begin."""
    starts, ends, offsets, runs = _split(texts, _roles())
    if not len(runs):
        return starts, ends, offsets
    cuts = _dictionary_cuts(texts.data, starts[runs], ends[runs])
    places = starts.searchsorted(cuts)
    offsets += cuts.searchsorted(texts.offsets)
    return np.insert(starts, places, cuts), np.insert(ends, places - 1, cuts), offsets


def split_words(texts: Strings) -> tuple[Strings, Offsets]:
    """All the words, and where each text's own begin.

    >>> words, offsets = split_words(Strings.of(["Zürich's lake", "東京"]))
    >>> words.texts(), offsets.tolist()
    (['Zürich', 's', 'lake', '東京'], [0, 3, 4])
    """
    starts, ends, offsets = word_spans(texts)
    return Strings.cut(texts.data, starts, ends), offsets


def word_stands(texts: Strings, starts: Offsets, ends: Offsets, offsets: Offsets) -> Bytes:
    """How each of the `word_spans` stands in its sentence."""
    stands = _stands(texts.data, starts, ends, capitals())
    stands[offsets[:-1][np.diff(offsets) > 0]] = OPENS
    return stands


@cache
def capitals() -> Mask:
    """Whether each character that a word can have is a capital."""
    return _table({True: r"[\p{Lu}\p{Lt}]+"}).view(np.bool_)


@cache
def _roles() -> Bytes:
    return _table(ROLES)


def _table(patterns: dict[int, str]) -> Bytes:
    characters = np.arange(CHARACTERS, dtype="<u4").tobytes().decode("utf-32-le", "replace")
    table = np.zeros(CHARACTERS, np.uint8)
    for value, pattern in patterns.items():
        for found in regex.finditer(pattern, characters, regex.VERSION1):
            table[found.start() : found.end()] = value
    return table


def _dictionary_cuts(data: Bytes, starts: Offsets, ends: Offsets) -> Offsets:
    """Where words begin inside some runs of letters. Each run is a line to ICU, and so is cut on its own."""
    from icu4py.breakers import WordBreaker

    letters = Strings.cut(data, starts, ends)
    encoded = np.insert(letters.data, letters.offsets[1:], ord("\n"))
    lines = encoded.tobytes().decode()
    # ICU counts in UTF-16, where a character of four bytes has two units.
    units = np.flatnonzero(encoded & 0xC0 != 0x80)
    units = units.repeat(1 + (encoded[units] >= 0xF0))
    places = units[np.fromiter(map(itemgetter(0), WordBreaker(lines, "").segments()), np.int64)]
    line_starts = letters.offsets + np.arange(len(letters.offsets))
    runs = line_starts.searchsorted(places, "right") - 1
    cuts = starts[runs] + places - line_starts[runs]
    return cuts[(cuts > starts[runs]) & (cuts < ends[runs])]


@kernel
def _split(texts: Strings, roles: Bytes) -> tuple[Offsets, Offsets, Offsets, Offsets]:
    """As `word_spans`, but with each run of a spaceless script whole; and which words are such runs."""
    data, offsets = texts
    size = offsets[-1] - offsets[0]
    starts, ends, runs = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    bounds = np.zeros(len(offsets), np.int64)
    count = run_count = 0
    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1]
        start, begun = at, BREAK
        while at <= end:
            character, after = np.int64(data[at]) if at < end else 0, at + 1
            if character >= 0x80:
                character, after = read_character(data, at, end)
            role = roles[character] if character < len(roles) else BREAK
            if role != MARK and role != begun:
                if begun == SPACELESS or (begun == LETTER and at - start <= LONGEST_WORD):
                    starts[count], ends[count], runs[run_count] = start, at, count
                    count, run_count = count + 1, run_count + (begun == SPACELESS)
                start, begun = at, role
            at = after
        bounds[text + 1] = count
    return starts[:count], ends[:count], bounds, runs[:run_count]


@kernel
def _stands(data: Bytes, starts: Offsets, ends: Offsets, is_capital: Mask) -> Bytes:
    stands = np.full(len(starts), PLAIN, np.uint8)
    for word in range(1, len(starts)):
        initial, _ = read_character(data, starts[word], ends[word])
        if is_capital[initial]:
            stands[word] = NAMED
        for at in range(ends[word - 1], starts[word]):
            is_stop = data[at] == ord(".") or data[at] == ord("!") or data[at] == ord("?")
            if ord("\n") <= data[at] <= ord("\f") or (is_stop and data[at + 1] == ord(" ")):
                stands[word] = OPENS
    return stands
