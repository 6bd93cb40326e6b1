"""Word vectors from the company that words keep: an SVD of their association with the words nearby."""

from functools import partial

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.kernels import Array, Ids, Offsets, kernel
from relatedness.core.arrays.ragged import Ragged, lower_bound
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import unit
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.corpus import Corpus
from relatedness.core.embeddings.svd import randomised_svd
from relatedness.core.storage.progress import Report
from relatedness.core.text.tokens import NAMED, OPENS


def context_vectors(corpus: Corpus, parameters: WordParameters, report: Report) -> Array:
    counting = partial(report, "Counting neighbours", unit="words")
    counting(0, min(len(corpus.counts), parameters.context_words))
    size = len(corpus.counts)
    common = min(size, parameters.context_words)
    # word2vec drops a frequent word at random; here it counts by its chance of being kept.
    shares = np.minimum(1, np.sqrt(parameters.subsampling * len(corpus.words) / corpus.counts)).astype(
        np.float32
    )
    named = np.bincount(corpus.words[corpus.stands == NAMED], minlength=size)
    chances = ((corpus.counts - (1 - parameters.name_context_weight) * named) * shares)[
        :common
    ] ** parameters.context_smoothing
    chances /= chances.sum()
    occurrences = Ragged.packed(*_occurrences(corpus.words, corpus.counts, parameters.max_occurrences))

    window = np.array(
        [parameters.window, parameters.sentence_gap, parameters.name_weight, parameters.name_context_weight],
        np.float32,
    )

    def associations(words: Array) -> Sparse:
        near = Sparse(*_neighbours(corpus, occurrences, shares, words, common, window))
        ratios = near.normalised(1).weights / chances[near.ids]
        return near.weighted(np.log1p(ratios / parameters.linear_association)).where(ratios > 1).normalised(2)

    fitted = Sparse.stacked(list(in_blocks(associations, common, progress=counting)))
    trust = occurrences.lengths(slice(common)) ** parameters.frequency_power
    axes, lengths = randomised_svd(
        fitted.scaled(trust),
        common,
        parameters.dimensions,
        skipped=0,
        progress=partial(report, "Factorising the matrix of neighbours"),
    )
    ranks = np.arange(1, len(lengths) + 1, dtype=np.float32)
    projection = axes / np.sqrt(lengths) * ranks / (ranks + parameters.damped_axes)

    def vectors(words: Array) -> Array:
        rows = fitted.take(words) if words.max(initial=0) < common else associations(words)
        return unit(rows.times_dense(projection))

    return np.concatenate(
        list(in_blocks(vectors, size, progress=partial(report, "Learning word vectors", unit="words")))
    )


@kernel
def _occurrences(words: Ids, counts: Array, most: int) -> tuple[Offsets, Ids]:
    """The places of each word in the corpus; of a frequent word, at even steps."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    for word in range(len(counts)):
        offsets[word + 1] = offsets[word] + min(counts[word], most)
    places, seen = np.empty(offsets[-1], np.int32), np.zeros(len(counts), np.int64)
    for place, word in enumerate(words):
        places[offsets[word] + seen[word] * min(counts[word], most) // counts[word]] = place
        seen[word] += 1
    return offsets, places


@kernel
def _neighbours(
    corpus: Corpus, occurrences: Ragged, shares: Array, chosen: Array, common: int, window: Array
) -> tuple[Offsets, Ids, Array]:
    """For each chosen word, the common words near it in a text, each weighing 1 / its distance."""
    words, stands, offsets = corpus.words, corpus.stands, corpus.offsets
    width, sentence_gap, name_weight, name_context_weight = window
    bounds = np.zeros(len(chosen) + 1, np.int64)
    ids, weights = np.empty(len(chosen) * common, np.int32), np.empty(len(chosen) * common, np.float32)
    totals = np.zeros(common, np.float32)
    written = 0
    for row, word in enumerate(chosen):
        for place in occurrences.ids[occurrences.starts[word] : occurrences.ends[word]]:
            article = lower_bound(offsets, place + 1, 0, len(offsets)) - 1
            weight = np.float32(name_weight if stands[place] == NAMED else 1)
            for step, end in ((-1, offsets[article] - 1), (1, offsets[article + 1])):
                at, distance = place + step, np.float32(1)
                while at != end and distance <= width:
                    other = words[at]
                    distance += sentence_gap * (stands[max(at, at - step)] == OPENS)
                    if other < common:
                        if totals[other] == 0:
                            ids[written] = other
                            written += 1
                        share = shares[other] * np.float32(name_context_weight if stands[at] == NAMED else 1)
                        totals[other] += weight * share / distance
                    at, distance = at + step, distance + shares[other]
        for entry in range(bounds[row], written):
            weights[entry], totals[ids[entry]] = totals[ids[entry]], 0
        bounds[row + 1] = written
    return bounds, ids[:written], weights[:written]
