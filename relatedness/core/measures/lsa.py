"""Latent semantic analysis (Deerwester, Dumais, Furnas, Landauer and Harshman 1990).

ESA's word-article matrix is reduced to 300 dimensions by an SVD, and a text is the sum of its words.
The first dimension, which all words share, is left out.

    relatedness(A, B) = (1 + cosine) / 2
"""

import numpy as np

from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.vocabulary import embeddings_of
from relatedness.core.measures.bags import on_bags, on_words
from relatedness.core.measures.measure import Measure
from relatedness.core.storage.index import Index


def compare(index: Index, bags: Sparse, a: Ids, b: Ids) -> Scores:
    sums = embeddings_of(index).latent.sums(bags)
    return np.maximum(1 + Vectors.of(sums).cosines(a, b), 0) / 2


MEASURE = Measure(
    name="lsa",
    title="LSA",
    source="Deerwester, Dumais, Furnas, Landauer and Harshman (1990)",
    summary="How much articles on the same broad topics use the words of both.",
    terms=on_words(compare),
    texts=on_bags(compare),
    requires=("words", "phrases"),
)
