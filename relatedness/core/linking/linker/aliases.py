"""The alias table: every phrase that may mean a term. These are its names, and short forms of its title."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Array, Ids, Keys, Mask, Offsets, on_all_cores
from relatedness.core.arrays.ragged import offsets_of, spans, stable_order
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.record import LABEL, REDIRECT, SENSE, TITLE
from relatedness.core.linking.linker.spelling import COMMA, NUMBER, UPPER, Tokens, count_in, read_tokens
from relatedness.core.linking.linker.usage import Usage
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.alphabet import Alphabet

# How a phrase names a term. A qualifier is what follows a comma or stands in brackets.
IS_TITLE, IS_REDIRECT, IS_LISTED, WITHOUT_QUALIFIER, LAST_WORDS, FIRST_WORDS, INITIALS, IS_VARIANT = (
    np.uint16(1 << bit) for bit in range(8)
)
# And how it is written, in at least one of those names.
NO_INNER_CAPITAL, NOT_ALL_CAPITALS, HAS_COMMA = (np.uint16(1 << bit) for bit in range(8, 11))
OWN_NAME = IS_TITLE | IS_REDIRECT | WITHOUT_QUALIFIER
WRITING = NO_INNER_CAPITAL | NOT_ALL_CAPITALS | HAS_COMMA
WAY_OF_KIND = np.array([IS_TITLE, IS_REDIRECT, 0, IS_LISTED], np.uint16)

MOST_WORDS = 12
MOST_CANDIDATES = 12
WELL_KNOWN = 10  # links that show a name
BEST_KNOWN_TERMS = 100_000  # only the most linked get short forms and variants
MANY_NAMES = 1_000_000  # a wiki with more does without the labels that one link shows, and rare red links
SLICE = 100_000  # names


class AliasTable(NamedTuple):
    """The candidates of phrase p are `offsets[p]` to `offsets[p + 1]`, the likeliest first."""

    keys: Keys  # sorted
    offsets: Offsets
    terms: Ids
    ways: Array  # of each candidate, the bits above
    uses: (
        Array  # of each candidate, how many links show the phrase in lower case, and how many with a capital
    )
    goes_on: Mask  # by the first bits of a key: whether a longer phrase may begin with those words

    def candidates(self, phrases: Array) -> tuple[Offsets, Offsets]:
        """All the candidates of some phrases, after the place of each one's phrase. -1 has none."""
        starts = self.offsets[phrases]
        counts = np.where(phrases < 0, 0, self.offsets[phrases + 1] - starts)
        return np.repeat(np.arange(len(phrases)), counts), spans(starts, counts)


class _Spans(NamedTuple):
    """Spans of words that name terms."""

    tokens: Tokens
    firsts: Array
    ends: Array
    terms: Array
    ways: Array | np.uint16
    uses: Array | int = 0

    def where(self, kept: Mask) -> "_Spans":
        return _Spans(self.tokens, *(each[kept] if np.ndim(each) else each for each in self[1:]))  # type: ignore[index, arg-type]


class _Entries(NamedTuple):
    keys: Array
    terms: Array
    ways: Array
    uses: Array


def build_aliases(index: Index, usage: Usage, report: Report) -> AliasTable:
    names, endings = index.names, _endings(index)
    goes_on = np.zeros(4 << len(names.kinds).bit_length(), np.bool_)

    def read(terms: tuple[int, int]) -> _Entries:
        return _merged(_joined([_entries(each, goes_on) for each in _names(index, usage, endings, *terms)]))

    cuts = np.unique(names.offsets.searchsorted([*range(0, len(names.kinds), SLICE), len(names.kinds)]))
    pieces = []
    for piece in on_all_cores(read, pairwise(cuts.tolist())):
        pieces.append(piece)
        report("Indexing phrases", len(pieces), len(cuts) - 1)
    entries = _joined(pieces)
    del pieces
    merit = entries.uses.sum(axis=1) + 2 * (entries.ways & OWN_NAME > 0) + (entries.ways & IS_LISTED > 0)
    # Among equals the most linked term stays first, since the entries are in the order of their terms.
    order = stable_order(-merit.astype(np.int32))
    order = order[_key_order(entries.keys[order])]
    firsts = np.flatnonzero(np.diff(entries.keys[order], prepend=np.uint64(0)))
    counts = np.diff(firsts, append=len(order)).clip(max=MOST_CANDIDATES)
    keys, kept = entries.keys[order[firsts]], order[spans(firsts, counts)]
    return AliasTable(
        keys, offsets_of(counts), entries.terms[kept], entries.ways[kept], entries.uses[kept], goes_on
    )


