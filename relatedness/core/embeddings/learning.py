"""The component "words": a wiki's vocabulary and word vectors, learnt from its prose."""

from functools import partial

from relatedness.core.arrays.batches import in_blocks, shares
from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.config import ArticleParameters, WordParameters
from relatedness.core.embeddings.articles import centred_vectors, text_vectors
from relatedness.core.embeddings.corpus import Corpus, read_corpus
from relatedness.core.embeddings.documents import build_vocabulary, describe_articles, latent_vectors
from relatedness.core.embeddings.ppmi import context_vectors
from relatedness.core.embeddings.subwords import with_subwords
from relatedness.core.embeddings.svd import vectors_in_blocks
from relatedness.core.embeddings.vocabulary import WITHOUT_WORDS, Embeddings
from relatedness.core.graph.lexicon import find_senses
from relatedness.core.graph.record import REDIRECT
from relatedness.core.storage.components import Component, Piece, Work

TITLE_USES = 2  # a title counts as this many uses of a label


def _learn_words(work: Work[WordParameters]) -> None:
    corpus = read_corpus(work)
    work.save("vocabulary", build_vocabulary(work, corpus))
    work.offer(DESCRIPTIONS, LATENT)
    contexts, descriptions = context_vectors(work, corpus), DESCRIPTIONS.result(work)
    words = _blended(work, corpus, contexts, descriptions)
    work.save("embeddings", Embeddings(words, descriptions, LATENT.result(work)))


def _blended(work: Work[WordParameters], corpus: Corpus, contexts: Vectors, descriptions: Sparse) -> Vectors:
    """Move each word towards words spelt like it, the articles that it names, and the names it describes."""
    index, parameters, size = work.index, work.parameters, len(corpus.uses)
    spelling, describing, blending = shares(partial(work.report, "Blending word vectors"), 2, 1, 2)
    contexts = centred_vectors(contexts.directions, size)
    words = with_subwords(corpus, contexts, parameters.subword_weight, spelling)

    def named_by(rows: Array) -> Sparse:
        found = find_senses(index.lexicon, index.names, corpus.words.lemmas.take(rows))
        uses = found.uses + 0.5 + TITLE_USES * (found.kinds <= REDIRECT)
        return Sparse.of_lengths(found.rows.lengths(), found.rows.ids, uses).normalised(1)

    senses, named = Sparse.stacked(list(in_blocks(named_by, size))).compacted()
    texts = text_vectors(index, words, descriptions.take, named, ArticleParameters(), describing)
    naming = senses.transposed(len(named))
    names = vectors_in_blocks(lambda rows: words.sums(naming.take(rows)), len(named))
    described = descriptions.take(named[named < index.manifest.articles]).transposed(size)

    def blended(rows: Array) -> Array:
        own = words.directions(rows) + parameters.article_weight * texts.sums(senses.take(rows))
        return own + parameters.described_weight * unit(names.sums(described.take(rows)))

    return centred_vectors(blended, size, blending)


DESCRIPTIONS = Piece("descriptions", describe_articles, Sparse)
LATENT = Piece("latent", latent_vectors, Vectors)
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
