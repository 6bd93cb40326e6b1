"""`ensemble` for texts: how well their words find partners, and how close their subjects are.

Without prose to learn from, only the same word is a partner, and subjects are compared by links.
"""

from typing import cast

import numpy as np

from relatedness.core.arrays.kernels import Ids, Scores, kernel
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors, cosine
from relatedness.core.config import EnsembleParameters
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.measures.bags import known_words, read_bags
from relatedness.core.measures.measure import parameters_of
from relatedness.core.measures.neighbourhoods import neighbourhoods
from relatedness.core.measures.scale import Signals, TextScale, shared_out, total
from relatedness.core.storage.index import Index

SIGNALS = {
    "partners": "Words of each text have the same or a related word in the other.",
    "subjects": "The two texts as wholes are about similar things.",
}
WORDS_COMPARED = 1_000
TERMS_OF_WORD, MOST_SEEDS = 4, 64
MINOR_WORD = 0.5  # of the mean weight in its text


def weigh(
    index: Index, bags: Sparse, a: Ids, b: Ids, parameters: EnsembleParameters | None = None
) -> Signals:
    """The parts add up to at most 1."""
    parameters = parameters or parameters_of(index)
    bags = bags.top_k(WORDS_COMPARED).normalised(1)
    known = known_words(index, bags)
    by_links = index.manifest.links_only or not len(vocabulary_of(index).idf)
    if by_links:
        weight, partners = parameters.links_only_subject_weight, bags.cosines(a, b)
        subjects = neighbourhoods(index, _seeds(index, bags, known), parameters.sibling_weight).cosines(a, b)
    else:
        weight, (partners, subjects) = parameters.subject_weight, _by_vectors(index, bags, known, a, b)
    # Of a text that is mostly unknown words, the few others do not tell the subject.
    understood = known.totals()[a] * known.totals()[b]
    return {"partners": (1 - weight) * partners, "subjects": weight * understood * subjects}


def _by_vectors(index: Index, bags: Sparse, known: Sparse, a: Ids, b: Ids) -> tuple[Scores, Scores]:
    words, latent = embeddings_of(index).words, embeddings_of(index).latent
    vectors = words.take(bags.ids.clip(max=len(words.scales) - 1))
    vectors.scales[bags.ids >= len(words.scales)] = 0
    subjects = np.mean([Vectors.of(each.sums(known)).cosines(a, b) for each in (words, latent)], axis=0)
    return _alignments(bags, vectors, a, b), np.maximum(subjects, 0) ** 2


def _seeds(index: Index, bags: Sparse, known: Sparse) -> Sparse:
    # Even a faint seed shows in a neighbourhood, and "the" would lead every text to the same articles.
    known = known.where(known.weights * bags.lengths()[known.owners()] >= MINOR_WORD)
    terms = vocabulary_of(index).postings.take(known.ids, TERMS_OF_WORD).normalised(1)
    return terms.combined(known).top_k(MOST_SEEDS).normalised(1)


@kernel
def _alignments(bags: Sparse, vectors: Vectors, a: Ids, b: Ids) -> Scores:
    """The weighted mean, over the words of both texts, of the squared cosine to the closest in the other.

    `vectors` lies beside the bags' words.
    """
    (offsets, words, weights), found = bags, np.empty(len(a))
    for pair in range(len(a)):
        start, end = offsets[b[pair]], offsets[b[pair] + 1]
        closest, forward, backward = np.zeros(end - start), 0.0, 0.0
        for here in range(offsets[a[pair]], offsets[a[pair] + 1]):
            best = 0.0
            for place, there in enumerate(range(start, end)):
                match = 1.0 if words[here] == words[there] else cosine(vectors, here, vectors, there)
                best, closest[place] = max(best, match), max(closest[place], match)
            forward += weights[here] * best**2
        for place in range(end - start):
            backward += weights[start + place] * closest[place] ** 2
        found[pair] = (forward + backward) / 2
    return found


def compare(index: Index, bags: Sparse, a: Ids, b: Ids) -> Scores:
    scale = cast(TextScale, index.part("scale.texts", TextScale))
    return scale.scores(total(weigh(index, bags, a, b)), pair_lengths(bags, a, b))


def contributions(index: Index, first: str, second: str, score: float) -> dict[str, float]:
    bags = read_bags(index, [first, second])
    signals = weigh(index, bags, np.zeros(1, np.int32), np.ones(1, np.int32))
    return {name: float(part[0]) for name, part in shared_out(np.array([score]), signals).items()}


def pair_lengths(bags: Sparse, a: Ids, b: Ids) -> Scores:
    """The mean logarithm of the two numbers of distinct words."""
    lengths = np.log1p(bags.lengths())
    return (lengths[a] + lengths[b]) / 2
