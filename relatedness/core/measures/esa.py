"""Explicit semantic analysis (Gabrilovich and Markovitch 2007).

A word is the vector of its tf-idf weights in the articles that use it, and a text the sum of its words.

    relatedness(A, B) = the cosine of the two vectors
"""

import numpy as np

from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.measures.bags import on_bags, on_words
from relatedness.core.measures.measure import Measure
from relatedness.core.storage.index import Index

MOST_CONCEPTS = 5_000
WORDS_AT_ONCE = 2_048


def compare(index: Index, bags: Sparse, a: Ids, b: Ids) -> Scores:
    postings = vocabulary_of(index).postings
    groups = np.split(np.arange(bags.size), np.flatnonzero(np.diff(bags.offsets[:-1] // WORDS_AT_ONCE)) + 1)
    concepts = Sparse.stacked([bags.take(rows).times(postings).top_k(MOST_CONCEPTS) for rows in groups])
    return concepts.cosines(a, b)


MEASURE = Measure(
    name="esa",
    title="ESA",
    source="Gabrilovich and Markovitch (2007)",
    summary="How much the same articles use the words of both.",
    terms=on_words(compare),
    texts=on_bags(compare),
    requires=("words", "phrases"),
)
