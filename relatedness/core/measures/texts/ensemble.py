"""The default measure of texts: two signals added up, and put on a scale that is learnt from the wiki."""

import numpy as np

from relatedness.core.arrays.kernels import Ids, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.vocabulary import as_lemmas
from relatedness.core.measures.neighbourhoods import overlap
from relatedness.core.measures.scale import shared_out, total
from relatedness.core.measures.texts.bags import on_bags, read_bags
from relatedness.core.measures.texts.measure import TextMeasure
from relatedness.core.measures.texts.scale import pair_lengths, text_scale_of
from relatedness.core.measures.texts.signals import weigh
from relatedness.core.storage.index import Index

SAME_WORDS = 1 - 1e-9  # their cosine is 1, but for rounding


def compare(index: Index, bags: Sparse, a: Ids, b: Ids) -> Scores:
    scores = text_scale_of(index).scores(total(weigh(index, bags, a, b)), pair_lengths(bags, a, b))
    return np.where(overlap(as_lemmas(index, bags).sum_duplicates(), a, b) > SAME_WORDS, 1, scores)


def contributions(index: Index, first: str, second: str, score: float | None) -> dict[str, float]:
    """Each signal's part of the score that two texts got; nothing if they got none."""
    if score is None or np.isnan(score):
        return {}
    bags = read_bags(index, [first, second])
    signals = weigh(index, bags, np.zeros(1, np.int32), np.ones(1, np.int32))
    return {name: float(part[0]) for name, part in shared_out(np.array([score]), signals).items()}


MEASURE = TextMeasure(
    name="ensemble",
    title="Ensemble",
    source="wikirel",
    summary="Words and subjects together: the share of this wiki's sampled texts that are less related.",
    score=on_bags(compare, as_written=True),
)
