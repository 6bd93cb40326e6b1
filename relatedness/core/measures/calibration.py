"""The scale of `ensemble`: how much evidence the wiki's own pairs of terms have."""

from itertools import pairwise

import numpy as np

from relatedness.core.arrays.kernels import Array, on_all_cores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.config import EnsembleParameters
from relatedness.core.linking.lookup import Pairs, look_up
from relatedness.core.measures import text_ensemble
from relatedness.core.measures.bags import read_bags
from relatedness.core.measures.ensemble import weigh
from relatedness.core.measures.scale import Scale, TextScale, sample_pairs, total
from relatedness.core.storage.components import Component, Piece, Work
from relatedness.core.storage.index import Index

PAIRS_OF_EACH_KIND = 500
MOST_LINKED = 20_000  # people ask about well-known things, however large the wiki is
TEXT_PAIRS_OF_EACH_KIND = 150
# Samples start from the most linked articles, which have neighbours enough for a long text.
FEWEST_STARTS, SHARE_OF_STARTS = 1_000, 1 / 15
TITLES_IN_TEXT = (3, 24, 128)


def calibrate(index: Index, parameters: EnsembleParameters) -> Scale:
    terms, a, b = sample_pairs(index, MOST_LINKED, PAIRS_OF_EACH_KIND)
    queries = look_up(index, index.titles(terms))
    return Scale.of(total(weigh(index, Pairs(queries, a, b), parameters).details))


def calibrate_texts(index: Index, parameters: EnsembleParameters) -> TextScale:
    """A term's text is its title and its neighbours' titles, which a wiki of any kind has."""
    starts = max(FEWEST_STARTS, int(SHARE_OF_STARTS * index.manifest.articles))
    terms, a, b = sample_pairs(index, starts, TEXT_PAIRS_OF_EACH_KIND)
    itself = Sparse.of_lengths(np.ones_like(terms), terms)

    def sample(most: int) -> tuple[float, Array]:
        named = itself.plus(Sparse.of_rows(index.graph.mixed, terms, most))
        titles = index.titles(named.ids)
        bags = read_bags(index, [" ".join(titles[start:end]) for start, end in pairwise(named.offsets)])
        length = float(np.median(text_ensemble.pair_lengths(bags, a, b))) if len(a) else 0
        return length, Scale.of(total(text_ensemble.weigh(index, bags, a, b, parameters))).quantiles

    lengths, quantiles = zip(*on_all_cores(sample, TITLES_IN_TEXT), strict=True)
    return TextScale(np.array(lengths), np.array(quantiles))


def _of_terms(work: Work[EnsembleParameters]) -> Scale:
    return calibrate(work.index, work.parameters)


def _of_texts(work: Work[EnsembleParameters]) -> TextScale:
    return calibrate_texts(work.index, work.parameters)


def _calibrate_both(work: Work[EnsembleParameters]) -> None:
    work.report("Calibrating", 0, 2)
    work.save("scale", OF_TERMS.result(work))
    work.report("Calibrating", 1, 2)
    work.save("scale.texts", OF_TEXTS.result(work))


OF_TERMS = Piece("scale", _of_terms, Scale, after="phrases")
OF_TEXTS = Piece("text-scale", _of_texts, TextScale, after="phrases")
CALIBRATION = Component(
    "calibration",
    1,
    _calibrate_both,
    EnsembleParameters(),
    needs=("graph", "words", "name-words", "articles", "phrases"),
    pieces=(OF_TERMS, OF_TEXTS),
)
