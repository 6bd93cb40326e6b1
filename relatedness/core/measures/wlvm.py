"""WLVM (Milne 2007, "Computing semantic relatedness using Wikipedia link structure").

The cosine of two articles' out-links, where a link to t weighs

    (times that the article links to t) * log(articles / articles that link to t)

Of four articles, 0 links to 2 three times and to 3 four times, and 1 links to each of them once. Both targets
have two sources, so the logarithms cancel, and the cosine is (3 + 4) / (5 * sqrt 2):

>>> links = Ragged.of_pairs(np.array([0, 0, 1, 1]), np.array([2, 3, 2, 3]), size=4)
>>> vectors = link_weights(links, np.int16([3, 4, 1, 1]), links.transposed(4), 4, np.int32([0, 1]))
>>> vectors.cosines(np.array([0]), np.array([1])).round(2).tolist()
[0.99]
"""

import numpy as np

from relatedness.core.arrays.batches import in_tiles
from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.ragged import Ragged, spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.measures.measure import Measure, on_first_senses
from relatedness.core.storage.index import Index


def link_weights(links: Ragged, counts: Array, into: Ragged, articles: int, terms: Ids) -> Sparse:
    lengths = links.lengths(terms)
    places = spans(links.starts[terms], lengths)
    targets = links.ids[places]
    weights = counts[places] * np.log(articles / into.lengths(targets))
    return Sparse.of_lengths(lengths, targets, weights)


def score(index: Index, a: Ids, b: Ids) -> Scores:
    """NaN for a wanted term: what its article would link to is unknown."""
    graph, articles = index.graph, index.manifest.articles

    def tile(terms: Ids, i: Array, j: Array) -> Scores:
        return link_weights(graph.links, graph.counts, graph.into, articles, terms).cosines(i, j)

    return np.where(np.maximum(a, b) < articles, in_tiles(tile, a, b), np.nan)


MEASURE = Measure(
    name="wlvm",
    title="WLVM",
    source="Milne 2007",
    summary="How alike the two articles' links are, with links to rarely cited articles counting most.",
    terms=on_first_senses(score),
)
