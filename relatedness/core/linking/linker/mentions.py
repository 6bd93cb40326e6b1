"""Finding the mentions in texts: names, each taken whole, and the longest known phrases between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatedness.core.arrays.kernels import Array, Mask, Offsets, kernel
from relatedness.core.linking.linker.aliases import (
    HAS_COMMA,
    MOST_WORDS,
    NO_INNER_CAPITAL,
    OWN_NAME,
    AliasTable,
    slots,
)
from relatedness.core.linking.linker.names import long_names, named_words
from relatedness.core.linking.linker.spelling import COMMA, SHORTENED, count_in, find
from relatedness.core.linking.linker.words import Words


@dataclass(frozen=True)
class Mentions:
    """In order, and without overlap. Mention i is the words `firsts[i]` to `ends[i]`."""

    words: Words
    firsts: Offsets
    ends: Offsets
    phrases: Offsets  # or -1, for a name that the wiki lacks
    name_chance: Array

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def text(self) -> Offsets:
        return self.words.tokens.text[self.firsts]

    @cached_property
    def is_single(self) -> Mask:
        return self.ends - self.firsts == 1

    @cached_property
    def case_unknown(self) -> Mask:
        return (self.name_chance > 0) & (self.name_chance < 1)


def find_mentions(words: Words, phrases: AliasTable) -> Mentions:
    tokens, named = words.tokens, named_words(words)
    firsts, ends, found = matches = _known_phrases(words, phrases)
    names = np.array(long_names(words, named, phrases, matches), np.int64).reshape(-1, 3)
    name_firsts, name_ends, name_phrases = names.T
    begun, ended = (np.bincount(at, minlength=len(tokens) + 1) for at in (name_firsts + 1, name_ends))
    inside = (begun - ended).cumsum() > 0
    # No phrase may cut into a name.
    whole = ~inside[firsts] & ~inside[ends]

    longest = (named & (tokens.shapes != SHORTENED)).astype(np.int64)
    phrase_at = np.full(len(tokens), -1)
    longest[name_firsts], phrase_at[name_firsts] = name_ends - name_firsts, name_phrases
    # The phrases are in order of length, and the last to be written stays.
    longest[firsts[whole]], phrase_at[firsts[whole]] = (ends - firsts)[whole], found[whole]
    longest[
        (longest == 1) & (words.is_honorific | (words.is_suffix & (tokens.gaps[:-1] <= COMMA))) & named
    ] = 0
    firsts = _left_to_right(longest)
    ends, found = firsts + longest[firsts], phrase_at[firsts]
    chance = np.maximum.reduceat(np.append(words.name_chance, np.float32(0)), np.c_[firsts, ends].ravel())[
        ::2
    ]
    return Mentions(words, firsts, ends, found, chance)


def _known_phrases(words: Words, phrases: AliasTable) -> tuple[Offsets, Offsets, Offsets]:
    """The first word, the end and the phrase of each span that is one, the shortest first."""
    tokens = words.tokens
    matches, firsts = [], np.arange(len(tokens))
    found = find(phrases.keys, tokens.form_keys)[tokens.form]
    keys = tokens.keys
    for length in range(1, MOST_WORDS + 1):
        matches.append((firsts[found >= 0], firsts[found >= 0] + length, found[found >= 0]))
        firsts = firsts[
            phrases.goes_on[slots(phrases.goes_on, keys)] & (tokens.gaps[firsts + length] <= COMMA)
        ]
        if not len(firsts):
            break
        found = find(phrases.keys, keys := tokens.phrase_keys(firsts, firsts + length + 1))
    firsts, ends, found = map(np.concatenate, zip(*matches, strict=True))
    fits = _fits(words, phrases, firsts, ends, phrases.offsets[found])
    return firsts[fits], ends[fits], found[fits]


def _fits(words: Words, phrases: AliasTable, firsts: Offsets, ends: Offsets, best: Offsets) -> Mask:
    """Nearly every everyday phrase is also the title of some song, or the label of some link."""
    tokens, lengths = words.tokens, ends - firsts
    ways, (lower_uses, capital_uses) = phrases.ways[best], phrases.uses[best].T
    is_own, needs_capitals = ways & OWN_NAME > 0, ways & NO_INNER_CAPITAL == 0
    has_capitals = count_in(tokens.capitals & ~words.case_unknown, firsts, ends) > 0
    all_stops = count_in(words.is_stop, firsts, ends) == lengths
    fits = has_capitals | ~all_stops | (is_own & (lower_uses >= 5))
    # "the wall" is not The Wall, even in a text without capitals.
    may_be_name = has_capitals | (words.case_unknown[firsts] & words.case_unknown[ends - 1])
    long_fits = ~needs_capitals | (may_be_name & (tokens.capitals[firsts] | ~words.is_stop[firsts]))
    is_label = ~words.is_stop[firsts] & ~words.is_stop[ends - 1]
    is_label &= (lower_uses + capital_uses >= 2) | (count_in(tokens.capitals, firsts, ends) == lengths)
    long_fits &= (is_own | is_label) & ((tokens.commas_in(firsts, ends) == 0) | (ways & HAS_COMMA > 0))
    return fits & np.where(lengths > 1, long_fits, ~tokens.is_letter[firsts])


@kernel
def _left_to_right(lengths: Offsets) -> Offsets:
    firsts, count, at = np.empty_like(lengths), 0, 0
    while at < len(lengths):
        firsts[count] = at
        count += lengths[at] > 0
        at += max(lengths[at], 1)
    return firsts[:count]
