"""Which articles use which words: the matrix of ESA and LSA, and the words that describe each article."""

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.kernels import Array, Ids, on_all_cores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.affixes import find_affixes
from relatedness.core.embeddings.categories import specificities
from relatedness.core.embeddings.corpus import Corpus, ProseSource
from relatedness.core.embeddings.svd import randomised_svd, vectors_in_blocks
from relatedness.core.embeddings.vocabulary import Vocabulary
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.prose import Prose
from relatedness.core.text.tokens import split_words

MOST_POSTINGS = 1_000
LATENT_DIMENSIONS, LATENT_WORDS = 300, 20_000
DESCRIBING_WORDS = 32
OPENING = 20  # a word this far into an article counts a quarter as much as the first
LONGEST_READ = 1_000
ITS_CATEGORIES, CATEGORIES_READ = 1.0, 32  # beside its text, which weighs 1


def build_vocabulary(corpus: Corpus) -> Vocabulary:
    """An article's weight for a word is log tf * idf, scaled so that its lemmas have length 1."""
    size, starts, ends = len(corpus.counts), corpus.offsets[:-1], corpus.offsets[1:]
    bags = list(in_blocks(lambda articles: corpus.bags(starts[articles], ends[articles]), corpus.articles))
    holders = sum(np.bincount(bag.ids, minlength=size) for bag in bags)
    rarities = np.log((corpus.articles + 1) / holders).astype(np.float32)

    def weigh(bag: Sparse) -> Sparse:
        bag = bag.weighted(np.log1p(bag.weights) * rarities[bag.ids])
        squares = bag.weighted(bag.weights**2).where(bag.ids < corpus.lemmas).totals()
        return bag.scaled(squares.clip(min=1e-30) ** -0.5)

    weighted = Sparse.stacked([weigh(bag) for bag in bags])
    del bags
    by_word = weighted.transposed(size)
    postings = in_blocks(lambda words: by_word.take(words).top_k(MOST_POSTINGS), size)
    affixes = find_affixes(corpus.written.between(0, corpus.lemmas))
    return Vocabulary(corpus.spellings, affixes, rarities, Sparse.stacked(list(postings)))


def latent_vectors(corpus: Corpus, postings: Sparse) -> Vectors:
    """Each word on the principal axes of the word-article matrix."""
    common = postings.take(np.arange(min(corpus.lemmas, LATENT_WORDS)))
    axes, _ = randomised_svd(common.normalised(2), corpus.articles, LATENT_DIMENSIONS, skipped=1)
    return vectors_in_blocks(lambda words: postings.take(words).times_dense(axes), postings.size)


def words_in(index: Index, vocabulary: Vocabulary, titles: Strings) -> tuple[Sparse, Array]:
    """The known words of each title, by their rarity, and how many words it has in all."""
    forms, offsets = split_words(titles)
    words = Sparse.of_lengths(np.diff(offsets), vocabulary.spellings.find(forms, index.lexicon.alphabet))
    known = words.where(words.ids >= 0)
    return known.weighted(vocabulary.rarities[known.ids]), words.lengths()


def describe_articles(index: Index, vocabulary: Vocabulary, prose: ProseSource, report: Report) -> Sparse:
    """Each article's rare and early words, and its categories', also for those beyond the corpus."""
    of_category = words_in(index, vocabulary, index.categories.titles)[0].sum_duplicates().normalised(2)
    of_category = of_category.scaled(specificities(index.categories))

    def describe(piece: tuple[Ids, Prose]) -> tuple[Ids, Sparse]:
        terms, chunk = piece
        articles = np.flatnonzero((terms >= 0) & (terms < index.manifest.articles))
        words = vocabulary.spellings.find(chunk.forms, index.lexicon.alphabet)[chunk.words]
        texts = Sparse.of_lengths(np.diff(chunk.offsets), words).take(articles, LONGEST_READ)
        texts = texts.where(texts.ids >= 0)
        weights = vocabulary.rarities[texts.ids] / (1 + texts.places() / OPENING) ** 2
        own = texts.weighted(weights).sum_duplicates().top_k(DESCRIBING_WORDS).normalised(2)
        filed = Sparse.of_rows(index.categories.of_term, terms[articles], CATEGORIES_READ).times(of_category)
        both = own.plus(filed.normalised(2).times_number(ITS_CATEGORIES))
        return terms[articles], both.top_k(DESCRIBING_WORDS).normalised(2)

    # Row 0 is for an article that no chunk holds.
    pieces = [Sparse.of_lengths(np.zeros(1, np.int64), np.empty(0))]
    rows, done = np.zeros(index.manifest.articles, np.int64), 0
    for terms, descriptions in on_all_cores(describe, prose()):
        report("Describing articles", done, len(rows), "articles")
        rows[terms] = 1 + done + np.arange(len(terms))
        pieces.append(descriptions)
        done += len(terms)
    unordered = Sparse.stacked(pieces)
    del pieces
    return Sparse.stacked(list(in_blocks(lambda articles: unordered.take(rows[articles]), len(rows))))
