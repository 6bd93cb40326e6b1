"""Measures that see a term or a text only as the words in it."""

from collections.abc import Callable, Sequence

import numpy as np

from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Ids, Scores, on_all_cores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.vocabulary import as_lemmas, find_words, vocabulary_of, written_words
from relatedness.core.linking.lookup import Pairs
from relatedness.core.measures.batches import batches_of, in_batches
from relatedness.core.measures.measure import Scored, Scorer, TextPairs, distinct
from relatedness.core.measures.readings import Readings
from relatedness.core.storage.index import Index
from relatedness.core.text.language import lemma, stop_words

# Lists of stop words also hold words such as "computer" and "fire", so those count less but still count.
STOP_WORD = 0.15
BATCH_TEXTS = 128
# Compares rows a and b of a matrix of weighted words.
BagScorer = Callable[[Index, Sparse, Ids, Ids], Scores]


def read_bags(index: Index, texts: Sequence[str]) -> Sparse:
    """Each text's words, by log tf * idf. Words that the wiki lacks are numbered after its own.

    The inflections of a lemma share its weight.
    """
    language, size = index.manifest.language, len(vocabulary_of(index).rarities)
    written = [written_words(text) for text in texts]
    forms = [form for text in written for form in text]
    words = find_words(index, written)
    strangers: dict[str, int] = {}
    for place in np.flatnonzero(words.ids < 0).tolist():
        words.ids[place] = size + strangers.setdefault(lemma(forms[place], language), len(strangers))
    in_text = words.owners().astype(np.int64) << 32 | as_lemmas(index, words).ids
    _, lemmas, counts = np.unique(in_text, return_inverse=True, return_counts=True)
    stop = stop_words(language)
    weights = words.weights * np.where([form.lower() in stop for form in forms], STOP_WORD, 1)
    return words.weighted(weights * ((1 + np.log(counts)) / counts)[lemmas]).sum_duplicates()


def known_words(index: Index, bags: Sparse) -> Sparse:
    return bags.where(bags.ids < len(vocabulary_of(index).rarities))


def on_bags(compare: BagScorer, as_written: bool = False) -> Callable[[Index, TextPairs], Scores]:
    """A text is unknown if none of its words is known.

    `compare` sees the known lemmas, or with `as_written` inflections and unknown words too.
    """

    def score(index: Index, pairs: TextPairs) -> Scores:
        texts, a, b = distinct(pairs)
        bags = read_bags(index, texts)
        known = as_lemmas(index, known_words(index, bags)).sum_duplicates()

        def score_batch(chosen: Ids) -> Scores:
            used, firsts, seconds = renumbered(a[chosen], b[chosen])
            return compare(index, (bags if as_written else known).take(used), firsts, seconds)

        batches, scores = batches_of(a, b, BATCH_TEXTS), np.empty(len(a))
        scores[np.concatenate(batches)] = np.concatenate(list(on_all_cores(score_batch, batches)))
        scores[a == b] = 1
        scores[(known.lengths()[a] == 0) | (known.lengths()[b] == 0)] = np.nan
        return scores

    return score


def on_words(compare: BagScorer) -> Scorer:
    """No sense is chosen. A pinned article is read as the words of its title."""

    def score_batch(readings: Readings, a: Ids, b: Ids) -> Scored:
        lemmas = as_lemmas(readings.index, readings.words)
        scores = np.where(readings.same_words(a, b), 1, compare(readings.index, lemmas, a, b))
        scores[~(readings.all_words_known[a] & readings.all_words_known[b])] = np.nan
        scores[readings.same(a, b) & readings.known[a] & readings.known[b]] = 1
        terms = np.where(readings.queries.pinned[readings.asked], readings.terms, np.int32(-1))
        return Scored(scores, terms[a], terms[b])

    def score(index: Index, pairs: Pairs) -> Scored:
        return in_batches(index, pairs, score_batch)

    return score
