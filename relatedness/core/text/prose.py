"""Running text as numbered words, which is what vectors are learnt from."""

from typing import NamedTuple

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Bytes, Ids, Offsets
from relatedness.core.arrays.strings import Strings, hash_spans
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.tokens import word_spans, word_stands


class Prose(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`. A word is an index into `forms`, whatever its case."""

    forms: Strings
    words: Ids
    offsets: Offsets
    stands: Bytes  # beside `words`: how each stands in its sentence


def read_prose(texts: Strings, alphabet: Alphabet) -> Prose:
    starts, ends, offsets = word_spans(texts)
    # Only distinct spellings are copied and folded, which is several times less work.
    spellings, firsts = Interner().add(hash_spans(texts.data, starts, ends))
    written = Strings.cut(texts.data, starts[firsts], ends[firsts])
    words, firsts = Interner().add(alphabet.folded(written).hashes())
    return Prose(written.take(firsts), words[spellings], offsets, word_stands(texts, starts, ends, offsets))
