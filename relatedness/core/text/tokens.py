"""Splitting many texts into words at once, by the rule of `language.tokens`."""

import unicodedata
from functools import cache

import numpy as np

from relatedness.core.arrays.bytes import read_character
from relatedness.core.arrays.kernels import Bytes, Ids, Offsets, kernel
from relatedness.core.arrays.strings import Strings
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.language import tokens

BREAK, ALONE, LETTER, MARK = range(4)
# How a word stands: first in a sentence or line, or else with a capital, or neither.
PLAIN, OPENS, NAMED = range(3)
CHARACTERS = 0x10000  # beyond these lie emoji and ancient scripts
LONGEST_WORD = 120  # in bytes


def split_words(texts: Strings) -> tuple[Strings, Offsets]:
    """All the words, and where each text's own begin.

    >>> words, offsets = split_words(Strings.of(["Zürich's lake", "東京"]))
    >>> words.texts(), offsets.tolist()
    (['Zürich', 's', 'lake', '東', '京'], [0, 3, 5])
    """
    starts, ends, offsets = _split(texts, _roles())
    return Strings.cut(texts.data, starts, ends), offsets


def split_sentences(texts: Strings, alphabet: Alphabet) -> tuple[Strings, Offsets, Bytes]:
    """As `split_words`, and how each word stands in its sentence."""
    starts, ends, offsets = _split(texts, _roles())
    stands = _stands(texts.data, starts, ends, alphabet.lower)
    stands[offsets[:-1][np.diff(offsets) > 0]] = OPENS
    return Strings.cut(texts.data, starts, ends), offsets, stands


@cache
def _roles() -> Bytes:
    """A letter that is written twice makes one token, and a character that stands alone makes two."""
    characters = [chr(code) for code in range(CHARACTERS)]
    roles = np.zeros(CHARACTERS, np.uint8)
    roles[[unicodedata.category(character)[0] == "M" for character in characters]] = MARK
    roles[[0x200C, 0x200D]] = MARK
    for token in tokens(" ".join(2 * character for character in characters)):
        roles[token.start // 3] = LETTER if len(token.text) == 2 else ALONE
    return roles


@kernel
def _split(texts: Strings, roles: Bytes) -> tuple[Offsets, Offsets, Offsets]:
    data, offsets = texts
    starts, ends = np.empty(len(data), np.int64), np.empty(len(data), np.int64)
    bounds = np.zeros(len(offsets), np.int64)
    count = 0
    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1]
        start, begun = at, BREAK
        while at <= end:
            character, after = np.int64(data[at]) if at < end else 0, at + 1
            if character >= 0x80:
                character, after = read_character(data, at, end)
            role = roles[character] if character < len(roles) else BREAK
            if role != MARK and not (role == begun == LETTER):
                if begun != BREAK and at - start <= LONGEST_WORD:
                    starts[count], ends[count] = start, at
                    count += 1
                start, begun = at, role
            at = after
        bounds[text + 1] = count
    return starts[:count], ends[:count], bounds


@kernel
def _stands(data: Bytes, starts: Offsets, ends: Offsets, lower: Ids) -> Bytes:
    stands = np.full(len(starts), PLAIN, np.uint8)
    for word in range(1, len(starts)):
        initial, _ = read_character(data, starts[word], ends[word])
        if lower[initial] != initial:
            stands[word] = NAMED
        for at in range(ends[word - 1], starts[word]):
            is_stop = data[at] == ord(".") or data[at] == ord("!") or data[at] == ord("?")
            if data[at] == ord("\n") or (is_stop and data[at + 1] == ord(" ")):
                stands[word] = OPENS
    return stands