def slots(goes_on: Mask, keys: Keys) -> Array:
    return (keys >> np.uint64(64 - (len(goes_on) - 1).bit_length())).astype(np.intp)


def _entries(found: _Spans, goes_on: Mask) -> _Entries:
    """Also marks how each phrase begins in `goes_on`. A number alone is no phrase."""
    tokens, firsts, ends = found[:3]
    found = found.where((ends - firsts <= MOST_WORDS) & (count_in(tokens.shapes != NUMBER, firsts, ends) > 0))
    firsts, ends, lengths = found.firsts, found.ends, found.ends - found.firsts
    beginnings = tokens.phrase_keys(np.repeat(firsts, lengths - 1), spans(firsts + 1, lengths - 1))
    goes_on[slots(goes_on, beginnings)] = True
    inner_capital = count_in(tokens.capitals, firsts + 1, ends) > 0
    ways = found.ways | NO_INNER_CAPITAL * ~inner_capital | HAS_COMMA * (tokens.commas_in(firsts, ends) > 0)
    ways |= NOT_ALL_CAPITALS * (count_in(tokens.shapes == UPPER, firsts, ends) < lengths)
    capital = inner_capital | tokens.capitals[firsts]
    uses = np.stack([found.uses * ~capital, found.uses * capital], axis=1).astype(np.float32)
    return _Entries(tokens.phrase_keys(firsts, ends), found.terms, ways, uses)


def _names(index: Index, usage: Usage, endings: list[str], first: int, end: int) -> Iterator[_Spans]:
    """All that some consecutive terms may be called."""
    names, alphabet = index.names, index.lexicon.alphabet
    own = np.arange(names.offsets[first], names.offsets[end])
    terms = np.repeat(np.arange(first, end, dtype=np.int32), np.diff(names.offsets[first : end + 1]))
    if len(names.kinds) > MANY_NAMES:
        is_sure = np.where(names.kinds[own] == LABEL, names.uses[own] > 1, terms < index.manifest.articles)
        kept = is_sure | ((names.kinds[own] == TITLE) & (index.graph.into.lengths(terms) > 2))
        own, terms = own[kept], terms[kept]
    kinds, uses, tokens = names.kinds[own], names.uses[own], read_tokens(names.texts.take(own), alphabet)
    firsts, ends = tokens.offsets[:-1], tokens.offsets[1:]
    # The label "London, England" is two mentions. A disambiguation page may link more than its entries.
    is_pair = (kinds == LABEL) & (tokens.commas_in(firsts, ends) > 0)
    describes = (kinds == SENSE) & (uses == 0) & (count_in(tokens.shapes == UPPER, firsts, ends) == 0)
    whole = _Spans(tokens, firsts, ends, terms, WAY_OF_KIND[kinds], uses * (kinds == LABEL))
    yield whole.where(~is_pair & ~describes)

    breaks = np.flatnonzero(tokens.gaps >= COMMA)
    bare_ends = breaks.take(breaks.searchsorted(firsts, "right"), mode="clip")
    bare = _Spans(tokens, firsts, bare_ends, terms, WITHOUT_QUALIFIER)
    yield bare.where((kinds == TITLE) & (bare_ends < ends))

    is_known = (
        (kinds <= REDIRECT) & (ends > firsts) & (terms < min(BEST_KNOWN_TERMS, index.manifest.articles))
    )
    yield from _parts(bare.where(is_known & (kinds == TITLE)), usage)
    plain = np.flatnonzero(is_known & (bare_ends == ends))
    yield from _variants(tokens, plain, terms[plain], endings, alphabet)


