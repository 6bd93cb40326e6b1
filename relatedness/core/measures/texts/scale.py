"""The scale of `ensemble` for texts. Long ones have more in common by chance, so each length has its own."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores, on_all_cores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.measures.scale import Scale, sample_pairs, total
from relatedness.core.measures.texts.bags import read_bags
from relatedness.core.measures.texts.signals import weigh
from relatedness.core.storage.index import Index, per_build

PAIRS_OF_EACH_KIND = 150
# Samples start from the most linked articles, which have neighbours enough for a long text.
FEWEST_STARTS, SHARE_OF_STARTS = 1_000, 1 / 15
TITLES_IN_TEXT = (3, 24, 128)


class TextScale(NamedTuple):
    lengths: Array  # of the texts in each sample, rising
    quantiles: Array  # a `Scale` for each

    def scores(self, evidence: Scores, lengths: Scores) -> Scores:
        """A blend of the scores at the two nearest lengths."""
        shares = [np.interp(lengths, self.lengths, only_one) for only_one in np.eye(len(self.lengths))]
        return np.sum(np.multiply(shares, [Scale(each).scores(evidence) for each in self.quantiles]), axis=0)


def pair_lengths(bags: Sparse, a: Ids, b: Ids) -> Scores:
    """The mean logarithm of the two numbers of distinct words."""
    lengths = np.log1p(bags.lengths())
    return (lengths[a] + lengths[b]) / 2


def calibrate_texts(index: Index) -> TextScale:
    """A term's text is its title and its neighbours' titles, which a wiki of any kind has."""
    starts = max(FEWEST_STARTS, int(SHARE_OF_STARTS * index.manifest.articles))
    terms, a, b = sample_pairs(index, starts, PAIRS_OF_EACH_KIND)
    itself = Sparse.of_lengths(np.ones_like(terms), terms)

    def sample(most: int) -> tuple[float, Array]:
        named = itself.plus(Sparse.of_rows(index.graph.mixed, terms, most))
        titles = index.titles(named.ids)
        bags = read_bags(index, [" ".join(titles[start:end]) for start, end in pairwise(named.offsets)])
        length = float(np.median(pair_lengths(bags, a, b))) if len(a) else 0
        return length, Scale.of(total(weigh(index, bags, a, b))).quantiles

    lengths, quantiles = zip(*on_all_cores(sample, TITLES_IN_TEXT), strict=True)
    return TextScale(np.array(lengths), np.array(quantiles))


@per_build
def text_scale_of(index: Index) -> TextScale:
    """Builds of version 1.0 store none, and get theirs on first use."""
    return index.part("scale.texts", TextScale) or calibrate_texts(index)
