"""Reading what was typed: as its words, together with one of the terms that it may name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.ragged import spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.config import EnsembleParameters
from relatedness.core.embeddings.vocabulary import (
    find_words,
    vocabulary_of,
    written_words,
)
from relatedness.core.graph.record import LABEL, REDIRECT
from relatedness.core.linking.lookup import Queries
from relatedness.core.linking.phrases import are_ordinary, phrases_of
from relatedness.core.results import ReadAs, Scored
from relatedness.core.storage.index import Index, weakly_cached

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
    firsts = queries.senses.starts[untitled]
    users = index.manifest.articles / np.exp(vocabulary_of(index).idf[words])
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
