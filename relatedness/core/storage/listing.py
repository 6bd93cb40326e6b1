"""The whole graph, for other programs: its articles and its links."""

from collections.abc import Iterator

import numpy as np

from relatedness.core.arrays.kernels import Array, Bytes, on_all_cores
from relatedness.core.arrays.ragged import spans
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.record import MOST_COUNTED
from relatedness.core.results import Article, Edge
from relatedness.core.storage.index import Index

ARTICLES_A_SLICE = 4096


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
    for terms in _slices(index):
        sources, places = _links_of(index, terms)
        titles = index.titles(sources), index.titles(index.graph.out.ids[places])
        yield from map(Edge, *titles, index.graph.counts[places].tolist())


def edge_list(index: Index, with_counts: bool = False) -> Iterator[Bytes]:
    """The same links, far quicker, as blocks of `source<TAB>target[<TAB>count]` lines."""
    out, articles = index.graph.out, index.manifest.articles
    # Apart from the other names, the titles of popular targets stay in the processor's cache.
    titles = index.names.texts.take(index.names.offsets[:articles])
    endings = [f"\t{count}\n" if with_counts else "\n" for count in range(MOST_COUNTED + 1)]
    pieces = Strings.joined([titles, Strings.of(["\t", *endings])])

    def lines(terms: Array) -> Bytes:
        sources, places = _links_of(index, terms)
        tabs, ends = np.full(len(places), articles), index.graph.counts[places] + np.int64(articles + 1)
        return pieces.take(np.column_stack([sources, tabs, out.ids[places], ends]).ravel()).data

    return on_all_cores(lines, _slices(index))


def _links_of(index: Index, terms: Array) -> tuple[Array, Array]:
    """For each link of some articles, its source and its place in the graph's arrays."""
    lengths = index.graph.out.lengths(terms)
    return terms.repeat(lengths), spans(index.graph.out.starts[terms], lengths)


def _slices(index: Index) -> Iterator[Array]:
    for start in range(0, index.manifest.articles, ARTICLES_A_SLICE):
        yield np.arange(start, min(start + ARTICLES_A_SLICE, index.manifest.articles))
