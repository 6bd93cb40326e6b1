"""Several signals from the dump alone, added up and put on a scale that is learnt from the wiki itself.

evidence(A, B) = the weighted sum of the signals, for the two senses that fit together best
relatedness(A, B) = the share of a sample of the wiki's own pairs that has less evidence
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.config import EnsembleParameters
from relatedness.core.embeddings.articles import articles_of, namesake_words
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.graph.adjacency import are_linked
from relatedness.core.graph.lexicon import namesakes
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.linking.readings import Readings, likely_senses, read
from relatedness.core.linking.senses import Ways
from relatedness.core.linking.synonyms import apart, are_same
from relatedness.core.measures import text_ensemble
from relatedness.core.measures.bags import on_bags
from relatedness.core.measures.measure import Measure, parameters_of
from relatedness.core.measures.neighbourhoods import neighbourhoods, with_close_neighbourhoods
from relatedness.core.measures.scale import Scale, shared_out, total
from relatedness.core.measures.vectors import expanded, vectors_of
from relatedness.core.results import Scored
from relatedness.core.storage.index import Index

SIGNALS = {
    "usage": "The two are used among similar words.",
    "mentions": "Articles about one, or that use it much, have the other's words among their main ones.",
    "neighbours": "The same articles lie within two steps of each.",
    "link": "One's article links to the other's.",
}
MENTION_ROOT, LINKED_MENTION = 0.3, 0.4
UNRELATED = 0.1  # cosines of unrelated words reach about this far below 0
# A word with no term has only a guessed neighbourhood, so a lack of overlap says less against it.
UNSEEN_OVERLAP = 0.01
# A vector's hubness is its mean cosine to the closest few of these common words.
LANDMARKS, CLOSEST_LANDMARKS = slice(0, 10_000, 10), 5
LEAST_HUBNESS, USUAL_HUBNESS = 0.15, 0.35
VOTES = 3  # in a list of terms, a sense needs only a few friends


def score(index: Index, pairs: Pairs) -> Scored:
    """`details` has each signal's part of the score."""
    found = weigh(index, pairs)
    scores = cast(Scale, index.part("scale", Scale)).scores(total(found.details))
    scores = np.where(found.scores == np.inf, 1, np.where(np.isnan(found.scores), np.nan, scores))
    return replace(found, scores=scores, details=shared_out(scores, found.details))


def weigh(index: Index, pairs: Pairs, parameters: EnsembleParameters | None = None) -> Scored:
    """The evidence for each pair, which is infinite for a term with itself, and each signal's part."""
    model = Model(index, pairs.queries, parameters or parameters_of(index))
    firsts = read(index, pairs.queries)
    same = are_same(index, pairs.queries, firsts, pairs.a, pairs.b)
    readings, a, b = apart(*model.best_senses(firsts, pairs.a, pairs.b, same), same)
    parts = dict(zip(SIGNALS, in_tiles(partial(model.signals, readings), a, b).T, strict=True))
    if index.manifest.links_only:
        del parts["usage"], parts["mentions"]
    return readings.scored(a, b, np.where(same, np.inf, total(parts)), parts)


def disambiguate(index: Index, queries: Queries) -> Ids:
    """For each text, the term that the other texts support most, or -1."""
    model = Model(index, queries, parameters_of(index))
    every, costs = likely_senses(queries, read(index, queries), model.parameters)
    starts, each = every.asked.searchsorted(np.arange(len(queries))), np.arange(len(costs), dtype=np.int32)
    i, j = np.array(np.nonzero((every.asked[:, None] != every.asked) & every.known), np.int32)
    votes = np.zeros((len(each), len(each)))
    votes[i, j] = (in_tiles(partial(model.fit, every), i, j) - costs[j]) * ~every.share_term(i, j)
    voters = np.sort(np.maximum.reduceat(votes, starts, axis=1))[:, -min(VOTES, max(len(queries) - 1, 1)) :]
    merits = model.merits(voters.mean(axis=1) - costs, voters[:, -1], every.usual)
    return every.terms[np.lexsort((-merits, every.asked))[starts]]


