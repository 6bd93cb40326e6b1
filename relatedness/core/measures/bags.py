"""Measures that see a term or a text only as the words in it."""

from collections.abc import Callable, Sequence

import numpy as np

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.articles import own_descriptions
from relatedness.core.embeddings.vocabulary import find_words, lemmas_of, vocabulary_of, written_words
from relatedness.core.linking.lookup import Pairs
from relatedness.core.linking.readings import read
from relatedness.core.linking.synonyms import are_same
from relatedness.core.measures.measure import NOT_THE_SAME, Scorer, TextPairs, TextScorer, distinct
from relatedness.core.results import Scored
from relatedness.core.storage.index import Index
from relatedness.core.text.language import lemma, stop_words

# Lists of stop words also hold words such as "computer" and "fire", so those count less but still count.
STOP_WORD = 0.15
TILE = 128
SAME_WORDS = 1 - 1e-6  # their cosine is 1, but for rounding
# Compares rows a and b of a matrix of weighted words.
BagScorer = Callable[[Index, Sparse, Ids, Ids], Scores]


def read_bags(index: Index, texts: Sequence[str]) -> Sparse:
    """Each text's words, by log tf * idf. Words that the wiki lacks are numbered after its own."""
    language, size = index.manifest.language, len(vocabulary_of(index).idf)
    written, offsets = written_words(index, texts)
    numbers, firsts = Interner().add(written.hashes())
    written = written.take(firsts)
    (_, words, idf), forms = find_words(index, written, np.array([0, written.size])), written.texts()
    strangers: dict[str, int] = {}
    for form in np.flatnonzero(words < 0).tolist():
        words[form] = size + strangers.setdefault(lemma(forms[form], language), len(strangers))
    stop = stop_words(language)
    # Names cannot tell how common a word is, so with no list either, the shortest words are taken to be.
    short = 2 if index.manifest.links_only and not stop else 0
    weights = idf * np.where([form.lower() in stop or len(form) <= short for form in forms], STOP_WORD, 1)
    bags = Sparse.of_lengths(np.diff(offsets), words[numbers], weights[numbers]).sum_duplicates()
    counts = Sparse.of_lengths(np.diff(offsets), words[numbers]).sum_duplicates().weights
    return bags.weighted(bags.weights * (1 + np.log(counts)) / counts)


def known_words(index: Index, bags: Sparse) -> Sparse:
    return bags.where(bags.ids < len(vocabulary_of(index).idf))


def on_bags(compare: BagScorer, with_unknown: bool = False) -> TextScorer:
    """A text is unknown if none of its words is known. `compare` sees the others only `with_unknown`."""

    def score(index: Index, pairs: TextPairs) -> Scores:
        texts, a, b = distinct(pairs)
        bags = read_bags(index, texts)
        known = known_words(index, bags)
        scores = _compared(compare, index, bags if with_unknown else known, a, b)
        for pair in np.flatnonzero(bags.cosines(a, b) > SAME_WORDS).tolist():
            first, second = (set(lemmas_of(index, texts[side[pair]])) for side in (a, b))
            scores[pair] = 1 if first == second else scores[pair]
        return np.where((known.lengths()[a] > 0) & (known.lengths()[b] > 0), scores, np.nan)

    return score


def on_words(compare: BagScorer) -> Scorer:
    """No sense is chosen. A pinned article that shares its name is read as the words that describe it."""

    def score(index: Index, pairs: Pairs) -> Scored:
        readings, a, b = read(index, pairs.queries), pairs.a, pairs.b
        same = are_same(index, pairs.queries, readings, a, b)
        pins = np.where(readings.pinned, readings.terms, np.int32(-1))
        described = (pins >= 0) & (pins < index.manifest.articles) & (readings.words.lengths() == 0)
        words = readings.words.plus(own_descriptions(index, pins * described).scaled(described))
        worded = readings.worded | (described & (words.lengths() > 0))
        scores = np.where(worded[a] & worded[b], _compared(compare, index, words, a, b), np.nan)
        scored = readings._replace(terms=pins, worded=worded).scored(a, b, scores)
        scored.scores[same & readings.known[a] & readings.known[b]] = 1
        return scored

    return score


def _compared(compare: BagScorer, index: Index, bags: Sparse, a: Ids, b: Ids) -> Scores:
    scores = in_tiles(lambda sides, i, j: compare(index, bags.take(sides), i, j), a, b, TILE)
    return np.minimum(scores, NOT_THE_SAME)
