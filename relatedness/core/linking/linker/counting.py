"""How often each phrase is mentioned, and how often an article that mentions it links to each candidate."""

import numpy as np

from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Array, Ids
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.graph.adjacency import are_linked
from relatedness.core.linking.linker.aliases import (
    IS_TITLE,
    NO_INNER_CAPITAL,
    NOT_ALL_CAPITALS,
    OWN_NAME,
    AliasTable,
)
from relatedness.core.linking.linker.mentions import find_mentions
from relatedness.core.linking.linker.model import Counts
from relatedness.core.linking.linker.spelling import COMMA, LOWER, SPACE, find
from relatedness.core.linking.linker.usage import Usage
from relatedness.core.linking.linker.words import Words
from relatedness.core.storage.index import Index

MOST_ARTICLES = 20_000  # in a sample, so that a count takes two bytes
USUAL_NOUN_SHARE, LEAST_NOUN_SHARE = 0.12, 0.08


def count_in_prose(index: Index, phrases: AliasTable, words: Words, articles: Ids) -> Counts:
    """From the texts of some articles."""
    mentions = find_mentions(words, phrases)
    source, case = articles[mentions.text], (mentions.name_chance > 0.5).astype(np.intp)
    owners, entries = phrases.candidates(mentions.phrases)

    def any_of(marked: Array) -> Array:
        return np.bincount(owners[marked], minlength=len(mentions)) > 0

    # An article does not link to itself, and links a term once however often it mentions it.
    counted = np.flatnonzero(
        (mentions.phrases >= 0) & ~mentions.case_unknown & ~any_of(phrases.terms[entries] == source[owners])
    )
    keys = combined(phrases.keys[mentions.phrases[counted]], 2 * source[counted] + case[counted])
    is_first = np.zeros(len(mentions), np.bool_)
    is_first[counted[Interner().add(keys)[1]]] = True
    # "Maine" is no mention of Augusta, Maine in an article that links to both.
    linked = are_linked(index.graph.links, source[owners], phrases.terms[entries])
    is_own = phrases.ways[entries] & OWN_NAME > 0
    hits = linked & is_first[owners] & (is_own | ~any_of(linked & is_own)[owners])

    seen, found = np.zeros((len(phrases.keys), 2), np.uint16), np.zeros((len(phrases.terms), 2), np.uint16)
    np.add.at(seen, (mentions.phrases[is_first], case[is_first]), 1)
    np.add.at(found, (entries[hits], case[owners[hits]]), 1)
    nouns = any_of(linked) & (case == 0)
    beside = _beside(words, mentions.firsts[nouns], mentions.ends[nouns])
    return Counts(seen, found, beside, _nouns(words, beside[:, 0]))


def _nouns(words: Words, before_nouns: Array) -> Array:
    """A noun often follows a word such as "the", and then ends its phrase."""
    tokens = words.tokens
    is_noun = tokens.after(words.is_stop & (before_nouns[words.entries] > 0.3))
    is_noun &= tokens.before(words.is_stop) | (tokens.gaps[1:] >= COMMA)
    found, uses = (
        np.bincount(words.entries[at], minlength=len(before_nouns))
        for at in (is_noun, tokens.shapes == LOWER)
    )
    return (found + 2 * USUAL_NOUN_SHARE) / (uses + 2) > LEAST_NOUN_SHARE


def _beside(words: Words, firsts: Array, ends: Array) -> Array:
    spaced, size = words.tokens.gaps == SPACE, len(words.usage.capital_share)
    columns = []
    for places, possible in (firsts[spaced[firsts]] - 1, spaced[1:]), (ends[spaced[ends]], spaced[:-1]):
        found, uses = (np.bincount(words.entries[at], minlength=size) for at in (places, possible))
        columns.append(np.log((found + 3) / (uses * len(places) / max(uses.sum(), 1) + 3)))
    return np.stack(columns, axis=1).astype(np.float32)


def estimate_counts(index: Index, phrases: AliasTable, names: Words) -> Counts:
    """Without prose, a label's uses stand for its links, and a word's frequency for its mentions."""
    usage, articles = names.usage, index.manifest.articles
    frequencies = 0.05 * articles * usage.is_listed
    if not index.manifest.links_only:
        vocabulary = vocabulary_of(index)
        word = vocabulary.spellings.find(names.tokens.forms, names.alphabet)
        entries = find(usage.keys, names.tokens.form_keys)
        frequencies[entries[word >= 0]] = articles * np.exp(-vocabulary.idf[word[word >= 0]])
    seen, phrase = (
        np.add.reduceat(phrases.uses, phrases.offsets[:-1]) * np.float32(1.3),
        find(phrases.keys, usage.keys),
    )
    seen[phrase[phrase >= 0], 0] += (frequencies * (1 - usage.capital_share))[:-1][phrase >= 0]
    scale = np.float32(min(1, MOST_ARTICLES / articles))

    def scaled(counts: Array) -> Array:
        return np.ceil(scale * counts).clip(max=MOST_ARTICLES).astype(np.uint16)

    return Counts(
        scaled(seen), scaled(phrases.uses), np.zeros((len(frequencies), 2), np.float32), ~usage.is_listed
    )


def proper_shares(index: Index, phrases: AliasTable, usage: Usage) -> Array:
    """Of each term, the share of its mentions that have a capital. For a term with few, its title decides."""
    size = len(index.names.offsets) - 1
    lower, capital = (np.bincount(phrases.terms, uses, size) for uses in phrases.uses.T)
    titles = np.flatnonzero(phrases.ways & IS_TITLE)
    word = find(usage.keys, phrases.keys[phrases.offsets.searchsorted(titles, "right") - 1])
    plain = NO_INNER_CAPITAL | NOT_ALL_CAPITALS
    by_title = np.full(size, 0.5)
    by_title[phrases.terms[titles]] = np.select(
        [phrases.ways[titles] & plain != plain, word >= 0], [0.97, usage.capital_share[word]], 0.3
    )
    # Lists and sentences begin with a capital, so a link in lower case says more.
    return ((capital + 3 * by_title) / (capital + 3 * lower + 3)).astype(np.float32)
