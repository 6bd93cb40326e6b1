"""Running text as numbered words, which is what vectors are learnt from."""

from typing import NamedTuple

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Bytes, Ids, Offsets
from relatedness.core.arrays.strings import Strings
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.tokens import split_sentences


class Prose(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`. A word is an index into `forms`, whatever its case."""

    forms: Strings
    words: Ids
    offsets: Offsets
    stands: Bytes  # beside `words`: how each stands in its sentence


def read_prose(texts: Strings, alphabet: Alphabet) -> Prose:
    written, offsets, stands = split_sentences(texts)
    words, firsts = Interner().add(alphabet.folded(written).hashes())
    return Prose(written.take(firsts), words, offsets, stands)
