"""Short forms that follow a full name in the same text: a surname, a name's first word, or its initials."""

import numpy as np

from relatedness.core.arrays.kernels import Array, Mask, Offsets
from relatedness.core.linking.linker.aliases import OWN_NAME, WELL_KNOWN, AliasTable
from relatedness.core.linking.linker.mentions import Mentions
from relatedness.core.linking.linker.spelling import HYPHEN, LOWER, SHORTENED, UPPER, count_in, find


def full_names(mentions: Mentions, phrases: AliasTable, proper: Array) -> Offsets:
    """For each mention, the one whose meaning it takes: the latest full name that it shortens, or itself."""
    words, tokens, firsts, ends = mentions.words, mentions.words.tokens, mentions.firsts, mentions.ends
    is_full = count_in(words.name_chance > 0.5, firsts + 1, ends) > 0
    is_short = (
        mentions.is_single & (tokens.capitals[firsts] | words.without_case[firsts]) & ~words.is_stop[firsts]
    )

    # "Germany" after "West Germany" stands on its own, and "Jordan" after "Michael Jordan" does not.
    is_known, is_famous = _first_words_alone(mentions, phrases, proper)
    never = np.zeros(len(mentions), np.bool_)
    small = (tokens.shapes == LOWER) & ~words.is_particle & ~words.without_case
    is_plain = count_in(small, firsts, ends) + tokens.commas_in(firsts, ends) == 0
    lasts = ends - 1 - words.is_suffix[ends - 1]
    is_hyphened = (tokens.gaps[lasts] == HYPHEN) & (tokens.shapes[lasts - 1] != SHORTENED)
    is_person = words.is_uncommon[firsts] & ~is_famous & ~is_hyphened

    acronyms = words.alphabet.folded(tokens.initials(firsts, ends)).hashes().tolist()
    texts, first_words, last_words = (
        mentions.text.tolist(),
        tokens.keys[firsts].tolist(),
        tokens.keys[lasts].tolist(),
    )
    is_upper, is_one_word = tokens.shapes[firsts] == UPPER, firsts == lasts
    # By text, short form and whether it is an acronym: the full name, and who stands alone all the same.
    named: dict[tuple[int, int, bool], tuple[int, Mask]] = {}

    def remember(mention: int) -> None:
        text = texts[mention]
        named[text, acronyms[mention], True] = mention, is_famous
        if is_plain[mention]:
            always_follows = is_person[mention] or is_one_word[mention]
            named[text, first_words[mention], False] = mention, is_known
            named[text, last_words[mention], False] = mention, never if always_follows else is_known

    # A headline may use a short form before the name comes.
    for mention in np.flatnonzero(is_full)[::-1].tolist():
        remember(mention)
    followed = np.arange(len(mentions))
    for mention in np.flatnonzero(is_full | is_short).tolist():
        if is_full[mention]:
            remember(mention)
            continue
        short = texts[mention], first_words[mention]
        found = named.get((*short, False)) or named.get((*short, bool(is_upper[mention])))
        if found and not found[1][mention]:
            followed[mention] = found[0]
    return followed


def _first_words_alone(mentions: Mentions, phrases: AliasTable, proper: Array) -> tuple[Mask, Mask]:
    """Whether each mention's first word has a meaning of its own, and whether a well-known one."""
    words, firsts = mentions.words, mentions.firsts
    alone = find(phrases.keys, words.tokens.keys[firsts])
    best, known = phrases.offsets[alone[alone >= 0]], alone >= 0
    uses, is_title = np.zeros(len(alone)), known.copy()
    uses[known] = phrases.uses[best, 1]
    is_plausible = (proper[phrases.terms[best]] > 0.7) | (words.capital_share[firsts[known]] < 0.3)
    is_title[known] = (phrases.ways[best] & OWN_NAME > 0) & is_plausible
    return is_title | (uses >= 2), uses >= WELL_KNOWN
