"""How a wiki uses each word: with a capital or without, inside names, and before them."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.hashing import combined
from relatedness.core.arrays.kernels import Array, Keys, Mask
from relatedness.core.arrays.ragged import sorted_unique
from relatedness.core.arrays.strings import hash_spans
from relatedness.core.linking.linker.spelling import COMMA, LOWER, NUMBER, SPACE, Tokens, count_in, find

STOP_WORD_USES = 20  # what being on the list of stop words counts for, in lower-case uses
FEWEST_USES = 3
ENDINGS = 1 << 14


class Usage(NamedTuple):
    """The arrays of words have one more entry, which stands for every word that the wiki does not use."""

    keys: Keys  # of the words, sorted
    capital_uses: Array  # not counting the starts of sentences
    capital_share: Array
    is_listed: Mask  # as a stop word
    is_particle: Mask  # "van" and "de" join the parts of a name
    is_role: Mask  # "president" and "singer" come before a person's name
    by_ending: Array  # the capital share of rare words, by their last letters
    genitive: Keys  # the word that most often stands between two capitals, such as "of"; or none
    joints: Keys  # sorted: pairs of words such as "Institute for", after which a name goes on

    def of(self, tokens: Tokens) -> Array:
        """The entry of each word."""
        return find(self.keys, tokens.form_keys)[tokens.form]


def endings(tokens: Tokens) -> Array:
    """A number for the last letters of each distinct word."""
    data, offsets = tokens.forms
    return (hash_spans(data, np.maximum(offsets[:-1], offsets[1:] - 3), offsets[1:]) % ENDINGS).astype(
        np.intp
    )


def learn_usage(names: Tokens, prose: Tokens, stop_words: Keys) -> Usage:
    """From link labels and titles, and from prose, of which there may be none."""
    keys = sorted_unique(np.concatenate([names.form_keys, prose.form_keys, stop_words]))
    is_listed = np.append(np.isin(keys, stop_words), False)
    name_forms, prose_forms = find(keys, names.form_keys), find(keys, prose.form_keys)
    name_words, prose_words = name_forms[names.form], prose_forms[prose.form]

    def in_names(chosen: Array) -> Array:
        return np.bincount(name_words[chosen], minlength=len(is_listed))

    def in_prose(chosen: Array) -> Array:
        return np.bincount(prose_words[chosen], minlength=len(is_listed))

    # Every title begins with a capital, so that one counts only if another follows.
    tells = (names.gaps[:-1] <= COMMA) | (names.before(names.capitals) & ~is_listed[name_words])
    capital = in_names(names.capitals & tells) + in_prose(prose.capitals & (prose.gaps[:-1] <= COMMA))
    lower = in_names(names.shapes == LOWER) + in_prose(prose.shapes == LOWER)
    uses = capital + lower
    # Without prose, only the list of stop words shows how common they are in lower case.
    listed_uses = max(STOP_WORD_USES, 0.001 * (len(names) - len(prose)))
    share = (capital + 0.19) / (uses + listed_uses * is_listed + 0.2)

    joins = in_names(_leads(names) & names.after(names.capitals))
    is_particle = (joins >= FEWEST_USES) & (in_names(_leads(names)) + in_prose(_leads(prose)) > 0.7 * lower)
    is_particle &= lower < 0.005 * len(names) + 0.001 * len(prose)

    firsts, lasts = _personal_names(names, share[name_words])
    is_given = (in_names(firsts) >= FEWEST_USES) & (in_names(firsts) > in_names(lasts))
    roles = in_prose(
        prose.before(is_given[prose_words] & prose.before(prose.capitals)) & (prose.shapes != NUMBER)
    )
    # A role is a noun, so unlike "southern" it often closes a clause.
    is_noun = (in_prose(prose.gaps[1:] >= COMMA) > 0.04 * uses) & (share < 0.97) & ~is_given

    forms, ending = (
        np.concatenate([name_forms, prose_forms]),
        np.concatenate([endings(names), endings(prose)]),
    )
    rare = (uses[forms] > 0) & (uses[forms] < 10)
    named, every = (np.bincount(ending[rare], each, ENDINGS) for each in (share[forms[rare]], None))
    return Usage(
        keys=keys,
        capital_uses=capital.astype(np.float32),
        capital_share=share.astype(np.float32),
        is_listed=is_listed,
        is_particle=is_particle,
        is_role=(roles >= FEWEST_USES) & (roles > 0.01 * uses) & is_noun,
        by_ending=(0.9 * (named + 0.8) / (every + 1)).astype(np.float32),
        genitive=keys[joins[:-1] == max(joins.max(), FEWEST_USES)][:1],
        joints=_joints(names),
    )


def _leads(tokens: Tokens) -> Mask:
    """The small words that come before a capital."""
    return (tokens.shapes == LOWER) & (tokens.gaps[:-1] == SPACE) & tokens.before(tokens.capitals)


def _personal_names(names: Tokens, shares: Array) -> tuple[Array, Array]:
    """The first and last word of each name that has two or three words, none of them a common one."""
    firsts, ends = names.offsets[:-1], names.offsets[1:]
    lengths = ends - firsts
    kept = (
        (lengths >= 2) & (lengths <= 3) & (count_in(names.capitals & (shares > 0.9), firsts, ends) == lengths)
    )
    return firsts[kept], ends[kept] - 1


def _joints(names: Tokens) -> Keys:
    leads = _leads(names)
    small = np.flatnonzero(
        names.after(names.capitals) & (leads | ((names.shapes == LOWER) & names.before(leads)))
    )
    pairs = combined(names.keys[small - 1], names.keys[small])
    joints, firsts, uses = np.unique(pairs, return_index=True, return_counts=True)
    return joints[
        (uses >= FEWEST_USES) & (uses > 0.1 * np.bincount(names.form)[names.form[small[firsts] - 1]])
    ]
