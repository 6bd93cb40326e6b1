"""The readable text of every article, compressed in blocks that unpack in microseconds."""

import sys
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Bytes, Ids, Offsets
from relatedness.core.arrays.strings import Strings
from relatedness.core.text import sentences

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK_BYTES = 1 << 15


class ArticleTexts(NamedTuple):
    """Text i is bytes `starts[i]` to `ends[i]` of block `homes[i]`, unpacked.

    A text has a paragraph on each line. The first is empty if it opens with a list, which defines nothing.

    >>> texts = ArticleTexts.of(Strings.of(["", "A cat (Felis) purrs. It hunts."]))
    >>> texts.sentences(1), texts.definition(1), texts.definition(0)
    (['A cat (Felis) purrs.', 'It hunts.'], 'A cat purrs.', None)
    """

    blocks: Bytes
    offsets: Offsets  # of the blocks
    homes: Ids
    starts: Ids
    ends: Ids

    @staticmethod
    def of(texts: Strings) -> "ArticleTexts":
        _, firsts, homes = np.unique(
            texts.offsets[:-1] // BLOCK_BYTES, return_index=True, return_inverse=True
        )
        cuts = np.append(texts.offsets[firsts], texts.offsets[-1])
        packer = zstd.ZstdCompressor(level=1)
        blocks = [packer.compress(texts.data[a:b].data, packer.FLUSH_FRAME) for a, b in pairwise(cuts)]
        places = homes, texts.offsets[:-1] - cuts[homes], texts.offsets[1:] - cuts[homes]
        return ArticleTexts(*Strings.of_bytes(blocks), *(column.astype(np.int32) for column in places))

    def text(self, term: int) -> str:
        """Empty for a term that has no article."""
        return self._stored(term).lstrip("\n")

    def sentences(self, term: int) -> list[str]:
        return sentences.sentences(self.text(term))

    def definition(self, term: int) -> str | None:
        return sentences.definition(self._stored(term))

    def take(self, terms: Array, most_bytes: int = sys.maxsize) -> Strings:
        """The texts of many terms, or their first bytes. Each block is unpacked once."""
        pieces, home, block = [b""] * len(terms), -1, b""
        places = np.flatnonzero((terms >= 0) & (terms < len(self.homes)))
        for place in places[np.argsort(self.homes[terms[places]])].tolist():
            term = terms[place]
            if self.homes[term] != home:
                block = self._unpacked(home := self.homes[term])
            pieces[place] = block[self.starts[term] : self.ends[term]][:most_bytes]
        return Strings.of_bytes(pieces)

    def _stored(self, term: int) -> str:
        if not 0 <= term < len(self.homes):
            return ""
        return self._unpacked(self.homes[term])[self.starts[term] : self.ends[term]].decode(errors="replace")

    def _unpacked(self, block: int) -> bytes:
        return zstd.decompress(self.blocks[self.offsets[block] : self.offsets[block + 1]].data)
