"""The link graph as text."""

from collections.abc import Iterator

import numpy as np

from relatedness.core.arrays.bytes import copy_bytes
from relatedness.core.arrays.kernels import Bytes, kernel, on_all_cores
from relatedness.core.arrays.ragged import Ragged, row
from relatedness.core.arrays.strings import Strings
from relatedness.core.storage.index import Index

ARTICLES_A_SLICE = 4096
TAB, NEWLINE = b"\t\n"


def edge_list(index: Index) -> Iterator[Bytes]:
    """A `source<TAB>target` line for each link from article to article, in blocks of whole lines."""
    articles = index.manifest.articles
    # Apart from the other names, the titles of popular targets stay in the processor's cache.
    titles = index.names.texts.take(index.names.offsets[:articles])
    return on_all_cores(
        lambda start: _lines(index.graph.out, titles, start, min(start + ARTICLES_A_SLICE, articles)),
        range(0, articles, ARTICLES_A_SLICE),
    )


@kernel
def _lines(links: Ragged, titles: Strings, start: int, end: int) -> Bytes:
    data, offsets = titles
    size = 0
    for source in range(start, end):
        for target in row(links, source):
            size += offsets[source + 1] - offsets[source] + offsets[target + 1] - offsets[target] + 2
    lines = np.empty(size, np.uint8)
    at = 0
    for source in range(start, end):
        for target in row(links, source):
            at = copy_bytes(data, offsets[source], offsets[source + 1], lines, at)
            lines[at] = TAB
            at = copy_bytes(data, offsets[target], offsets[target + 1], lines, at + 1)
            lines[at] = NEWLINE
            at += 1
    return lines
