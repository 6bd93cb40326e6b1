"""Adding what an encyclopedia knows, and running text does not, to the vectors of words and articles."""

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.embeddings.corpus import Corpus
from relatedness.core.embeddings.documents import words_in
from relatedness.core.embeddings.ppmi import COMMON_WORDS
from relatedness.core.embeddings.subwords import with_spelling
from relatedness.core.embeddings.svd import vectors_in_blocks
from relatedness.core.embeddings.vocabulary import Vocabulary
from relatedness.core.graph.record import REDIRECT
from relatedness.core.storage.index import Index

# Beside a word's own contexts, which weigh 1:
ITS_ARTICLES, IT_DESCRIBES = 0.45, 0.3
# Beside an article's own text:
NEIGHBOURS, MOST_NEIGHBOURS = 0.6, 64
# Beside an article's title. The vector of a single word has its article in it already.
TEXT_UNDER_WORD, TEXT_UNDER_PHRASE = 0.15, 1.4
TITLE_USES = 2  # a title counts as this many uses of a label
LEMMA_USES = 5  # a lemma counts as this many uses of its inflection


def blend_words(index: Index, corpus: Corpus, contexts: Array, descriptions: Sparse) -> Vectors:
    """Move each word towards words spelt like it, the articles that it names, and the names it describes."""
    size = len(contexts)
    words = with_spelling(corpus, _centred(contexts, _centre(contexts)))
    senses, named = _senses(index, corpus.written).compacted()
    texts = _texts(index, words, descriptions, named)
    naming = senses.transposed(len(named))
    names = vectors_in_blocks(lambda rows: words.sums(naming.take(rows)), len(named))
    described = descriptions.take(named[named < index.manifest.articles]).transposed(size)

    def blended(rows: Array) -> Array:
        own = words.directions(rows) + ITS_ARTICLES * texts.sums(senses.take(rows))
        return own + IT_DESCRIBES * unit(names.sums(described.take(rows)))

    centre = _centre(blended(np.arange(min(size, COMMON_WORDS))))
    return _with_lemmas(corpus, vectors_in_blocks(lambda rows: _centred(blended(rows), centre), size))


def _with_lemmas(corpus: Corpus, words: Vectors) -> Vectors:
    """The less an inflection is used, the closer it stays to its lemma."""
    own = np.arange(corpus.lemmas, len(corpus.counts))
    uses = corpus.counts[own, None].astype(np.float32)
    mixed = uses * words.directions(own) + LEMMA_USES * words.directions(corpus.inflections.lemmas[own])
    return Vectors.stacked([words.take(slice(corpus.lemmas)), Vectors.of(mixed)])


def article_vectors(index: Index, vocabulary: Vocabulary, words: Vectors, descriptions: Sparse) -> Vectors:
    """The words of an article's title, its description, and the descriptions of its neighbours."""
    vectors = _texts(index, words, descriptions, np.arange(index.manifest.articles))

    def add_titles(articles: Array) -> None:
        titles, lengths = words_in(index, vocabulary, index.names.texts.take(index.names.offsets[articles]))
        names = unit(words.sums(titles))
        weights = np.where(lengths == 1, TEXT_UNDER_WORD, TEXT_UNDER_PHRASE).astype(np.float32)
        blended = Vectors.of(names + weights[:, None] * vectors.directions(articles))
        vectors.codes[articles], vectors.scales[articles] = blended

    list(in_blocks(add_titles, index.manifest.articles))
    return vectors


def _texts(index: Index, words: Vectors, descriptions: Sparse, terms: Array) -> Vectors:
    """What some terms' own text and their neighbours' say. A wanted term has only the neighbours."""
    common = np.arange(min(descriptions.size, COMMON_WORDS))
    centre = _centre(words.sums(descriptions.take(common)))

    def own_text(articles: Array) -> Array:
        return _centred(words.sums(descriptions.take(articles)), centre)

    def around(terms: Array) -> Array:
        return own.sums(Sparse.of_rows(index.graph.mixed, terms, MOST_NEIGHBOURS))

    def text(rows: Array) -> Array:
        directions = NEIGHBOURS * _centred(around(terms[rows]), usual_neighbours)
        written = terms[rows] < descriptions.size
        directions[written] += own.directions(terms[rows][written])
        return directions

    own = vectors_in_blocks(own_text, descriptions.size)
    usual_neighbours = _centre(around(common))
    return vectors_in_blocks(text, len(terms))


def _senses(index: Index, words: Strings) -> Sparse:
    queries = index.look_up(words.texts(), lemmas=False)
    uses = queries.uses + 0.5 + TITLE_USES * (queries.kinds <= REDIRECT)
    return Sparse.of_lengths(queries.senses.lengths(), queries.senses.ids, uses).normalised(1)


def _centre(directions: Array) -> Array:
    """What the common ones share. Shrunk, so that a wiki of one article keeps something."""
    common = unit(directions[:COMMON_WORDS])
    return common.sum(axis=0) / np.float32(len(common) + 10)


def _centred(directions: Array, centre: Array) -> Array:
    return unit(unit(directions) - directions.any(axis=1, keepdims=True) * centre)
