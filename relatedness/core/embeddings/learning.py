"""The component "words": a wiki's vocabulary and word vectors, learnt from its prose."""

from functools import partial

from relatedness.core.arrays import store
from relatedness.core.arrays.batches import Progress, shares
from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.config import ArticleParameters, WordParameters
from relatedness.core.embeddings.articles import centred_vectors, text_vectors
from relatedness.core.embeddings.corpus import Corpus, extent, read_corpus
from relatedness.core.embeddings.documents import build_vocabulary, describe_articles, latent_vectors
from relatedness.core.embeddings.ppmi import context_vectors
from relatedness.core.embeddings.subwords import with_subwords
from relatedness.core.embeddings.svd import vectors_in_blocks
from relatedness.core.embeddings.vocabulary import WITHOUT_WORDS, Embeddings, Vocabulary
from relatedness.core.graph.lexicon import find_senses
from relatedness.core.graph.record import REDIRECT
from relatedness.core.storage.components import Component, Piece, Work
from relatedness.core.storage.index import Index

TITLE_USES = 2  # a title counts as this many uses of a label


def _learn_words(work: Work[WordParameters]) -> None:
    index, parameters, report = work.index, work.parameters, work.report
    corpus = read_corpus(work)
    work.save("vocabulary", build_vocabulary(corpus, parameters, partial(report, "Indexing words")))
    work.offer(DESCRIPTIONS, LATENT)
    contexts = context_vectors(corpus, parameters, report)
    descriptions = DESCRIPTIONS.result(work)
    words = _blended(
        index, corpus, contexts, descriptions, parameters, partial(report, "Blending word vectors")
    )
    work.save("embeddings", Embeddings(words, descriptions, LATENT.result(work)))


def _describe(work: Work[WordParameters]) -> Sparse:
    return describe_articles(work, store.load(work.folder, "vocabulary", Vocabulary))


def _latent(work: Work[WordParameters]) -> Vectors:
    postings, (articles, _) = store.load(work.folder, "vocabulary.postings", Sparse), extent(work)
    progress = partial(work.report, "Learning latent vectors")
    return latent_vectors(postings, articles, work.parameters.latent_dimensions, progress)


def _blended(
    index: Index,
    corpus: Corpus,
    contexts: Vectors,
    descriptions: Sparse,
    parameters: WordParameters,
    progress: Progress,
) -> Vectors:
    """Move each word towards words spelt like it, the articles that it names, and the names it describes."""
    size, (spelling, describing, blending) = len(corpus.uses), shares(progress, 2, 1, 2)
    words = with_subwords(
        corpus, centred_vectors(contexts.directions, size), parameters.subword_weight, spelling
    )
    found = find_senses(index.lexicon, index.names, corpus.words.lemmas)
    uses = found.uses + 0.5 + TITLE_USES * (found.kinds <= REDIRECT)
    senses, named = Sparse.of_lengths(found.rows.lengths(), found.rows.ids, uses).normalised(1).compacted()
    texts = text_vectors(index, words, descriptions.take, named, ArticleParameters(), describing)
    naming = senses.transposed(len(named))
    names = vectors_in_blocks(lambda rows: words.sums(naming.take(rows)), len(named))
    described = descriptions.take(named[named < index.manifest.articles]).transposed(size)

    def blended(rows: Array) -> Array:
        own = words.directions(rows) + parameters.article_weight * texts.sums(senses.take(rows))
        return own + parameters.described_weight * unit(names.sums(described.take(rows)))

    return centred_vectors(blended, size, blending)


DESCRIPTIONS, LATENT = Piece("descriptions", _describe, Sparse), Piece("latent", _latent, Vectors)
WORDS = Component(
    "words",
    1,
    _learn_words,
    WordParameters(),
    suits=lambda manifest, _: not manifest.links_only,
    needs_dump=True,
    missing=WITHOUT_WORDS,
    pieces=(DESCRIPTIONS, LATENT),
)
