"""How the words of some texts are written: their letter case, and what stands between them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatedness.core.arrays.bytes import byte_set, read_character
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, Keys, Mask, Offsets, kernel
from relatedness.core.arrays.ragged import offsets_of, spans
from relatedness.core.arrays.strings import Strings, hash_spans
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.language import composed
from relatedness.core.text.tokens import capitals, word_spans

# The shapes of words. LOWER includes scripts without capitals, and SHORTENED is an initial, "Mr" or "St".
LOWER, NUMBER, CAPITALISED, SHORTENED, UPPER = range(5)
# What stands before a word. A name can span the first two, and a known title also the third.
SPACE, HYPHEN, COMMA, PAUSE, FULL_STOP, LINE_BREAK, OPENING = range(7)
GAPS = re.compile(
    r"([^\S\n]{0,3}|_|\xad)|([-‐‑'’.·・]| ?& ?)|(,\s?|: |[/–]|['’] )|([^.!?:\n\"“«„`。！？।]*|[\"”»]\W*)"
    r"|(\.[^\S\n]+|\. ?\r?\n)|([^\S\n]*\n[^\S\n]*)|(.*)",
    re.DOTALL,
)
IS_DIGIT, IS_CONSONANT = byte_set(b"0123456789"), byte_set(b"bcdfghjklmnpqrstvwxz")
WRAPPED_LINE = 50  # a line of this many bytes that ends in a word goes on in the next
# A phrase's key is a polynomial in its words' keys, so running sums give that of any span at once.
BASE = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, one text after another. Those of text i begin at `offsets[i]`."""

    texts: Strings
    offsets: Offsets
    starts: Offsets  # in bytes
    ends: Offsets
    forms: Strings  # the distinct words as written
    form_keys: Keys  # the same in any letter case
    form: Ids  # of each word
    shapes: Array
    gaps: Array  # before each word, and one more after the last

    def __len__(self) -> int:
        return len(self.form)

    @cached_property
    def keys(self) -> Keys:
        return self.form_keys[self.form]

    @cached_property
    def text(self) -> Offsets:
        """The text that each word is in."""
        return np.repeat(np.arange(self.texts.size), np.diff(self.offsets))

    @cached_property
    def capitals(self) -> Mask:
        return self.shapes >= CAPITALISED

    @cached_property
    def sizes(self) -> Offsets:
        return self.ends - self.starts

    @cached_property
    def is_letter(self) -> Mask:
        """A single letter, of a script whose letters are no words."""
        return self.sizes == np.where(self.texts.data[self.starts] < 0x80, 1, 2)

    def after(self, marked: Mask) -> Mask:
        """Whether each word directly follows a marked one."""
        return np.roll(marked, 1) & (self.gaps[:-1] <= HYPHEN)

    def before(self, marked: Mask) -> Mask:
        return np.roll(marked, -1) & (self.gaps[1:] <= HYPHEN)

    def commas_in(self, firsts: Array, ends: Array) -> Offsets:
        return count_in(self.gaps[1:] == COMMA, firsts, np.maximum(firsts, ends - 1))

    def initials(self, firsts: Array, ends: Array) -> Strings:
        """For each span, the first letters of its capitalised words."""
        words = spans(firsts, ends - firsts)
        starts = self.starts[words[self.capitals[words]]]
        sizes = np.searchsorted([0, 0xC0, 0xE0, 0xF0], self.texts.data[starts], "right")
        data, offsets = Strings.cut(self.texts.data, starts, starts + sizes)
        return Strings(data, offsets[offsets_of(count_in(self.capitals, firsts, ends))])

    def phrase_keys(self, firsts: Array, ends: Array) -> Keys:
        """A key for each span of words, whatever their case and whatever stands between them."""
        sums, inverses = self._running_sums
        return (sums[ends] - sums[firsts]) * inverses[firsts]

    @cached_property
    def _running_sums(self) -> tuple[Keys, Keys]:
        powers, inverses = (
            np.full(len(self) + 1, base, np.uint64).cumprod() for base in (BASE, pow(BASE, -1, 1 << 64))
        )
        return np.append(np.uint64(0), (self.keys * powers[:-1]).cumsum()), inverses


def count_in(marked: Mask, firsts: Array, ends: Array) -> Offsets:
    """How many words of each span are marked."""
    before = offsets_of(marked)
    return before[ends] - before[firsts]


