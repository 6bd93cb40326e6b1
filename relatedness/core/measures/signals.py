"""The kinds of evidence that `ensemble` weighs. Each is symmetric, and its work for a pair is bounded."""

import numpy as np

from relatedness.core.arrays.kernels import Ids, Scores, kernel
from relatedness.core.arrays.ragged import Ragged, lower_bound
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.passages import Passages, shared_passages
from relatedness.core.embeddings.vocabulary import as_lemmas, embeddings_of
from relatedness.core.measures.readings import Readings

UNRELATED = 0.1  # cosines of unrelated words reach about this far below 0
MENTION_ROOT = 0.3
# A word with no term has only a guessed neighbourhood, so a lack of overlap says less against it.
UNSEEN_OVERLAP = 0.01
# A vector's crowding is its mean cosine to the CROWD closest of these common words.
LANDMARKS, CROWD = slice(0, 10_000, 4), 12
LEAST_CROWDING, USUAL_CROWDING, CROWDING_POWER = 0.15, 0.35, 0.2


def usage(readings: Readings, a: Ids, b: Ids) -> Scores:
    """Closeness counts for less among words that are close to many, as colours and countries are."""
    crowding = readings.vectors.crowding(embeddings_of(readings.index).words.take(LANDMARKS), CROWD)
    room = (USUAL_CROWDING / crowding.clip(min=LEAST_CROWDING)) ** CROWDING_POWER
    return np.sqrt(np.maximum(readings.vectors.cosines(a, b) + UNRELATED, 0)) * (room[a] * room[b])


def fit(readings: Readings, a: Ids, b: Ids) -> Scores:
    """How close each side's own article is to the other side."""
    both, size = Vectors.stacked([readings.definitions, readings.vectors]), len(readings.terms)
    return both.cosines(a, b + size) + both.cosines(b, a + size)


def mentions(readings: Readings, a: Ids, b: Ids) -> Scores:
    index = readings.index
    sides = readings.seeds, embeddings_of(index).descriptions, as_lemmas(index, readings.words)
    return _mentions(*sides, a, b) + _mentions(*sides, b, a)


def together(readings: Readings, a: Ids, b: Ids) -> Scores:
    passages = readings.index.part("passages", Passages)
    return np.sqrt(shared_passages(passages, readings.words, a, b)) if passages else np.zeros(len(a))


def link(readings: Readings, a: Ids, b: Ids) -> Scores:
    links, terms = readings.index.graph.links, readings.terms
    return _links_to(links, terms[a], terms[b]) + _links_to(links, terms[b], terms[a])


def neighbours(readings: Readings, a: Ids, b: Ids) -> Scores:
    guessed = (readings.terms[a] < 0).astype(np.float64) + (readings.terms[b] < 0)
    return np.sqrt(readings.neighbourhoods.cosines(a, b) + UNSEEN_OVERLAP * guessed)


@kernel
def _mentions(seeds: Sparse, descriptions: Sparse, words: Sparse, a: Ids, b: Ids) -> Scores:
    """How prominent b's words are in the descriptions of a's articles."""
    found = np.zeros(len(a))
    for pair in range(len(a)):
        for word in range(words.offsets[b[pair]], words.offsets[b[pair] + 1]):
            prominence = 0.0
            for seed in range(seeds.offsets[a[pair]], seeds.offsets[a[pair] + 1]):
                article = seeds.ids[seed]
                if article < len(descriptions.offsets) - 1:
                    for entry in range(descriptions.offsets[article], descriptions.offsets[article + 1]):
                        if descriptions.ids[entry] == words.ids[word]:
                            prominence += seeds.weights[seed] * descriptions.weights[entry]
            found[pair] += words.weights[word] * prominence**MENTION_ROOT
    return found


@kernel
def _links_to(links: Ragged, sources: Ids, targets: Ids) -> Scores:
    found = np.zeros(len(sources))
    for pair, source in enumerate(sources):
        if source >= 0:
            end = links.ends[source]
            at = lower_bound(links.ids, targets[pair], links.starts[source], end)
            found[pair] = source == targets[pair] or (at < end and links.ids[at] == targets[pair])
    return found
