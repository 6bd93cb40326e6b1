"""Lexical overlap, the baseline: the Jaccard coefficient of two texts' lemmas, without stop words."""

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.measures.measure import Measure, TextPairs, distinct
from relatedness.core.storage.index import Index
from relatedness.core.text.language import content_lemmas


def overlap(a: set[str], b: set[str]) -> float:
    """
    >>> overlap({"cat", "chase", "mouse"}, {"dog", "chase", "cat"})  # 2 shared, of 4
    0.5
    """
    if not a or not b:
        return np.nan
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared)


def score(index: Index, pairs: TextPairs) -> Array:
    texts, a, b = distinct(pairs)
    lemmas = [set(content_lemmas(text, index.manifest.language)) for text in texts]
    return np.array([overlap(lemmas[i], lemmas[j]) for i, j in zip(a, b, strict=True)], np.float64)


MEASURE = Measure(
    name="overlap",
    title="Word overlap",
    source="The baseline of Zhang, Luo, Sun and Yang",
    summary="The share of their words that the two texts have in common.",
    texts=score,
)