def candidates(index: Index, query: Queries, top: int) -> Ids:
    """The articles that each signal, searched backwards from each sense, rates highest."""
    model = Model(index, query, parameters_of(index))
    readings, _ = likely_senses(query, read(index, query), model.parameters)
    if index.manifest.links_only:
        return with_close_neighbourhoods(index, model.neighbourhoods(model.expanded(readings)), 150 + 4 * top)
    some = 20 + 2 * top
    found = [
        articles_of(index).nearest(model.vectors(readings), 2 * some),
        with_close_neighbourhoods(index, model.neighbourhoods(model.expanded(readings)), some),
        readings.words.times(vocabulary_of(index).postings, 4 * some).top_k(some).ids,
        Sparse.of_rows(index.graph.out, readings.terms[readings.terms >= 0], some).ids,
    ]
    return np.concatenate(found)


class Model(NamedTuple):
    """The signals, for some queries. Each is symmetric, and its work for a pair is bounded."""

    wiki: Index
    queries: Queries
    parameters: EnsembleParameters

    def best_senses(self, firsts: Readings, a: Ids, b: Ids, same: Mask) -> tuple[Readings, Ids, Ids]:
        """Of the ways to read each pair, the one that fits best after a cost for unusual senses."""
        every, costs = likely_senses(self.queries, firsts, self.parameters)
        offsets = every.asked.searchsorted(np.arange(len(self.queries) + 1)).astype(np.int32)
        counts, i, j = np.diff(offsets), offsets[a], offsets[b]
        unsure = np.flatnonzero((counts[a] * counts[b] > 1) & ~same & ~firsts.share_term(a, b))
        if not self.wiki.manifest.links_only:
            costs[every.terms < 0] = self.parameters.bare_word_cost
        if len(unsure):
            ways = Ways.of(offsets, a[unsure], b[unsure])
            fits, cost = in_tiles(partial(self.fit, every), ways.a, ways.b), costs[ways.a] + costs[ways.b]
            merits = self.merits(fits - cost, fits, every.usual[ways.a] & every.usual[ways.b])
            # Two words that each have their own article are never taken for one.
            merits[every.share_term(ways.a, ways.b)] = -np.inf
            best = ways.best(every.terms, merits)
            i[unsure], j[unsure] = ways.a[best], ways.b[best]
        return every, i, j

    def merits(self, gains: Scores, fits: Scores, usual: Mask) -> Scores:
        """An unusual sense must fit well, and not only better than the others."""
        least = -np.inf if self.wiki.manifest.links_only else self.parameters.min_sense_fit
        return np.where(usual | (fits >= least), gains, -np.inf)

    def signals(self, readings: Readings, sides: Array, a: Ids, b: Ids) -> Array:
        """A column for each of SIGNALS, weighted."""
        readings, p = readings.take(sides), self.parameters
        guessed = (readings.terms[a] < 0).astype(np.float64) + (readings.terms[b] < 0)
        seeds = self.expanded(readings)
        # An article links to its namesakes only to tell them apart, so a pinned one passes them by.
        others = namesakes(self.wiki.lexicon, self.wiki.names, np.where(readings.pinned, readings.terms, -1))
        both = Sparse.stacked(
            [others.sum_duplicates(), Sparse.of_lengths(np.ones(len(sides)), readings.terms)]
        )
        distinct = (
            both.dots(a, b + len(sides)) + both.dots(b, a + len(sides)) == 0 if len(others.ids) else True
        )
        neighbours = np.sqrt(
            distinct * self.neighbourhoods(seeds, others).cosines(a, b) + UNSEEN_OVERLAP * guessed
        )
        links = distinct * self.links(readings, a, b)
        if self.wiki.manifest.links_only:
            return np.column_stack([0 * links, 0 * links, neighbours, p.links_only_link_weight * links])
        usage = p.usage_weight * self.usage(readings, a, b)
        mentions = p.mention_weight * distinct * self.mentions(readings, seeds, a, b)
        return np.column_stack([usage, mentions, p.neighbour_weight * neighbours, p.link_weight * links])

    def fit(self, readings: Readings, sides: Array, a: Ids, b: Ids) -> Scores:
        """How close each side's own article is to the other side. Senses share most other evidence."""
        if self.wiki.manifest.links_only:
            return self.signals(readings, sides, a, b).sum(axis=1)
        readings, embeddings = readings.take(sides), embeddings_of(self.wiki)
        written = np.flatnonzero((readings.terms >= 0) & (readings.terms < self.wiki.manifest.articles))
        vectors = self.vectors(readings)
        own = vectors.take(np.arange(len(sides)))
        described = embeddings.words.sums(embeddings.descriptions.take(readings.terms[written]))
        own.codes[written], own.scales[written] = Vectors.of(described)
        closeness = own.cosines(a, b, vectors) + own.cosines(b, a, vectors)
        return closeness + self.parameters.link_weight * self.links(readings, a, b)

    def usage(self, readings: Readings, a: Ids, b: Ids) -> Scores:
        """Closeness counts for less among words that are close to many, as colours and countries are."""
        vectors = self.vectors(readings)
        hubness = vectors.hubness(embeddings_of(self.wiki).words.take(LANDMARKS), CLOSEST_LANDMARKS)
        room = (USUAL_HUBNESS / hubness.clip(min=LEAST_HUBNESS)) ** self.parameters.hubness_power
        return np.sqrt(np.maximum(vectors.cosines(a, b) + UNRELATED, 0)) * (room[a] * room[b])

    def mentions(self, readings: Readings, seeds: Sparse, a: Ids, b: Ids) -> Scores:
        """How prominent each side's words are in the descriptions of the other's articles."""
        found = seeds.where(seeds.ids < self.wiki.manifest.articles).times(
            embeddings_of(self.wiki).descriptions
        )
        found = found.without(namesake_words(self.wiki, np.where(readings.pinned, readings.terms, -1)))
        both = Sparse.stacked([readings.words.sum_duplicates(), found.weighted(found.weights**MENTION_ROOT)])
        # A pinned article that shares its name has no words. Only a link shows that it is the one meant.
        wordless, links, terms = readings.words.lengths() == 0, self.wiki.graph.links, readings.terms
        forward, backward = (
            both.dots(i, j + seeds.size)
            + LINKED_MENTION * wordless[i] * are_linked(links, terms[j], terms[i])
            for i, j in ((a, b), (b, a))
        )
        return forward + backward

    def links(self, readings: Readings, a: Ids, b: Ids) -> Scores:
        links, terms = self.wiki.graph.links, readings.terms
        return np.add(
            are_linked(links, terms[a], terms[b]), are_linked(links, terms[b], terms[a]), dtype=float
        )

    def vectors(self, readings: Readings) -> Vectors:
        return vectors_of(self.wiki, self.queries, readings, self.parameters)

    def expanded(self, readings: Readings) -> Sparse:
        return expanded(self.wiki, readings, self.parameters)

    def neighbourhoods(self, seeds: Sparse, avoided: Sparse | None = None) -> Sparse:
        return neighbourhoods(self.wiki, seeds, self.parameters.sibling_weight, avoided)


MEASURE = Measure(
    name="ensemble",
    title="Ensemble",
    source="wikirel",
    summary="Words and links together: the share of this wiki's sampled pairs that are less related.",
    terms=score,
    texts=on_bags(text_ensemble.compare, with_unknown=True),
    requires=("calibration",),
    candidates=candidates,
    signals=SIGNALS | text_ensemble.SIGNALS,
    text_signals=text_ensemble.contributions,
)
