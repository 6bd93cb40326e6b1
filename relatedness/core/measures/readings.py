"""The ways to read what was typed: as words, together with one of the terms that they may name."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.embeddings.vocabulary import (
    as_lemmas,
    embeddings_of,
    find_words,
    vocabulary_of,
    written_words,
)
from relatedness.core.graph.record import LABEL, REDIRECT, TITLE
from relatedness.core.linking.lookup import Queries
from relatedness.core.measures.measure import Scored
from relatedness.core.measures.neighbourhoods import neighbourhoods
from relatedness.core.storage.index import Index

STAND_INS, POSTINGS_READ = 16, 128
# Beside a reading's term, which weighs 1:
STAND_INS_OF_WORD, STAND_INS_OF_PHRASE = 2.0, 0.3
# Beside a reading's words, which weigh 1:
TERMS_UNDER_WORD, TERMS_UNDER_PHRASE = 0.4, 1.4
MOST_WANTING = 64


@dataclass(frozen=True)
class Readings:
    """Reading i is the query `asked[i]`, in the sense of the candidate at `places[i]`, or -1 for none."""

    index: Index
    queries: Queries
    asked: Array
    places: Array

    @staticmethod
    def first(index: Index, queries: Queries, asked: Array) -> "Readings":
        places = np.where(queries.first[asked] >= 0, queries.senses.starts[asked], -1)
        return Readings(index, queries, asked, places)

    def take(self, chosen: Array) -> "Readings":
        """The readings at some places, with whatever has been worked out about them."""
        taken = Readings(self.index, self.queries, self.asked[chosen], self.places[chosen])
        tables = {name: value for name, value in vars(self).items() if isinstance(value, Sparse | Vectors)}
        vars(taken).update({name: table.take(chosen) for name, table in tables.items()})
        return taken

    def same(self, a: Ids, b: Ids) -> Mask:
        """Whether two readings are one text, one word in any inflection, or two titles of one term."""
        titled = np.where(self.of_candidates(self.queries.kinds, LABEL) <= REDIRECT, self.terms, -1)
        same = (self.asked[a] == self.asked[b]) | ((titled[a] == titled[b]) & (titled[a] >= 0))
        unsure = ~same & (self.terms[a] == self.terms[b])
        if unsure.any():
            same[unsure] = self.same_words(a[unsure], b[unsure])
        return same

    def same_words(self, a: Ids, b: Ids) -> Mask:
        written = as_lemmas(self.index, self.written)
        keys = Strings(written.ids.view(np.uint8), written.offsets * written.ids.itemsize).hashes()
        return keys[a] == keys[b]

    def scored(self, a: Ids, b: Ids, values: Scores, details: Mapping[str, Array], same: float = 1) -> Scored:
        scores = np.where(self.known[a] & self.known[b], np.where(self.same(a, b), same, values), np.nan)
        return Scored(scores, self.terms[a], self.terms[b], details)

    def of_candidates(self, column: Array, otherwise: int) -> Array:
        """A column that lies beside the queries' candidates, for each reading."""
        values = np.full(len(self.places), otherwise, np.int32)
        values[self.places >= 0] = column[self.places[self.places >= 0]]
        return values

    @cached_property
    def terms(self) -> Ids:
        return self.of_candidates(self.queries.senses.ids, -1)

    @cached_property
    def by_title(self) -> Mask:
        """Such a reading is its term and nothing more, so `lion` scores as `[[Lion]]` does."""
        pinned = self.queries.pinned[self.asked] & (self.terms >= 0)
        return pinned | (self.of_candidates(self.queries.kinds, -1) == TITLE)

    @cached_property
    def written(self) -> Sparse:
        """The words of each reading, with -1 for one that the wiki lacks."""
        texts = [self.queries.texts[query] for query in self.asked.tolist()]
        pinned = np.flatnonzero(self.queries.pinned[self.asked])
        for place, title in zip(pinned.tolist(), self.index.titles(self.terms[pinned].clip(0)), strict=True):
            texts[place] = title if self.terms[place] >= 0 else ""
        return find_words(self.index, [written_words(text) for text in texts])

    @cached_property
    def words(self) -> Sparse:
        return self.written.where(self.written.ids >= 0).normalised(1)

    @cached_property
    def single(self) -> Mask:
        return self.written.lengths() == 1

    @cached_property
    def all_words_known(self) -> Mask:
        return (self.words.lengths() > 0) & (self.words.lengths() == self.written.lengths())

    @cached_property
    def known(self) -> Mask:
        """A phrase is never cut short: without a term, each of its words must be known."""
        return self.terms >= 0 if (self.terms >= 0).all() else (self.terms >= 0) | self.all_words_known

    @cached_property
    def seeds(self) -> Sparse:
        """A reading's term, and as stand-ins the terms whose text makes the most of its words."""
        read = np.repeat(np.where(self.single, STAND_INS, POSTINGS_READ), self.words.lengths())
        postings = vocabulary_of(self.index).postings.take(self.words.ids, read)
        # A mean of roots favours terms that have all the words over those that have much of one.
        found = postings.weighted(postings.weights**0.25).combined(self.words).top_k(STAND_INS)
        stand_ins = found.weighted(found.weights**4).normalised(1)
        stand_ins = stand_ins.scaled(np.where(self.single, STAND_INS_OF_WORD, STAND_INS_OF_PHRASE))
        named = self.terms >= 0
        return Sparse.of_lengths(named, self.terms[named]).plus(stand_ins).normalised(1)

    @cached_property
    def neighbourhoods(self) -> Sparse:
        return neighbourhoods(self.index, self.seeds)

    @cached_property
    def vectors(self) -> Vectors:
        vectors = embeddings_of(self.index).articles.take(
            self.terms.clip(0, self.index.manifest.articles - 1)
        )
        others = np.flatnonzero(~self.by_title | (self.terms >= self.index.manifest.articles))
        if len(others):
            vectors.codes[others], vectors.scales[others] = self.take(others)._blended()
        return vectors

    @cached_property
    def definitions(self) -> Vectors:
        """What each reading's own article says, which sets it apart from other senses of the same words."""
        meanings, definitions = embeddings_of(self.index), self.vectors.take(np.arange(len(self.terms)))
        written = (self.terms >= 0) & (self.terms < self.index.manifest.articles)
        described = Vectors.of(meanings.words.sums(meanings.descriptions.take(self.terms[written])))
        definitions.codes[written], definitions.scales[written] = described
        return definitions

    def _blended(self) -> Vectors:
        """The words, and their articles: the term's own, the stand-ins, and those that want the term."""
        meanings, articles = embeddings_of(self.index), self.index.manifest.articles
        words = unit(meanings.words.sums(self.words))
        # The vector of a single word has its usual sense in it already.
        usual = self.single & self.all_words_known & (self.terms == self.queries.first[self.asked])
        if usual.all():
            return Vectors.of(words)
        wanting = Sparse.of_rows(self.index.graph.into, self.terms, MOST_WANTING * (self.terms >= articles))
        sources = self.seeds.where(self.seeds.ids < articles).plus(wanting.normalised(1))
        weights = (~usual * np.where(self.single, TERMS_UNDER_WORD, TERMS_UNDER_PHRASE)).astype(np.float32)
        return Vectors.of(words + weights[:, None] * unit(meanings.articles.sums(sources)))
