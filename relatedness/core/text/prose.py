"""Running text as numbered words, which is what vectors are learnt from."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import byte_set, read_character
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Bytes, Ids, Mask, Offsets, kernel
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.strings import Strings, hash_spans
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.tokens import NAMED, OPENS, PLAIN, capitals, word_spans

CACHED_BYTES = 1 << 18  # texts are read in pieces whose arrays stay in the processor's cache
ENDS_LINE, IS_STOP = byte_set(b"\n\v\f"), byte_set(b".!?")


class Prose(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`. A word is an index into `forms`, whatever its case."""

    forms: Strings
    words: Ids
    offsets: Offsets
    stands: Bytes  # beside `words`: how each stands in its sentence


def read_prose(texts: Strings, alphabet: Alphabet) -> Prose:
    # Only distinct spellings are copied and folded, which is several times less work.
    seen, pieces = Interner(), []
    cuts = np.flatnonzero(np.diff(texts.offsets[:-1] // CACHED_BYTES)) + 1
    for first, last in pairwise([0, *cuts, texts.size]):
        starts, ends, offsets = word_spans(texts.between(first, last))
        spellings, fresh = seen.add(hash_spans(texts.data, starts, ends))
        stands = _stands(texts.data, starts, ends, capitals())
        stands[offsets[:-1][np.diff(offsets) > 0]] = OPENS
        pieces.append((spellings, stands, np.diff(offsets), starts[fresh], ends[fresh]))
    spellings, stands, lengths, starts, ends = map(np.concatenate, zip(*pieces, strict=True))
    written = Strings.cut(texts.data, starts, ends)
    words, firsts = Interner().add(alphabet.folded(written).hashes())
    return Prose(written.take(firsts), words.take(spellings), offsets_of(lengths), stands)


@kernel
def _stands(data: Bytes, starts: Offsets, ends: Offsets, is_capital: Mask) -> Bytes:
    stands = np.empty(len(starts), np.uint8)
    for word in range(1, len(starts)):
        initial, _ = read_character(data, starts[word], ends[word])
        opens = False
        for at in range(np.uint64(ends[word - 1]), np.uint64(starts[word])):
            opens |= ENDS_LINE[data[at]] | (IS_STOP[data[at]] & (data[at + np.uint64(1)] == ord(" ")))
        stands[word] = OPENS if opens else NAMED if is_capital[initial] else PLAIN
    return stands
