"""Reading what was typed: as its words, together with one of the terms that it may name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.ragged import spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.config import EnsembleParameters
from relatedness.core.embeddings.vocabulary import (
    embeddings_of,
    find_words,
    lemmas_of,
    vocabulary_of,
    written_words,
)
from relatedness.core.graph.record import LABEL, REDIRECT, TITLE
from relatedness.core.linking.lookup import Queries
from relatedness.core.linking.phrases import are_ordinary, phrases_of
from relatedness.core.results import ReadAs, Scored
from relatedness.core.storage.index import Index, weakly_cached
from relatedness.core.text.sentences import LONGEST_DEFINITION, sentences

FEW_ARTICLES = 1_000  # so small a wiki has few redirects, and they are taken at their word
OPENING_WORDS = 5  # of a description, which stand in for the first sentence where a wiki kept no text
LABEL_USES, LABEL_SHARE = 2, 0.1  # what a label needs to be a sense of a word that has an article
LINKED_SHARE = 0.25  # and, of the articles that use a word with none, to be its usual sense


class Readings(NamedTuple):
    """Reading i takes the query `asked[i]` for the term `terms[i]`, or -1, and the words in row i."""

    asked: Array
    terms: Ids
    kinds: Array  # of the name by which the query leads to the term
    pinned: Mask
    words: Sparse  # those that the wiki knows, by their shares of the idf
    single: Mask  # it is one word
    common: Mask  # and that word is no name
    worded: Mask  # its words alone would do: all are known, and they are no name
    attested: Mask  # and the wiki itself writes them together

    @property
    def known(self) -> Mask:
        return (self.terms >= 0) | self.worded

    @property
    def usual(self) -> Mask:
        """Whether each is its query's first reading."""
        return np.diff(self.asked, prepend=-1) > 0

    def take(self, chosen: Array) -> "Readings":
        return Readings._make(column.take(chosen) for column in self)

    def share_term(self, a: Array, b: Array) -> Mask:
        return (self.terms[a] == self.terms[b]) & (self.terms[a] >= 0)

    def scored(self, a: Ids, b: Ids, scores: Scores, details: Mapping[str, Array] | None = None) -> Scored:
        read_as = np.where(self.terms >= 0, ReadAs.TERM, self.worded * ReadAs.WORDS)
        scores = np.where(self.known[a] & self.known[b], scores, np.nan)
        return Scored(scores, self.terms[a], self.terms[b], details or {}, read_as[np.array([a, b])])


@weakly_cached
def read(index: Index, queries: Queries) -> Readings:
    """Each query in its usual sense. A pinned article has its title's words, unless it has namesakes."""
    terms, texts = queries.first.copy(), list(queries.spellings)
    if len(pins := np.flatnonzero(queries.pinned)):
        has_own_name = (terms[pins] >= 0) & ~has_namesakes(index, terms[pins])
        for query, title, own in zip(
            pins.tolist(), index.titles(terms[pins].clip(0)), has_own_name, strict=True
        ):
            texts[query] = title if own else ""
    written = find_words(index, *written_words(index, texts))
    words, lengths = written.where(written.ids >= 0).normalised(1), written.lengths()
    worded = (lengths > 0) & (words.lengths() == lengths)
    attested = worded.copy()
    if phrases := np.flatnonzero(worded & (lengths > 1) & (terms < 0)).tolist():
        worded[phrases], attested[phrases] = are_ordinary(index, [texts[query] for query in phrases])
    kinds = np.full(len(terms), LABEL, np.uint8)
    kinds[terms >= 0] = queries.kinds[queries.senses.starts[terms >= 0]]
    common = worded & (lengths == 1)
    common[common] = phrases_of(index).common[words.ids[words.offsets[:-1][common]]]
    if len(untitled := np.flatnonzero(common & (terms >= 0) & (kinds > REDIRECT))):
        terms[untitled[_stay_words(index, queries, untitled, words.take(untitled).ids)]] = -1
    asked, single = np.arange(len(terms)), lengths == 1
    return Readings(asked, terms, kinds, queries.pinned, words, single, common, worded, attested)


def _stay_words(index: Index, queries: Queries, untitled: Array, words: Ids) -> Mask:
    """A link that says "place" does not make that word mean Webpage, nor is "venom" usually Venom (band)."""
    firsts, users = (
        queries.senses.starts[untitled],
        index.manifest.articles / np.exp(vocabulary_of(index).idf[words]),
    )
    return queries.listed[firsts] | (queries.uses[firsts] < LINKED_SHARE * users)


