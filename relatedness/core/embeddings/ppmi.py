"""Word vectors from the company that words keep: an SVD of their association with the words nearby."""

from functools import partial
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.intrinsics import prefetch
from relatedness.core.arrays.kernels import Array, Ids, Offsets, kernel
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.corpus import BEGINS_TEXT, STAND, STAND_BITS, Corpus
from relatedness.core.embeddings.svd import randomised_svd, rounded, vectors_in_blocks
from relatedness.core.storage.components import Work
from relatedness.core.text.tokens import NAMED, OPENS


class Window(NamedTuple):
    width: np.float32
    # For each stand:
    gaps: Array  # what it adds to the distance from the word before
    own_weights: Array
    context_weights: Array
    # For each context, and then once for all the rarer words:
    shares: Array  # word2vec drops a frequent word at random; here it counts by its chance of being kept
    chances: Array  # its share of all neighbours

    @staticmethod
    def of(uses: Array, parameters: WordParameters) -> "Window":
        gaps, (own, context) = np.zeros(STAND + 1, np.float32), np.ones((2, STAND + 1), np.float32)
        gaps[OPENS], gaps[BEGINS_TEXT] = parameters.sentence_gap, np.inf
        own[NAMED], context[NAMED] = parameters.name_weight, parameters.name_context_weight
        common = uses[: parameters.context_words]
        shares = np.minimum(1, np.sqrt(parameters.subsampling * uses.sum() / common.sum(axis=1)))
        chances = (common @ context * shares) ** parameters.context_smoothing
        shares, chances = np.append(shares, 1), np.append(chances / chances.sum(), np.inf)
        return Window(
            np.float32(parameters.window), gaps, own, context, *np.array([shares, chances], np.float32)
        )


def context_vectors(work: Work[WordParameters], corpus: Corpus) -> Vectors:
    parameters, report = work.parameters, work.report
    size, window = len(corpus.uses), Window.of(corpus.uses, parameters)
    common, counts = min(size, parameters.context_words), corpus.uses.sum(axis=1)
    counting = partial(report, "Counting neighbours", unit="words")
    counting(0, common)
    sampled = counts.clip(max=parameters.max_occurrences)
    places = _occurrences(corpus.tokens, counts, offsets := offsets_of(sampled))

    def associations(words: Array) -> Sparse:
        near = Sparse(*_neighbours(corpus.tokens, offsets, places, words, window))
        return near.weighted(np.log1p(near.weights / parameters.linear_association))

    def trusted(words: Array) -> Sparse:
        return associations(words).normalised(2).scaled(sampled[words] ** parameters.frequency_power)

    fitted = Sparse.stacked(list(in_blocks(trusted, common, 256, counting)))
    factorising = partial(report, "Factorising the matrix of neighbours")
    axes, lengths = randomised_svd(fitted, common, parameters.dimensions, factorising)
    ranks = np.arange(1, len(lengths) + 1, dtype=np.float32)
    projection = rounded(axes / np.sqrt(lengths) * ranks / (ranks + parameters.damped_axes))

    def directions(words: Array) -> Array:
        return projection.sums(fitted.take(words) if words.max(initial=0) < common else associations(words))

    return vectors_in_blocks(directions, size, partial(report, "Learning word vectors", unit="words"))


@kernel
def _occurrences(tokens: Ids, counts: Array, offsets: Offsets) -> Ids:
    """The places of each word, at even steps so that they fill its room between the offsets."""
    places, cursors, credit = np.empty(offsets[-1], np.int32), offsets.copy(), np.zeros_like(counts)
    for place, token in enumerate(tokens):
        word = token >> STAND_BITS
        credit[word] += offsets[word + 1] - offsets[word]
        is_due = credit[word] >= counts[word]
        # The last use of a word is due, so one that is not is overwritten.
        places[cursors[word]] = place
        cursors[word] += is_due
        credit[word] -= is_due * counts[word]
    return places


@kernel
def _neighbours(
    tokens: Ids, offsets: Offsets, places: Ids, words: Array, window: Window
) -> tuple[Offsets, Ids, Array]:
    """For each word, the contexts that are near it more often than by chance, and how many times as often.

    A neighbour weighs 1 / its distance. The inner loops have no branch that a processor could guess wrong.
    """
    width, gaps, own_weights, context_weights, shares, chances = window
    rare, bounds = len(shares) - 1, np.zeros(len(words) + 1, np.int64)
    ids, ratios = np.empty(len(words) * rare + 1, np.int32), np.empty(len(words) * rare + 1, np.float32)
    totals, seen = np.zeros(rare + 1, np.float32), np.empty(rare + 2, np.uint32)
    for row, word in enumerate(words):
        distinct, whole = 0, 0.0
        for occurrence in range(offsets[word], offsets[word + 1]):
            for line in range(-32, 33, 16):
                prefetch(tokens, places[min(occurrence + 4, len(places) - 1)] + line)
            place = places[occurrence]
            weight = own_weights[tokens[place] & STAND]
            for step, end in (-1, -1), (1, len(tokens)):
                distance = np.float32(1)
                for at in range(place + step, end, step):
                    distance += gaps[tokens[np.uint64(at + (step < 0))] & STAND]
                    if distance > width:
                        break
                    token = tokens[np.uint64(at)]
                    other = np.uint32(min(token >> STAND_BITS, rare))
                    nearness = weight * context_weights[token & STAND] * shares[other] / distance
                    seen[np.uint64(distinct)] = other
                    distinct += (totals[other] == 0) & (nearness > 0)
                    totals[other] += nearness
                    distance += shares[other]
        totals[rare], written = 0, bounds[row]
        for other in seen[:distinct]:
            whole += totals[other]
        for other in seen[:distinct]:
            ids[written], ratios[written] = other, totals[other] / (whole * chances[other])
            written += ratios[written] > 1
            totals[other] = 0
        bounds[row + 1] = written
    return bounds, ids[: bounds[-1]], ratios[: bounds[-1]]
