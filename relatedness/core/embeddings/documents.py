"""Which articles use which words: the matrix of ESA and LSA, and the words that describe each article."""

import numpy as np

from relatedness.core.arrays.batches import Progress, in_blocks, shares
from relatedness.core.arrays.kernels import Array, Ids, on_all_cores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.affixes import find_affixes
from relatedness.core.embeddings.corpus import Corpus, ProseSource
from relatedness.core.embeddings.svd import randomised_svd, vectors_in_blocks
from relatedness.core.embeddings.vocabulary import Vocabulary
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.prose import Prose
from relatedness.core.text.tokens import split_words

LATENT_WORDS = 20_000  # the axes of LSA are fitted to the commonest words
WORDS_READ, CATEGORIES_READ = 1_000, 32  # for an article's description


def build_vocabulary(corpus: Corpus, parameters: WordParameters, progress: Progress) -> Vocabulary:
    """An article's weight for a word is log tf * idf, scaled so that the article has length 1."""
    size, ones = len(corpus.counts), np.broadcast_to(np.float32(1), len(corpus.words))
    counting, inverting = shares(progress, 1, 1)
    texts = Sparse(corpus.offsets, corpus.words, ones)
    bags = list(
        in_blocks(lambda articles: texts.take(articles).sum_duplicates(), corpus.articles, progress=counting)
    )
    frequencies = sum(np.bincount(bag.ids, minlength=size) for bag in bags)
    idf = np.log((corpus.articles + 1) / frequencies).astype(np.float32)
    weighted = Sparse.stacked(
        [bag.weighted(np.log1p(bag.weights) * idf[bag.ids]).normalised(2) for bag in bags]
    )
    del bags
    by_word = weighted.transposed(size)
    postings = in_blocks(
        lambda words: by_word.take(words).top_k(parameters.max_postings), size, progress=inverting
    )
    affixes = find_affixes(corpus.written, parameters.max_affixes)
    return Vocabulary(corpus.written, corpus.spellings, affixes, idf, Sparse.stacked(list(postings)))


def latent_vectors(postings: Sparse, articles: int, dimensions: int, progress: Progress) -> Vectors:
    """Each word on the principal axes of the word-article matrix."""
    fitting, projecting = shares(progress, 9, 1)
    common = postings.take(np.arange(min(postings.size, LATENT_WORDS)))
    axes, _ = randomised_svd(common.normalised(2), articles, dimensions, skipped=1, progress=fitting)
    return vectors_in_blocks(lambda words: postings.take(words).times_dense(axes), postings.size, projecting)


def words_in(index: Index, vocabulary: Vocabulary, titles: Strings) -> tuple[Sparse, Array]:
    """The known words of each title, by their idf, and how many words it has in all."""
    forms, offsets = split_words(titles)
    words = Sparse.of_lengths(np.diff(offsets), vocabulary.spellings.find(forms, index.lexicon.alphabet))
    known = words.where(words.ids >= 0)
    return known.weighted(vocabulary.idf[known.ids]), words.lengths()


def describe_articles(
    index: Index, vocabulary: Vocabulary, prose: ProseSource, parameters: WordParameters, report: Report
) -> Sparse:
    """Each article's rare and early words, and its categories', also for those beyond the corpus."""
    of_category = words_in(index, vocabulary, index.categories.titles)[0].sum_duplicates().normalised(2)
    of_category = of_category.scaled(index.categories.specificities())

    def describe(piece: tuple[Ids, Prose]) -> tuple[Ids, Sparse]:
        terms, chunk = piece
        articles = np.flatnonzero((terms >= 0) & (terms < index.manifest.articles))
        words = vocabulary.spellings.find(chunk.forms, index.lexicon.alphabet)[chunk.words]
        texts = Sparse.of_lengths(np.diff(chunk.offsets), words).take(articles, WORDS_READ)
        texts = texts.where(texts.ids >= 0)
        weights = vocabulary.idf[texts.ids] / (1 + texts.places() / parameters.description_decay) ** 2
        own = texts.weighted(weights).sum_duplicates().top_k(parameters.description_words).normalised(2)
        filed = Sparse.of_rows(index.categories.of_term, terms[articles], CATEGORIES_READ).times(of_category)
        both = own.plus(filed.normalised(2).scaled(np.full(filed.size, parameters.category_weight)))
        return terms[articles], both.top_k(parameters.description_words).normalised(2)

    # Chunks come in the dump's order. A slot for each word spares sorting, which would take two more copies.
    shape, done = (index.manifest.articles, parameters.description_words), 0
    ids, weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    for terms, descriptions in on_all_cores(describe, prose()):
        report("Describing articles", done, len(ids), "articles")
        slots = terms[descriptions.owners()], descriptions.places()
        ids[slots], weights[slots] = descriptions.ids, descriptions.weights
        done += len(terms)
    filled = weights > 0
    ids = ids[filled]
    return Sparse.of_lengths(filled.sum(axis=1), ids, weights[filled])
