"""Which articles use which words: the matrix of ESA and LSA, and the words that describe each article."""

from functools import partial
from pathlib import Path

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.batches import in_blocks, shares
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, on_all_cores
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.affixes import find_affixes
from relatedness.core.embeddings.corpus import STAND_BITS, Corpus, extent, scanned_prose
from relatedness.core.embeddings.svd import randomised_svd, rounded, vectors_in_blocks
from relatedness.core.embeddings.vocabulary import Vocabulary
from relatedness.core.storage.components import Work
from relatedness.core.storage.index import Index
from relatedness.core.text.tokens import split_words

LATENT_WORDS = 20_000  # the axes of LSA are fitted to the commonest words
WORDS_READ, CATEGORIES_READ = 1_000, 32  # for an article's description


def build_vocabulary(work: Work[WordParameters], corpus: Corpus) -> Vocabulary:
    """An article's weight for a word is log tf * idf, scaled so that the article has length 1."""
    parameters, size, (_, lemmas, spellings) = work.parameters, len(corpus.uses), corpus.words
    counting, inverting = shares(partial(work.report, "Indexing words"), 1, 1)

    def bag(articles: Array) -> Sparse:
        offsets = corpus.offsets[articles[0] : articles[-1] + 2]
        words = corpus.tokens[offsets[0] : offsets[-1]] >> STAND_BITS
        return Sparse.of_lengths(np.diff(offsets), words).sum_duplicates()

    def weighted(bag: Sparse) -> Sparse:
        return bag.weighted(np.log1p(bag.weights) * idf[bag.ids]).normalised(2)

    bags = list(in_blocks(bag, corpus.articles, progress=counting))
    frequencies = sum(np.bincount(bag.ids, minlength=size) for bag in bags)
    idf = np.log((corpus.articles + 1) / frequencies).astype(np.float32)
    by_word = Sparse.stacked(list(on_all_cores(weighted, bags))).transposed(size)
    postings = in_blocks(
        lambda words: by_word.take(words).top_k(parameters.max_postings), size, progress=inverting
    )
    affixes = find_affixes(lemmas, parameters.max_affixes)
    return Vocabulary(lemmas, spellings, affixes, idf, Sparse.stacked(list(postings)))


def latent_vectors(work: Work[WordParameters]) -> Vectors:
    """Each word on the principal axes of the word-article matrix."""
    postings, (articles, _) = store.load(work.folder, "vocabulary.postings", Sparse), extent(work)
    fitting, projecting = shares(partial(work.report, "Learning latent vectors"), 4, 1)
    dimensions = work.parameters.latent_dimensions
    common = postings.take(np.arange(min(postings.size, LATENT_WORDS)))
    axes, _ = randomised_svd(common.normalised(2), articles, dimensions + 1, fitting)
    # The first axis tells how frequent a word is, rather than its subject. A tiny wiki cannot spare it.
    places = vectors_in_blocks(lambda rows: axes[rows, -dimensions:], articles, encode=rounded)
    return vectors_in_blocks(lambda words: places.sums(postings.take(words)), postings.size, projecting)


def words_in(index: Index, vocabulary: Vocabulary, titles: Strings) -> tuple[Sparse, Array]:
    """The known words of each title, by their idf, and how many words it has in all."""
    forms, offsets = split_words(titles)
    words = Sparse.of_lengths(np.diff(offsets), vocabulary.spellings.find(forms, index.lexicon.alphabet))
    known = words.where(words.ids >= 0)
    return known.weighted(vocabulary.idf[known.ids]), words.lengths()


def describe_articles(work: Work[WordParameters]) -> Sparse:
    """Each article's rare and early words, and its categories', also for those beyond the corpus."""
    index, parameters, vocabulary = (
        work.index,
        work.parameters,
        store.load(work.folder, "vocabulary", Vocabulary),
    )
    of_category = words_in(index, vocabulary, index.categories.titles)[0].sum_duplicates().normalised(2)
    of_category = of_category.scaled(index.categories.specificities())
    # For so many look-ups, a hash table is ten times as quick as the sorted keys.
    spellings, word_of_spelling = Interner(), np.append(vocabulary.spellings.words, np.int32(-1))
    spellings.add(vocabulary.spellings.keys)

    def describe(segment: Path) -> tuple[Ids, Sparse]:
        terms, chunk = scanned_prose(segment)
        articles = np.flatnonzero((terms >= 0) & (terms < index.manifest.articles))
        words = word_of_spelling[spellings.find(index.lexicon.alphabet.folded(chunk.forms).hashes())]
        texts = Sparse.of_rows(Ragged.packed(chunk.offsets, chunk.words), articles, WORDS_READ)
        texts = texts._replace(ids=words.take(texts.ids))
        texts = texts.where(texts.ids >= 0)
        weights = vocabulary.idf[texts.ids] / (1 + texts.places() / parameters.description_decay) ** 2
        own = texts.weighted(weights).sum_duplicates().top_k(parameters.description_words).normalised(2)
        filed = Sparse.of_rows(index.categories.of_term, terms[articles], CATEGORIES_READ).times(of_category)
        both = own.plus(filed.normalised(2).scaled(np.full(filed.size, parameters.category_weight)))
        return terms[articles], both.top_k(parameters.description_words).normalised(2)

    # Chunks come in the dump's order. A slot for each word spares sorting, which would take two more copies.
    shape, done = (index.manifest.articles, parameters.description_words), 0
    ids, weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    for terms, descriptions in on_all_cores(describe, work.scanned):
        work.report("Describing articles", done, len(ids), "articles")
        slots = terms[descriptions.owners()], descriptions.places()
        ids[slots], weights[slots] = descriptions.ids, descriptions.weights
        done += len(terms)
    filled = weights > 0
    ids = ids[filled]
    return Sparse.of_lengths(filled.sum(axis=1), ids, weights[filled])
