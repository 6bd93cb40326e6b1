"""Words that share runs of letters lend each other meaning, which helps the rare ones most."""

import numpy as np

from relatedness.core.arrays.batches import Progress
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.ragged import spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.embeddings.corpus import Corpus
from relatedness.core.embeddings.svd import vectors_in_blocks

GRAM_LENGTHS = (4, 5, 6)
FEWEST_USES = 3  # of a word that lends
ROUNDING = 1e-4


def with_subwords(corpus: Corpus, contexts: Array, weight: float, progress: Progress) -> Vectors:
    """A run of letters lends the less, the more words have it."""
    progress(0, len(contexts))
    grams, count = _letter_grams(corpus.written)
    lends = corpus.counts >= FEWEST_USES
    lenders = grams.scaled(lends).transposed(count)
    grams = grams.weighted(1 / (lenders.lengths()[grams.ids] + 2))
    own_shares = (grams.totals() * lends).astype(np.float32)
    plain = Vectors.of(contexts)

    def blended(words: Array) -> Array:
        runs, used = grams.take(words).compacted()
        lent = runs.times_dense(plain.sums(lenders.take(used))) - own_shares[words, None] * plain.directions(
            words
        )
        # Where a word was its only lender, nothing but rounding is left.
        lent[np.abs(lent).max(axis=1, initial=0) < ROUNDING] = 0
        return contexts[words] + weight * unit(lent)

    return vectors_in_blocks(blended, len(contexts), progress)


def _letter_grams(words: Strings) -> tuple[Sparse, int]:
    """For each word the runs of letters in `<word>`, and how many distinct runs there are."""
    marked = Strings.of([f"<{word}>" for word in words.texts()])
    letters = np.append(np.flatnonzero(marked.data & 0xC0 != 0x80), len(marked.data))
    firsts = letters.searchsorted(marked.offsets)
    numbering, grams = Interner(), []
    for length in GRAM_LENGTHS:
        counts = np.maximum(np.diff(firsts) - length + 1, 0)
        starts = spans(firsts[:-1], counts)
        keys = Strings.cut(marked.data, letters[starts], letters[starts + length]).hashes()
        grams.append(Sparse.of_lengths(counts, numbering.add(keys)[0]))
    distinct = grams[0].plus(*grams[1:])
    return distinct.weighted(np.ones(len(distinct.ids))), numbering.size