def has_namesakes(index: Index, terms: Ids) -> Mask:
    return index.lexicon.shared_names(index.names, terms).lengths() > 0


def likely_senses(
    queries: Queries, firsts: Readings, parameters: EnsembleParameters
) -> tuple[Readings, Scores]:
    """The first readings and their alternatives, with how much better each must fit to be chosen."""
    as_word = firsts.terms < 0
    counts = (queries.senses.lengths() + as_word).clip(max=parameters.max_senses)
    every, ranks = firsts.take(np.repeat(firsts.asked, counts)), spans(np.zeros_like(counts), counts)
    later = np.flatnonzero(ranks)
    first = queries.senses.starts[every.asked[later]]
    places = first + ranks[later] - as_word[every.asked[later]]
    every.terms[later], every.kinds[later] = queries.senses.ids[places], queries.kinds[places]
    rarer = np.maximum(np.log1p(queries.uses[first]) - np.log1p(queries.uses[places]), 0)
    costs = np.zeros(len(ranks))
    costs[later] = parameters.sense_margin + parameters.rare_sense_margin * rarer
    # "ocean" sometimes labels a link to the Pacific, which makes that no sense of the word.
    is_sense = queries.listed[places] | (
        queries.uses[places] >= np.maximum(LABEL_USES, LABEL_SHARE * queries.uses[first])
    )
    likely = np.delete(np.arange(len(ranks)), later[~is_sense])
    return every.take(likely), costs[likely]


def are_same(index: Index, queries: Queries, readings: Readings, a: Ids, b: Ids) -> Mask:
    """Whether two first readings are one text, one word in any inflection, or two names of one thing."""
    same, alike = a == b, np.flatnonzero((a != b) & (readings.terms[a] == readings.terms[b]))
    if not len(alike):
        return same
    a, b = a[alike], b[alike]
    titled = (readings.terms >= 0) & (readings.kinds <= REDIRECT)
    found = titled[a] & titled[b] & ~_are_different_words(index, queries, readings, a, b)
    # The lemmas are compared as text, since a derived word such as "unselfish" borrows another's number.
    words = readings.words
    keys = Strings(words.ids.view(np.uint8), words.offsets * words.ids.itemsize).hashes()
    for pair in np.flatnonzero(~found & (keys[a] == keys[b]) & readings.known[a]).tolist():
        first, second = (lemmas_of(index, queries.spellings[side[pair]]) for side in (a, b))
        found[pair] = first == second
    same[alike] = found
    return same


def _are_different_words(index: Index, queries: Queries, readings: Readings, a: Ids, b: Ids) -> Mask:
    """Wikis also redirect words that are only related: big and small to Size, or illiteracy to Literacy."""
    redirects = readings.common & ~readings.pinned & (readings.kinds == REDIRECT)
    different = redirects[a] & redirects[b]
    if not index.manifest.links_only and index.manifest.articles >= FEW_ARTICLES:
        redirects &= np.isin(readings.asked, [a, b]) & (readings.terms < index.manifest.articles)
        for query in np.flatnonzero(redirects).tolist():
            word = readings.words.ids[readings.words.offsets[query]]
            redirects[query] = not _is_other_name(
                index, queries.spellings[query], word, readings.terms[query]
            )
        different |= redirects[a] | redirects[b]
    return different


def _is_other_name(index: Index, typed: str, word: int, article: int) -> bool:
    """Whether a word only respells a title, or opens the article: "A car, also called an automobile"."""
    typed, title = typed.lower(), index.title(article).lower()
    if (typed[0], typed[-1]) == (title[0], title[-1]) and OSA.distance(typed, title) <= 1:
        return True
    if index.why_missing("text") or not index.texts:
        return word in embeddings_of(index).descriptions.take(np.array([article]), OPENING_WORDS).ids
    opening = sentences(index.texts.text(article)[:LONGEST_DEFINITION])[:1]
    return word in find_words(index, *written_words(index, opening)).ids


def apart(readings: Readings, a: Ids, b: Ids, same: Mask) -> tuple[Readings, Ids, Ids]:
    """Two different words that lead to one article are compared as words. Only its title still names it."""
    joined = ~same & readings.share_term(a, b)
    if not joined.any():
        return readings, a, b
    size = len(readings.terms)
    both = readings.take(np.tile(np.arange(size), 2))
    both.terms[size:][readings.worded & ~readings.pinned & (readings.kinds != TITLE)] = -1
    return both, (a + size * joined).astype(np.int32), (b + size * joined).astype(np.int32)
