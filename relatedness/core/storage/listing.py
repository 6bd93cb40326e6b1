"""The whole graph, for other programs: its articles and its links."""

from collections.abc import Iterator

import numpy as np

from relatedness.core.arrays.bytes import copy_bytes
from relatedness.core.arrays.kernels import Array, Bytes, kernel, on_all_cores
from relatedness.core.arrays.ragged import Ragged, spans
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.record import MOST_COUNTED
from relatedness.core.results import Article, Edge
from relatedness.core.storage.index import Index

ARTICLES_A_SLICE = 4096
TAB = ord("\t")


def articles(index: Index) -> Iterator[Article]:
    if index.has("pages"):
        index.require("pages")
    categories, pages = index.categories.titles.texts(), index.pages
    for terms in _slices(index):
        for term, title in zip(terms.tolist(), index.titles(terms), strict=True):
            own = [categories[number] for number in index.categories.of_term.at(term)]
            page_id = int(pages.page_ids[term]) if pages else 0
            yield Article(title, term, page_id or None, index.wikidata(term), own)


def links(index: Index) -> Iterator[Edge]:
    out = index.graph.out
    for terms in _slices(index):
        lengths = out.lengths(terms)
        places = spans(out.starts[terms], lengths)
        sources, targets = index.titles(terms.repeat(lengths)), index.titles(out.ids[places])
        yield from map(Edge, sources, targets, index.graph.counts[places].tolist())


def edge_list(index: Index, with_counts: bool = False) -> Iterator[Bytes]:
    """The same links, far quicker, as blocks of `source<TAB>target[<TAB>count]` lines."""
    # Apart from the other names, the titles of popular targets stay in the processor's cache.
    titles = index.names.texts.take(index.names.offsets[: index.manifest.articles])
    endings = Strings.of([f"\t{count}\n" if with_counts else "\n" for count in range(MOST_COUNTED + 1)])
    return on_all_cores(
        lambda terms: _lines(index.graph.out, index.graph.counts, titles, endings, terms), _slices(index)
    )


def _slices(index: Index) -> Iterator[Array]:
    for start in range(0, index.manifest.articles, ARTICLES_A_SLICE):
        yield np.arange(start, min(start + ARTICLES_A_SLICE, index.manifest.articles))


@kernel
def _lines(out: Ragged, counts: Array, titles: Strings, endings: Strings, sources: Array) -> Bytes:
    """A line ends with the ending that its count numbers."""
    data, offsets = titles
    size = 0
    for source in sources:
        for link in range(out.starts[source], out.ends[source]):
            target, count = out.ids[link], counts[link]
            size += offsets[source + 1] - offsets[source] + 1 + offsets[target + 1] - offsets[target]
            size += endings.offsets[count + 1] - endings.offsets[count]
    lines = np.empty(size, np.uint8)
    at = 0
    for source in sources:
        for link in range(out.starts[source], out.ends[source]):
            target, count = out.ids[link], counts[link]
            at = copy_bytes(data, offsets[source], offsets[source + 1], lines, at)
            lines[at] = TAB
            at = copy_bytes(data, offsets[target], offsets[target + 1], lines, at + 1)
            at = copy_bytes(endings.data, endings.offsets[count], endings.offsets[count + 1], lines, at)
    return lines
