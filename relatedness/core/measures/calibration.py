"""The scale of `ensemble`: how much evidence the wiki's own pairs of terms have."""

import numpy as np

from relatedness.core.linking.lookup import Pairs
from relatedness.core.measures.ensemble import weigh
from relatedness.core.measures.scale import Scale, sample_pairs
from relatedness.core.storage.index import Index

PAIRS_OF_EACH_KIND = 500
MOST_LINKED = 20_000  # people ask about well-known things, however large the wiki is


def calibrate(index: Index) -> Scale:
    terms, a, b = sample_pairs(index, MOST_LINKED, PAIRS_OF_EACH_KIND)
    queries = index.look_up([]).with_terms(terms.astype(np.int32), index.titles(terms))
    return Scale.of(weigh(index, Pairs(queries, a, b)).scores)