def _parts(titles: _Spans, usage: Usage) -> Iterator[_Spans]:
    """The first and last words of short proper names."""
    tokens, firsts, ends = titles[:3]
    small = count_in(~tokens.capitals & ~usage.is_particle[usage.of(tokens)], firsts, ends)
    for length in 1, 2:
        names = titles.where((small == 0) & (ends - firsts > length) & (ends - firsts <= 4))
        yield names._replace(firsts=names.ends - length, ways=LAST_WORDS)
        yield names._replace(ends=names.firsts + length, ways=FIRST_WORDS)


def _variants(
    tokens: Tokens, titles: Array, terms: Ids, endings: list[str], alphabet: Alphabet
) -> Iterator[_Spans]:
    """Some titles as their initials, without accents, and with the usual endings."""

    def spelt(variants: Strings, kept: Mask, way: np.uint16) -> _Spans:
        words = read_tokens(variants, alphabet)
        return _Spans(words, words.offsets[:-1], words.offsets[1:], terms[kept], way)

    texts, firsts, ends = tokens.texts.take(titles), tokens.offsets[titles], tokens.offsets[titles + 1]
    long = count_in(tokens.capitals, firsts, ends) >= 3
    yield spelt(tokens.initials(firsts[long], ends[long]), long, INITIALS)
    stripped = alphabet.strip_accents(texts)
    accented = stripped.lengths() != alphabet.folded(texts).lengths()
    yield spelt(Strings.of(list(map(str.title, stripped.take(accented).texts()))), accented, IS_VARIANT)
    common = (count_in(tokens.capitals, firsts + 1, ends) == 0) & (tokens.shapes[firsts] != UPPER)
    in_turn = np.c_[np.flatnonzero(common), np.full(common.sum(), texts.size)].ravel()
    for ending in endings:
        data, offsets = Strings.joined([texts, Strings.of([ending])]).take(in_turn)
        yield spelt(Strings(data, offsets[::2].copy()), common, IS_VARIANT)


def _endings(index: Index) -> list[str]:
    """What labels most often add to a title, such as the "s" of English plurals."""
    names = index.names
    labels = np.flatnonzero(names.kinds[:SLICE] == LABEL)
    titles = index.titles(names.offsets.searchsorted(labels, "right") - 1)
    counts = Counter(
        label[len(title) :]
        for label, title in zip(names.texts.take(labels).texts(), titles, strict=True)
        if label[1:].startswith(title[1:]) and label[len(title) :].isalpha() and label.islower()
    )
    return [ending for ending, count in counts.most_common(4) if count > 0.1 * counts.total()]


def _joined(pieces: list[_Entries]) -> _Entries:
    return _Entries(*map(np.concatenate, zip(*pieces, strict=True)))


def _key_order(keys: Keys) -> Ids:
    """A stable argsort. Sorting by the first bits is quick, and leaves little to do."""
    order = stable_order(keys >> np.uint64(33))
    return order[keys[order].argsort(kind="stable")]


def _merged(entries: _Entries) -> _Entries:
    """One entry for each phrase of a term, in the order of the terms."""
    numbers, firsts = Interner().add(combined(entries.keys, entries.terms))
    ways = np.zeros(len(firsts), np.uint16)
    np.bitwise_or.at(ways, numbers, entries.ways.astype(np.uint16))
    uses = np.stack([np.bincount(numbers, each) for each in entries.uses.T], axis=1, dtype=np.float32)
    order = stable_order(entries.terms[firsts])
    return _Entries(entries.keys[firsts[order]], entries.terms[firsts[order]], ways[order], uses[order])
