"""The component "articles": a vector for each article, from its title, description and neighbours."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.batches import Progress, in_blocks, shares, unwatched
from relatedness.core.arrays.kernels import Array, Ids
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.config import ArticleParameters
from relatedness.core.embeddings.documents import words_in
from relatedness.core.embeddings.nearest import BinaryCodes, nearest
from relatedness.core.embeddings.svd import vectors_in_blocks
from relatedness.core.embeddings.vocabulary import WITHOUT_WORDS, embeddings_of, vocabulary_of
from relatedness.core.graph.lexicon import namesakes
from relatedness.core.storage.components import Component, Work
from relatedness.core.storage.index import Index

CENTRED_ON = 10_000  # the commonest words, or the most linked articles


class ArticleVectors(NamedTuple):
    vectors: Vectors
    codes: BinaryCodes

    def nearest(self, others: Vectors, top: int) -> Ids:
        return nearest(self.vectors, self.codes, others, top)


def articles_of(index: Index) -> ArticleVectors:
    """Only for a wiki with words."""
    return cast(ArticleVectors, index.part("articles", ArticleVectors))


def namesake_words(index: Index, terms: Array) -> Sparse:
    """The words in the titles of each term's namesakes, which say nothing about the term itself.

    The vector of a shared name stands for all who bear it, and an article may open by pointing to the others.
    """
    others = namesakes(index.lexicon, index.names, terms)
    if not len(others.ids):
        return others
    words, _ = words_in(index, vocabulary_of(index), index.names.texts.take(index.names.offsets[others.ids]))
    return words.combined(others)


def own_descriptions(index: Index, articles: Array) -> Sparse:
    return embeddings_of(index).descriptions.take(articles).without(namesake_words(index, articles))


def text_vectors(
    index: Index,
    words: Vectors,
    descriptions: Callable[[Array], Sparse],
    terms: Array,
    parameters: ArticleParameters,
    progress: Progress,
) -> Vectors:
    """What some terms' own text and their neighbours' say. A wanted term has only the neighbours."""
    describing, surrounding = shares(progress, 1, 1)
    articles = index.manifest.articles
    own = centred_vectors(lambda rows: words.sums(descriptions(rows)), articles, describing)

    def around(terms: Array) -> Array:
        return own.sums(Sparse.of_rows(index.graph.mixed, terms, parameters.max_neighbours))

    def text(rows: Array) -> Array:
        directions = parameters.neighbour_weight * unit(centred(around(terms[rows]), usual_neighbours))
        written = terms[rows] < articles
        directions[written] += own.directions(terms[rows][written])
        return directions

    usual_neighbours = centre_of(around, articles)
    return vectors_in_blocks(text, len(terms), surrounding)


def centred_vectors(
    directions: Callable[[Array], Array], size: int, progress: Progress = unwatched
) -> Vectors:
    centre = centre_of(directions, size)
    return vectors_in_blocks(lambda rows: centred(directions(rows), centre), size, progress)


def centre_of(directions: Callable[[Array], Array], size: int) -> Array:
    """What the common ones share. Shrunk, so that a wiki of one article keeps something."""
    common = np.concatenate(list(in_blocks(lambda rows: unit(directions(rows)), min(size, CENTRED_ON))))
    return common.sum(axis=0) / np.float32(len(common) + 10)


def centred(directions: Array, centre: Array) -> Array:
    directions = unit(directions)
    return np.subtract(directions, centre, out=directions, where=directions.any(axis=1, keepdims=True))


def _part_namesakes(index: Index, vectors: Vectors, related: float) -> None:
    """Project out each article's namesakes (Widdows 2003), unless they are close enough to be `related`.

    A name leaks into words and links: "Turkish" is spelt like the bird, and a recipe links to the country.
    """
    size = len(vectors.scales)
    sharing = np.flatnonzero(index.lexicon.shared_names(index.names, np.arange(size)).lengths())

    def parted(rows: Array) -> Vectors:
        articles = sharing[rows].astype(np.int32)
        others = namesakes(index.lexicon, index.names, articles).sum_duplicates()
        others = others.where(others.ids < size)
        cosines = vectors.cosines(articles[others.owners()], others.ids)
        weights = np.interp(cosines, [related / 2, related], [1, 0]) * (cosines > 0)
        own, theirs = vectors.directions(articles), vectors.sums(others.weighted(weights))
        shared = (own * theirs).sum(axis=1) / (theirs**2).sum(axis=1).clip(min=1)
        return Vectors.of(own - shared[:, None] * theirs)

    vectors.codes[sharing], vectors.scales[sharing] = Vectors.stacked(list(in_blocks(parted, len(sharing))))


def _build(work: Work[ArticleParameters]) -> None:
    index, parameters, size = work.index, work.parameters, work.index.manifest.articles
    learning, titling = shares(partial(work.report, "Learning article vectors"), 3, 1)
    words, vocabulary = embeddings_of(index).words, vocabulary_of(index)
    descriptions = partial(own_descriptions, index)
    vectors = text_vectors(index, words, descriptions, np.arange(size), parameters, learning)

    def add_titles(articles: Array) -> None:
        titles, lengths = words_in(index, vocabulary, index.names.texts.take(index.names.offsets[articles]))
        titles = titles.scaled(index.lexicon.shared_names(index.names, articles).lengths() == 0)
        weights = np.where(lengths == 1, parameters.text_under_word, parameters.text_under_phrase)
        texts = weights.astype(np.float32)[:, None] * vectors.directions(articles)
        vectors.codes[articles], vectors.scales[articles] = Vectors.of(unit(words.sums(titles)) + texts)

    list(in_blocks(add_titles, size, progress=titling))
    _part_namesakes(index, vectors, parameters.related_namesake)
    work.save("articles", ArticleVectors(vectors, BinaryCodes.of(vectors)))


ARTICLES = Component(
    "articles",
    1,
    _build,
    ArticleParameters(),
    needs=("graph", "words"),
    suits=lambda manifest, _: not manifest.links_only,
    missing=WITHOUT_WORDS,
)
