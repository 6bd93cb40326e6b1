"""Names: runs of capitalised words, which are cut only where one name ends and another begins."""

import numpy as np

from relatedness.core.arrays.hashing import combined
from relatedness.core.arrays.kernels import Array, Mask
from relatedness.core.linking.linker.aliases import OWN_NAME, WELL_KNOWN, AliasTable
from relatedness.core.linking.linker.spelling import HYPHEN, LOWER, UPPER, find
from relatedness.core.linking.linker.words import Words

LONGEST_NAME = 16  # in words

Name = tuple[int, int, int]  # its first word, its end, and its phrase or -1


def named_words(words: Words) -> Mask:
    tokens = words.tokens
    named = words.name_chance > np.where(words.without_case, 0.8, 0.5)
    # A letter on its own is no name, but an initial is part of one.
    named &= ~tokens.is_letter | (tokens.gaps[1:] == HYPHEN) | (tokens.gaps[:-1] == HYPHEN)
    # The first word of a sentence belongs to the name that follows, unless it is hardly ever in one.
    opens = words.case_unknown & tokens.capitals & ~words.without_case & ~words.is_stop & tokens.before(named)
    return named | (opens & ((words.capital_share > 0.1) | tokens.before(words.is_common)))


def long_names(
    words: Words, named: Mask, phrases: AliasTable, matches: tuple[Array, Array, Array]
) -> list[Name]:
    """Those of several words. `matches` has the first word, the end and the phrase of each known span."""
    firsts, ends, found = (column[named[matches[0]]].tolist() for column in matches)
    cutter = _Cutter(words, named, phrases, dict(zip(zip(firsts, ends, strict=True), found, strict=True)))
    edges = np.flatnonzero(np.diff(_bonds(words, named))).reshape(-1, 2).tolist()
    return [
        name
        for first, last in edges
        for start in range(first, last + 1, LONGEST_NAME)
        for name in cutter.cut(start, min(start + LONGEST_NAME, last + 1))
        if name[1] - name[0] > 1
    ]


def _bonds(words: Words, named: Mask) -> Mask:
    """Whether each word is in one run with the word before it."""
    tokens, usage = words.tokens, words.usage
    named = named & ~words.is_weekday
    # "The" may begin a title, but it does not make an unknown name of a known one.
    named &= ~(words.is_stop & (tokens.sizes < 4) & ~tokens.is_letter & ~tokens.after(named))
    bonds = np.append(named & tokens.after(named), False)

    is_small = (tokens.shapes == LOWER) & ~named & ~words.without_case
    small = np.flatnonzero(is_small & tokens.after(named))
    is_possessive = (tokens.gaps[small] == HYPHEN) & tokens.is_letter[small] & tokens.before(named)[small]
    # "Bank of Ghana" and "Women's League" go on, unlike "Smith of Boston" and "Britain's Blair".
    joins = (np.isin(tokens.keys[small], usage.genitive) | is_possessive) & ~words.is_uncommon[small - 1]
    joins |= find(usage.joints, combined(tokens.keys[small - 1], tokens.keys[small])) >= 0
    small = small[(joins & ~words.is_role[small - 1]) | words.is_particle[small]]
    leads = tokens.before(named)
    one = small[leads[small]]
    two = small[tokens.before(leads & is_small & (words.is_stop | words.is_particle))[small]]
    bonds[np.concatenate([one, one + 1, two, two + 1, two + 2])] = True
    return bonds


class _Cutter:
    def __init__(
        self, words: Words, named: Mask, phrases: AliasTable, known: dict[tuple[int, int], int]
    ) -> None:
        self.words, self.named, self.phrases, self.known = words, named, phrases, known
        self.is_personal = words.is_uncommon & (words.tokens.shapes != UPPER) & ~words.is_suffix
        self.before_name = words.tokens.before(named)

    def cut(self, first: int, end: int) -> list[Name]:
        if end - first == 1 or (first, end) in self.known:
            return [(first, end, self.known.get((first, end), -1))]
        if self.words.is_suffix[end - 1]:
            *before, (start, _, phrase) = self.cut(first, end - 1)
            return [*before, (start, end, phrase if self._is_title(start, end - 1) else -1)]
        for at in range(first + 1, end):
            if self.named[at - 1] and self.named[at] and self._parts_at(first, at, end):
                return self.cut(first, at) + self.cut(at, end)
            if not self.named[at] and self._is_placed_by(first, at, end):
                return self.cut(first, at) + self.cut(at + 1, end)
        return [(first, end, -1)]

    def _parts_at(self, first: int, at: int, end: int) -> bool:
        words, is_role = self.words, self.words.is_role
        if end - at > 1 and self._is_title(at, end):
            # "Senator | Barack Obama", "British | Prime Minister" and "Microsoft | Bill Gates"
            follows = words.is_common[at - 1] or (first, at) in self.known
            return is_role[at - 1] or is_role[end - 1] or (follows and self.is_personal[at:end].all())
        if is_role[at - 1]:
            # "President | Hollande", but not "Flying Doctor | Service"
            is_person = not (words.is_common[at] and words.is_common[end - 1])
            return not is_role[at] and (words.is_honorific[at - 1] or is_person)
        if is_role[end - 1] and self.before_name[end - 1]:
            # "Japanese | Finance Minister", before a name
            return (
                (first, at) in self.known
                and not words.is_common[at - 1]
                and not self.is_personal[at : end - 1].any()
            )
        if words.tokens.gaps[at] == HYPHEN and self._is_title(first, at, WELL_KNOWN):
            # "Iran-|Iraq"
            return self._is_title(at, end, WELL_KNOWN)
        if words.without_case[at]:
            # "paris | france", but not "michael jordan"
            return self._is_title(first, at, WELL_KNOWN)
        # "Chief Economist | Ann Kowalski"
        return at - first > 1 and end - at > 1 and words.is_common[at - 1] and self.is_personal[at:end].all()

    def _is_placed_by(self, first: int, at: int, end: int) -> bool:
        """As in "Nippon Steel Works | of | Japan", where the name is whole without its place."""
        is_whole = self.is_personal[first:at].any() or self.words.tokens.is_letter[at]
        return is_whole and not self.words.is_particle[at] and self._is_title(at + 1, end, WELL_KNOWN)

    def _is_title(self, first: int, end: int, fewest_uses: int = 0) -> bool:
        if (phrase := self.known.get((first, end))) is None:
            return False
        best = self.phrases.offsets[phrase]
        return bool(self.phrases.ways[best] & OWN_NAME and self.phrases.uses[best, 1] >= fewest_uses)
