"""Splitting texts into words: one rule for dumps, queries and the linker.

A word is a run of letters and digits. ICU's dictionaries divide the scripts that put no space between words.
"""

from functools import cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import regex

from relatedness.core.arrays.bytes import read_character
from relatedness.core.arrays.kernels import Bytes, Mask, Offsets, as_int, kernel, leaf
from relatedness.core.arrays.strings import Strings
from relatedness.core.text.alphabet import first_characters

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
    if not runs.any():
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


@cache
def capitals() -> Mask:
    """Whether each character that a word can have is a capital."""
    return _table({True: r"[\p{Lu}\p{Lt}]+"}).view(np.bool_)


@cache
def _roles() -> Bytes:
    return _table(ROLES)


def _table(patterns: dict[int, str]) -> Bytes:
    characters, table = first_characters(CHARACTERS), np.zeros(CHARACTERS, np.uint8)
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
def _split(texts: Strings, roles: Bytes) -> tuple[Offsets, Offsets, Offsets, Mask]:
    """As `word_spans`, but with each run of a spaceless script whole; and which words are such runs."""
    data, offsets = texts
    size = offsets[-1] - offsets[0] + 1
    starts, ends, runs = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.bool_)
    edges, begun = np.empty(size + 1, np.int64), np.empty(size + 1, np.uint8)
    bounds, count = np.zeros(len(offsets), np.int64), 0
    for text in range(len(offsets) - 1):
        for edge in range(_changes_of_role(data, offsets[text], offsets[text + 1], roles, edges, begun)):
            start, end, role = edges[edge], edges[edge + 1], begun[edge]
            starts[count], ends[count], runs[count] = start, end, role == SPACELESS
            count += (role == SPACELESS) | ((role == LETTER) & (end - start <= LONGEST_WORD))
        bounds[text + 1] = count
    return starts[:count], ends[:count], bounds, runs[:count]


@leaf
def _changes_of_role(data: Bytes, at: int, end: int, roles: Bytes, edges: Offsets, begun: Bytes) -> int:
    """Note where each run of one role begins, and count them. A branch at each would be mispredicted."""
    count, before = 0, BREAK
    while at < end:
        edges[np.uint64(count)] = at
        role = as_int(roles[data[np.uint64(at)]])
        if data[np.uint64(at)] < 0x80:
            at += 1
        else:
            character, at = read_character(data, at, end)
            role = as_int(roles[character]) if character < len(roles) else BREAK
            role = before if role == MARK else role
        begun[np.uint64(count)] = role
        count, before = count + (role != before), role
    edges[count] = end
    return count
