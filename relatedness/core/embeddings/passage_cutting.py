"""Cutting the corpus into passages, and listing those of each word."""

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.kernels import Array, Ids, Offsets
from relatedness.core.arrays.ragged import Ragged, offsets_of, spans
from relatedness.core.embeddings.corpus import Corpus
from relatedness.core.embeddings.passages import Passages

PASSAGE = 64  # words, at most


def find_passages(corpus: Corpus) -> Passages:
    """Each text is cut into equal parts."""
    lengths = np.diff(corpus.offsets)
    counts = -(-lengths // PASSAGE)
    texts, numbers = np.repeat(np.arange(len(counts)), counts), spans(np.zeros_like(counts), counts)
    starts = corpus.offsets[texts] + numbers * lengths[texts] // counts[texts]
    ends = np.append(starts[1:], len(corpus.words))

    def words_of(passages: Array) -> tuple[Offsets, Ids]:
        bags = corpus.bags(starts[passages], ends[passages])
        return bags.lengths(), bags.ids

    sizes, words = map(np.concatenate, zip(*in_blocks(words_of, len(starts)), strict=True))
    by_word = Ragged.packed(offsets_of(sizes), words).transposed(len(corpus.counts))
    return Passages(offsets_of(by_word.lengths()), by_word.ids, np.array([len(starts)]))
