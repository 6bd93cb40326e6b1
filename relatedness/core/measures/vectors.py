"""Vectors of words and articles, learnt from the wiki's prose.

They start as an SVD of positive pointwise mutual information (Levy, Goldberg and Dagan 2015).

    relatedness(A, B) = (1 + cosine) / 2
"""

import numpy as np

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.config import EnsembleParameters
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.graph.record import REDIRECT, TITLE
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.linking.readings import Readings, has_namesakes, read
from relatedness.core.linking.synonyms import apart, are_same
from relatedness.core.measures.measure import NOT_THE_SAME, Measure, parameters_of
from relatedness.core.results import Scored
from relatedness.core.storage.index import Index, weakly_cached

POSTINGS_OF_PHRASE, LINKS_TO_WANTED = 128, 64  # how many are read


def expanded(index: Index, readings: Readings, parameters: EnsembleParameters) -> Sparse:
    """Query expansion: each reading's term, and the articles that use its words most."""
    words, most = readings.words, parameters.expansion_terms
    read = np.repeat(np.where(readings.single, most, POSTINGS_OF_PHRASE), words.lengths())
    postings = vocabulary_of(index).postings.take(words.ids, read)
    # A mean of roots favours terms that have all the words over those that have much of one.
    found = postings.weighted(postings.weights**0.25).combined(words).top_k(most)
    weights = np.where(readings.single, parameters.expansion_of_word, parameters.expansion_of_phrase)
    named = readings.terms >= 0
    others = found.weighted(found.weights**4).normalised(1).scaled(weights)
    return Sparse.of_lengths(named, readings.terms[named]).plus(others).normalised(1)


def vectors_of(index: Index, queries: Queries, readings: Readings, parameters: EnsembleParameters) -> Vectors:
    """A pinned article's vector, or else that of the words, moved towards the articles that they mean."""
    articles, terms, size = articles_of(index).vectors, readings.terms, index.manifest.articles
    vectors = articles.take(terms.clip(0, size - 1))
    other_name = (readings.kinds == REDIRECT) & ~readings.common
    by_title = readings.pinned | other_name | ((readings.kinds == TITLE) & ~has_namesakes(index, terms))
    if not len(others := np.flatnonzero(~by_title | (terms < 0) | (terms >= size))):
        return vectors
    readings, terms = readings.take(others), terms[others]
    directions = unit(embeddings_of(index).words.sums(readings.words))
    # The vector of a single word has its usual sense in it already.
    usual = readings.single & readings.worded & ((terms < 0) | (terms == queries.first[readings.asked]))
    if not usual.all():
        seeds = expanded(index, readings, parameters)
        wanting = Sparse.of_rows(index.graph.into, terms, LINKS_TO_WANTED * (terms >= size))
        sources = seeds.where(seeds.ids < size).plus(wanting.normalised(1))
        weights = np.where(readings.single, parameters.articles_under_word, parameters.articles_under_phrase)
        directions += (~usual * weights).astype(np.float32)[:, None] * unit(articles.sums(sources))
    vectors.codes[others], vectors.scales[others] = Vectors.of(directions)
    return vectors


def score(index: Index, pairs: Pairs) -> Scored:
    readings = read(index, pairs.queries)
    same = are_same(index, pairs.queries, readings, pairs.a, pairs.b)
    readings, a, b = apart(readings, pairs.a, pairs.b, same)

    def tile(sides: Array, i: Ids, j: Ids) -> Scores:
        return vectors_of(index, pairs.queries, readings.take(sides), parameters_of(index)).cosines(i, j)

    return readings.scored(a, b, np.where(same, 1, _from_cosines(in_tiles(tile, a, b))))


def score_articles(index: Index, query: Queries, articles: Ids) -> Scores:
    return _from_cosines(articles_of(index).vectors.cosines_to(articles, _of_query(index, query)))


def candidates(index: Index, query: Queries, top: int) -> Ids:
    """One more than is wanted, since the query's own article is no answer."""
    return articles_of(index).nearest(_of_query(index, query), top + 1)


@weakly_cached
def _of_query(index: Index, query: Queries) -> Vectors:
    return vectors_of(index, query, read(index, query), parameters_of(index))


def _from_cosines(cosines: Scores) -> Scores:
    return np.minimum(np.maximum(1 + cosines, 0) / 2, NOT_THE_SAME)


MEASURE = Measure(
    name="vectors",
    title="Word vectors",
    source="wikirel, after Levy, Goldberg and Dagan (2015)",
    summary="How alike the words are that surround each of the two.",
    terms=score,
    requires=("words", "articles", "phrases"),
    candidates=candidates,
    score_articles=score_articles,
)
