"""How often each phrase is mentioned, and how often an article that mentions it links to each candidate."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Array, Ids
from relatedness.core.arrays.ragged import spans
from relatedness.core.arrays.strings import Strings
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
from relatedness.core.linking.linker.spelling import COMMA, LOWER, SPACE, find, read_tokens
from relatedness.core.linking.linker.usage import Usage
from relatedness.core.linking.linker.words import Words
from relatedness.core.storage.index import Index

MOST_ARTICLES = 20_000  # in a sample, so that a count takes two bytes
USUAL_NOUN_SHARE, LEAST_NOUN_SHARE = 0.12, 0.08


class _Linked(NamedTuple):
    """What some articles mention and link. The first two are places in the arrays of `Counts`."""

    seen: tuple[Array, Array]
    found: tuple[Array, Array]
    beside: Array  # for each side of a linked common noun, how often each word is there, and could be
    words: Words


def count_in_prose(index: Index, phrases: AliasTable, usage: Usage, texts: Strings, articles: Ids) -> Counts:
    """From the paragraphs of some articles, which are in order."""

    def read(block: Array) -> _Linked:
        paragraphs, alphabet = spans(starts[block], lengths[block]), index.lexicon.alphabet
        words = Words(read_tokens(texts.take(paragraphs), alphabet), usage, alphabet)
        return _linked(index, phrases, words, articles[paragraphs])

    _, starts, lengths = np.unique(articles, return_index=True, return_counts=True)
    blocks = list(in_blocks(read, len(starts), 2048))
    seen, found = np.zeros((len(phrases.keys), 2), np.uint16), np.zeros((len(phrases.terms), 2), np.uint16)
    for block in blocks:
        np.add.at(seen, block.seen, 1)
        np.add.at(found, block.found, 1)
    there, uses = np.sum([block.beside for block in blocks], axis=0).swapaxes(0, 1)
    expected = uses * there.sum(axis=1, keepdims=True) / uses.sum(axis=1, keepdims=True).clip(min=1)
    beside = np.log((there + 3) / (expected + 3)).T.astype(np.float32, order="C")
    as_noun, in_lower_case = np.sum([_nouns(block.words, beside[:, 0]) for block in blocks], axis=0)
    noun_shares = (as_noun + 2 * USUAL_NOUN_SHARE) / (in_lower_case + 2)
    return Counts(seen, found, beside, noun_shares > LEAST_NOUN_SHARE)


def _linked(index: Index, phrases: AliasTable, words: Words, articles: Ids) -> _Linked:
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

    nouns, spaced = any_of(linked) & (case == 0), words.tokens.gaps == SPACE
    firsts, ends = mentions.firsts[nouns], mentions.ends[nouns]
    beside = (
        _uses(words, firsts[spaced[firsts]] - 1, spaced[1:]),
        _uses(words, ends[spaced[ends]], spaced[:-1]),
    )
    seen = mentions.phrases[is_first], case[is_first]
    return _Linked(seen, (entries[hits], case[owners[hits]]), np.array(beside), words)


def _nouns(words: Words, before_nouns: Array) -> Array:
    """A noun often follows a word such as "the", and then ends its phrase."""
    tokens = words.tokens
    is_noun = tokens.after(words.is_stop & (before_nouns[words.entries] > 0.3))
    is_noun &= tokens.before(words.is_stop) | (tokens.gaps[1:] >= COMMA)
    return _uses(words, is_noun, tokens.shapes == LOWER)


def _uses(words: Words, *places: Array) -> Array:
    """How often each of the wiki's words stands at some places, and at others."""
    return np.array([np.bincount(words.entries[at], minlength=len(words.usage.is_listed)) for at in places])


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
