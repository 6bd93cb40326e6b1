"""The words of some texts in the light of how a wiki uses them: above all, which are parts of names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatedness.core.arrays.hashing import combined
from relatedness.core.arrays.kernels import Array, Mask
from relatedness.core.linking.linker.spelling import (
    LOWER,
    NUMBER,
    PAUSE,
    SHORTENED,
    UPPER,
    Tokens,
    count_in,
    word_keys,
)
from relatedness.core.linking.linker.usage import Usage, endings
from relatedness.core.text.alphabet import Alphabet

# News has habits that an encyclopedia does not teach.
HONORIFICS = "mr mrs ms dr prof sen rep gov"
OFFICES = "minister secretary president chairman chairwoman director spokesman spokeswoman governor senator"
SUFFIXES = "inc corp co ltd plc llc ag gmbh nv sa spa jr"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
SHORTEST_HEADLINE = 6  # in words; a shorter line of capitalised words may well be one name


@dataclass(frozen=True)
class Words:
    tokens: Tokens
    usage: Usage
    alphabet: Alphabet

    @cached_property
    def entries(self) -> Array:
        return self.usage.of(self.tokens)

    @cached_property
    def capital_share(self) -> Array:
        by_ending = self.usage.by_ending[endings(self.tokens)][self.tokens.form]
        return np.where(self.entries < 0, by_ending, self.usage.capital_share[self.entries])

    @cached_property
    def is_common(self) -> Mask:
        return (self.capital_share < 0.5) & (self.entries >= 0)

    @cached_property
    def is_uncommon(self) -> Mask:
        """The wiki has it only in names, or not at all."""
        return (self.capital_share > 0.9) | (self.entries < 0)

    @cached_property
    def is_stop(self) -> Mask:
        """The lists of stop words also hold "new" and "us"."""
        upper = self.tokens.shapes == UPPER
        is_acronym = upper & ~self.tokens.after(upper) & ~self.tokens.before(upper)
        return self.usage.is_listed[self.entries] & (self.capital_share < 0.2) & ~is_acronym

    @cached_property
    def is_particle(self) -> Mask:
        return self.usage.is_particle[self.entries]

    @cached_property
    def is_role(self) -> Mask:
        return (self.usage.is_role[self.entries] & ~self.is_stop) | self.is_honorific | self._among(OFFICES)

    @cached_property
    def is_honorific(self) -> Mask:
        return self._among(HONORIFICS)

    @cached_property
    def is_suffix(self) -> Mask:
        return self._among(SUFFIXES)

    @cached_property
    def is_weekday(self) -> Mask:
        return self._among(WEEKDAYS)

    @cached_property
    def without_case(self) -> Mask:
        """The words of a text in lower case, and of a headline, whose capitals say nothing."""
        tokens = self.tokens
        in_lower_case = count_in(tokens.capitals, tokens.offsets[:-1], tokens.offsets[1:]) == 0
        bounds = np.flatnonzero(tokens.gaps > PAUSE)
        firsts, ends, lengths = bounds[:-1], bounds[1:], np.diff(bounds)

        def count(marked: Mask) -> Array:
            return count_in(marked, firsts, ends)

        lower, upper = tokens.shapes == LOWER, count(tokens.shapes == UPPER)
        in_capitals = (upper >= 3) & (upper + count(np.isin(tokens.shapes, [NUMBER, SHORTENED])) == lengths)
        stops = tokens.ends[ends - 1]
        is_punctuated = np.isin(tokens.texts.data.take(stops, mode="clip"), list(b'.,"'))
        is_punctuated &= stops < tokens.texts.offsets[tokens.text[firsts] + 1]
        is_headline = (lengths >= SHORTEST_HEADLINE) & ~is_punctuated & (tokens.commas_in(firsts, ends) < 2)
        is_headline &= (count(lower & ~self.is_stop) == 0) & (4 * count(lower) <= lengths)
        is_headline &= count(tokens.capitals & (self.capital_share < 0.3)) >= 2
        return in_lower_case[tokens.text] | np.repeat(in_capitals | is_headline, lengths)

    @cached_property
    def case_unknown(self) -> Mask:
        tokens = self.tokens
        # The full stop of "U.S." may also end a sentence.
        after_initial = tokens.after(tokens.shapes == SHORTENED) & self.is_stop & (tokens.shapes != SHORTENED)
        opens = ((tokens.gaps[:-1] > PAUSE) | after_initial) & tokens.capitals & (tokens.shapes != UPPER)
        is_careless = (
            ~tokens.capitals & (self.capital_share > 0.98) & (self.usage.capital_uses[self.entries] > 20)
        )
        return self.without_case | opens | is_careless

    @cached_property
    def name_chance(self) -> Array:
        """How likely each word is to be written with a capital in the middle of an ordinary sentence."""
        tokens, unknown = self.tokens, self.case_unknown
        chance = np.where(unknown, self.capital_share, tokens.capitals).astype(np.float32)
        chance[tokens.shapes == NUMBER] = 0
        in_text = combined(tokens.keys, tokens.text)
        asked = np.flatnonzero(unknown & ~self.is_stop)
        chance[asked[np.isin(in_text[asked], in_text[tokens.capitals & ~unknown])]] = 1
        return chance

    def _among(self, words: str) -> Mask:
        return np.isin(self.tokens.form_keys, word_keys(words.split(), self.alphabet))[self.tokens.form]
