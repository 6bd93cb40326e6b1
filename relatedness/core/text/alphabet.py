"""Letter case, accents and spaces, as tables that a kernel applies to many strings at once."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import read_character, write_character
from relatedness.core.arrays.kernels import Bytes, Ids, Offsets, as_int, kernel, leaf
from relatedness.core.arrays.strings import Strings

DROPPED, SPACE, UNREADABLE = 0, 0x20, 0xFFFD
LAST_CASED, BLOCK = 0x1E943, 128
SPACES = "_\t\n\r\xa0\u1680\u180e\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
PUNCTUATION = {"‘’‚‛′ʻʼ`´": "'", "“”„‟″«»": '"', "-‐‑‒–—―−": " "}
DOTTED_CAPITAL_I = {"az", "kaa", "kk", "tr"}
HAVE_TWO_SCRIPTS = {"gan", "sh", "sr", "wuu", "zh"}
SERBIAN = "абвгдђежзијклљмнњопрстћуфхцчџш", "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š"
SECOND = 21  # a replacement of two letters has the second above this many bits


class Alphabet(NamedTuple):
    """Each table maps a character to its replacement. Every spelling trims and collapses spaces.

    A build keeps its own tables, so that a newer Unicode does not change its keys.

    >>> typed = Strings.of([" éclair__Cake"])
    >>> [spell(typed).text(0) for spell in (alphabet().titled, alphabet().folded, alphabet().strip_accents)]
    ['Éclair Cake', 'éclair cake', 'eclair cake']
    """

    plain: Ids
    initial: Ids
    lower: Ids
    bare: Ids

    def normalise_space(self, strings: Strings) -> Strings:
        return Strings(*_respell(strings, self.plain, self.plain))

    def titled(self, strings: Strings) -> Strings:
        return Strings(*_respell(strings, self.initial, self.plain))

    def folded(self, strings: Strings) -> Strings:
        return Strings(*_respell(strings, self.lower, self.lower))

    def strip_accents(self, strings: Strings) -> Strings:
        return Strings(*_respell(strings, self.bare, self.bare))


@cache
def alphabet(language: str = "en", capitalises: bool = True, folds_scripts: bool = True) -> Alphabet:
    plain = np.arange(LAST_CASED + 1, dtype=np.int32)
    plain[:SPACE] = plain[0x7F] = UNREADABLE
    plain[[ord(space) for space in SPACES]] = SPACE
    plain[[ord(mark) for mark in DIRECTION_MARKS]] = DROPPED
    initial, lower, unaccented = plain.copy(), plain.copy(), plain.copy()
    for code, character in _cased_or_accented():
        if character.swapcase() != character:
            # Title case, unlike upper case, leaves Georgian alone, as MediaWiki does.
            if capitalises and len(capital := character.title()) == 1:
                initial[code] = ord(capital)
            lower[code] = ord(folded if len(folded := character.casefold()) == 1 else character.lower()[0])
        if code > 0xBF and unicodedata.decomposition(character) and character.isalpha():
            unaccented[code] = ord(unicodedata.normalize("NFD", character)[0])
    unaccented[0x300:0x370] = DROPPED
    unaccented[[ord(stroked) for stroked in "øłđħı"]] = [ord(letter) for letter in "oldhi"]
    for shapes, usual in PUNCTUATION.items():
        unaccented[[ord(shape) for shape in shapes]] = ord(usual)
    unaccented[0xFF01:0xFF5F] = unaccented[0x21:0x7F]  # full-width forms
    if capitalises and language in DOTTED_CAPITAL_I:
        initial[ord("i")] = ord("İ")
    if folds_scripts and language in HAVE_TWO_SCRIPTS:
        lower = _one_script(language)[lower]
    bare = (
        unaccented[lower & (1 << SECOND) - 1] | unaccented[lower >> SECOND] * (lower >> SECOND > 0) << SECOND
    )
    return Alphabet(plain, initial, lower, np.where(lower == DROPPED, DROPPED, bare))


def _cased_or_accented() -> Iterator[tuple[int, str]]:
    """The characters of each block that has any such. Few do."""
    characters = first_characters(LAST_CASED + 1)
    for start in range(0, len(characters), BLOCK):
        block = characters[start : start + BLOCK]
        if block.swapcase() != block or not unicodedata.is_normalized("NFD", block):
            yield from enumerate(block, start)


def first_characters(count: int) -> str:
    return np.arange(count, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")


def in_one_script(strings: Strings, language: str) -> Strings:
    """Chinese in simplified characters, and Serbian in Latin letters. On such a wiki, folding does this too.

    >>> in_one_script(Strings.of(["Љубљана"]), "sr").texts()
    ['Ljubljana']
    """
    return Strings(*_respell(strings, _one_script(language), _one_script(language)))


@cache
def _one_script(language: str) -> Ids:
    table = np.arange(LAST_CASED + 1, dtype=np.int32)
    if language in ("sh", "sr"):
        for cyrillic, latin in zip(SERBIAN[0], SERBIAN[1].split(), strict=True):
            for old, new in ((cyrillic, latin), (cyrillic.upper(), latin.title())):
                table[ord(old)] = ord(new[0]) | ord(new[1:] or "\0") << SECOND
        return table
    from opencc import OpenCC

    han = np.arange(0x3400, 0xA000)
    simplified = np.array([ord(new[0]) for new in OpenCC("t2s").convert(" ".join(map(chr, han))).split()])
    table[han] = np.where(simplified < len(table), simplified, han)
    return table


@kernel
def _respell(strings: Strings, first: Ids, rest: Ids) -> tuple[Bytes, Offsets]:
    data, offsets = strings
    # A bad byte grows to three; memory that is never written costs nothing.
    out = np.empty(3 * (offsets[-1] - offsets[0]), np.uint8)
    bounds = np.zeros(len(offsets), np.int64)
    for index in range(len(offsets) - 1):
        bounds[index + 1] = _respell_one(
            data, offsets[index], offsets[index + 1], first, rest, out, bounds[index]
        )
    return out[: bounds[-1]], bounds


@leaf
def _respell_one(data: Bytes, at: int, end: int, first: Ids, rest: Ids, out: Bytes, begun: int) -> int:
    written, after_space = begun, True
    while at < end:
        character = as_int(data[np.uint64(at)])
        if character < 0x80 and written > begun and rest[character] < 0x80:
            # Nearly every byte comes this way, which has no branch that depends on the text.
            character, at = as_int(rest[character]), at + 1
            out[np.uint64(written)] = character
            written += not (after_space & (character == SPACE))
        else:
            character, at = read_character(data, at, end)
            if character < len(rest):
                character = as_int(first[character] if written == begun else rest[character])
            if character == DROPPED or (after_space and character == SPACE):
                continue
            written = write_character(out, written, character & (1 << SECOND) - 1)
            if character >> SECOND:
                written = write_character(out, written, character >> SECOND)
        after_space = character == SPACE
    return written - (after_space and written > begun)