def find(known: Keys, keys: Keys) -> Array:
    """The place of each key among sorted ones, or -1."""
    order, places = keys.argsort(), np.empty(len(keys), np.intp)
    places[order] = known.searchsorted(keys[order])  # Searches in order stay in the cache.
    return np.where(known.take(places, mode="clip") == keys, places, -1) if len(known) else places - 1


def word_keys(words: Sequence[str], alphabet: Alphabet) -> Keys:
    return alphabet.folded(Strings.of(words)).hashes()


def read_tokens(texts: Strings, alphabet: Alphabet) -> Tokens:
    """
    >>> from relatedness.core.text.alphabet import alphabet
    >>> tokens = read_tokens(Strings.of(["Al-Qaeda, al Qaeda", "C++"]), alphabet())
    >>> len(set(tokens.phrase_keys(np.array([0, 2]), np.array([2, 4])))), tokens.forms.text(3)
    (1, 'C++')
    """
    starts, ends, offsets = word_spans(texts)
    ends = _with_signs(texts, starts, ends, offsets)
    form, written = _distinct(texts, starts, ends)
    forms = _composed(written)
    shapes = _shapes(forms, capitals())[form]
    gaps = _gaps(texts, starts, ends, offsets, shapes)
    return Tokens(texts, offsets, starts, ends, forms, alphabet.folded(forms).hashes(), form, shapes, gaps)


def _with_signs(texts: Strings, starts: Offsets, ends: Offsets, offsets: Offsets) -> Offsets:
    """C++ and F# are not C and F."""
    limits = np.minimum(np.append(starts[1:] - 1, 1 << 62), np.repeat(texts.offsets[1:], np.diff(offsets)))
    for _ in range(2):
        following = texts.data.take(ends, mode="clip")
        ends = ends + ((ends < limits) & ((following == ord("+")) | (following == ord("#"))))
    return ends


def _distinct(texts: Strings, starts: Offsets, ends: Offsets) -> tuple[Ids, Strings]:
    numbers, firsts = Interner().add(hash_spans(texts.data, starts, ends))
    return numbers, Strings.cut(texts.data, starts[firsts], ends[firsts])


def _composed(words: Strings) -> Strings:
    is_composed = unicodedata.is_normalized("NFC", words.data.tobytes().decode(errors="replace"))
    return words if is_composed else Strings.of(list(map(composed, words.texts())))


@kernel
def _shapes(words: Strings, is_capital: Mask) -> Array:
    data, offsets = words
    shapes = np.empty(len(offsets) - 1, np.uint8)
    for word in range(len(shapes)):
        at, end = offsets[word], offsets[word + 1]
        large = small = consonants = digits = 0
        while at < end:
            digits, consonants = digits + IS_DIGIT[data[at]], consonants + IS_CONSONANT[data[at]]
            character, at = read_character(data, at, end)
            is_large = character < len(is_capital) and is_capital[character]
            large, small = large + is_large, small + (not is_large)
        if not large:
            shapes[word] = NUMBER if IS_DIGIT[data[offsets[word]]] else LOWER
        elif large == 1 and small == consonants <= 2:
            shapes[word] = SHORTENED
        else:
            shapes[word] = CAPITALISED if small > digits else UPPER
    return shapes


def _gaps(texts: Strings, starts: Offsets, ends: Offsets, offsets: Offsets, shapes: Array) -> Array:
    gaps = np.full(len(starts) + 1, OPENING, np.uint8)
    numbers, distinct = _distinct(texts, ends[:-1], starts[1:])
    written = distinct.texts()
    kinds = [GAPS.fullmatch(gap).lastindex - 1 for gap in written]  # type: ignore[union-attr, operator]
    gaps[1:-1] = np.array(kinds, np.uint8)[numbers]
    begins_line = np.zeros(len(gaps), np.bool_)
    begins_line[1:-1] = np.array(["\n" in gap for gap in written], np.bool_)[numbers]
    gaps[offsets], begins_line[offsets] = OPENING, True
    lines = np.flatnonzero(begins_line)
    wrapped = lines[1:][ends[lines[1:] - 1] - starts[lines[:-1]] >= WRAPPED_LINE]
    gaps[wrapped[gaps[wrapped] == LINE_BREAK]] = SPACE
    gaps[1:][(gaps[1:] == FULL_STOP) & (shapes == SHORTENED) & ~begins_line[1:]] = HYPHEN
    return gaps
