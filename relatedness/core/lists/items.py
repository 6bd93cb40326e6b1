"""A list of terms or of texts, and scores among its items."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import isqrt

import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Array, Mask, Scores
from relatedness.core.linking.lookup import Pairs, look_up
from relatedness.core.measures.measure import Kind, Measure
from relatedness.core.storage.index import Index

TEXT_WORDS, TEXT_CHARACTERS = 5, 80
SENTENCE_ENDS = tuple(".!?…。！？")
SHARE_OF_TEXTS = 0.25  # a few long keywords do not make a list of texts
BLOCK_PAIRS = 1 << 20


def are_texts(index: Index, items: Sequence[str]) -> Mask:
    """A text is long or ends as a sentence does, and is the name of no article."""

    def is_prose(item: str) -> bool:
        words = len(item.split(maxsplit=TEXT_WORDS))
        ended = item.rstrip().endswith(SENTENCE_ENDS) and (words > 2 or not item.isascii())
        return ended or words >= TEXT_WORDS or len(item) > TEXT_CHARACTERS

    found = np.fromiter(map(is_prose, items), np.bool_, len(items))
    unsure = [at for at in np.flatnonzero(found).tolist() if len(items[at]) <= limits.TERM_CHARACTERS]
    queries = look_up(index, [items[at] for at in unsure])
    found[unsure] = (queries.first < 0) & ~queries.pinned
    return found


def holds_texts(index: Index, items: Sequence[str]) -> bool:
    if max(map(len, items), default=0) > limits.TERM_CHARACTERS:
        return True
    sample = [item for item in items[:: 1 + len(items) // 200] if item]
    return bool(sample and are_texts(index, sample).mean() >= SHARE_OF_TEXTS)


@dataclass(frozen=True)
class Items:
    wiki: Index
    texts: Sequence[str]
    kind: Kind
    measure: Measure

    def score(self, a: Array, b: Array) -> Scores:
        """Of the items at the places a and b. Each is prepared once."""
        places, i, j = renumbered(a, b)
        numbers: dict[str, int] = {}
        same = np.array(
            [numbers.setdefault(self.texts[at], len(numbers)) for at in places.tolist()], np.int32
        )
        if self.kind == "terms":
            pairs = Pairs(look_up(self.wiki, list(numbers)), same[i], same[j])
            return self.measure.score(self.wiki, pairs).scores
        texts = np.array(list(numbers), object)
        return self.measure.score_texts(self.wiki, list(zip(texts[same[i]], texts[same[j]], strict=True)))

    def matrix(self, rows: Array, columns: Array) -> Scores:
        """In square blocks, so that only the result grows with the cells, and few items are read for each."""
        matrix = np.empty((len(rows), len(columns)))
        mirrored = np.array_equal(rows, columns) and not self.measure.directed
        height = max(isqrt(BLOCK_PAIRS), BLOCK_PAIRS // max(len(columns), 1))
        width = BLOCK_PAIRS // max(min(height, len(rows)), 1)
        for top, left in product(range(0, len(rows), height), range(0, len(columns), width)):
            wanted = np.ones(matrix[top : top + height, left : left + width].shape, np.bool_)
            i, j = np.nonzero(np.triu(wanted, top - left) if mirrored else wanted)
            if len(i):
                matrix[top + i, left + j] = scores = self.score(rows[top + i], columns[left + j])
                if mirrored:
                    matrix[left + j, top + i] = scores
        return matrix
