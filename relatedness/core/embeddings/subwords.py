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
from relatedness.core.embeddings.svd import rounded, vectors_in_blocks

GRAM_LENGTHS = (4, 5, 6)
FEWEST_USES = 3  # of a word that lends


def with_subwords(corpus: Corpus, contexts: Vectors, weight: float, progress: Progress) -> Vectors:
    """A run of letters lends the less, the more words have it."""
    progress(0, len(corpus.uses))
    (grams, count), lends = _letter_grams(corpus.words.lemmas), corpus.uses.sum(axis=1) >= FEWEST_USES
    lenders = grams.scaled(lends).transposed(count)
    counts = lenders.lengths()[grams.ids]
    grams, shared = grams.weighted(1 / (counts + 2)).where(counts > lends[grams.owners()]).compacted()
    sums = vectors_in_blocks(
        lambda runs: contexts.sums(lenders.take(shared[runs])), len(shared), encode=rounded
    )
    own_shares = (grams.totals() * lends).astype(np.float32)

    def blended(words: Array) -> Array:
        own = contexts.directions(words)
        return own + weight * unit(sums.sums(grams.take(words)) - own_shares[words, None] * own)

    return vectors_in_blocks(blended, len(lends), progress)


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
