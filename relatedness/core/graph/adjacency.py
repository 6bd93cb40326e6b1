"""The link graph, in each of the directions that measures read it."""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.batches import Progress
from relatedness.core.arrays.kernels import Array, Ids, Mask, Offsets, kernel, leaf
from relatedness.core.arrays.ragged import Ragged, lower_bound, row
from relatedness.core.graph.record import Record

Direction = Literal["mixed", "in", "out"]


class Graph(NamedTuple):
    """Each table has a sorted row for every term. A row's most specific links are thus at its end."""

    out: Ragged  # the articles that a term links to
    into: Ragged  # the articles that link to it
    mixed: Ragged  # either
    links: Ragged  # `out`, followed in the same array by the wanted terms that it links to
    counts: Array  # how often each of `links.ids` is written

    def towards(self, direction: Direction) -> Ragged:
        return {"mixed": self.mixed, "in": self.into, "out": self.out}[direction]


class StoredGraph(NamedTuple):
    article_ends: Offsets
    into: Ragged
    mixed: Ragged

    def with_links(self, record: Record) -> Graph:
        out = record.links._replace(ends=self.article_ends)
        return Graph(out, self.into, self.mixed, record.links, record.counts)


def build_graph(folder: Path, links: Ragged, articles: int, progress: Progress) -> None:
    progress(0, 3)
    article_ends = _ends_below(links, articles)
    into = links.transposed(links.size)
    progress(1, 3)
    mixed = Ragged.packed(*_unions(links._replace(ends=article_ends), into))
    progress(2, 3)
    store.save(folder, "graph", StoredGraph(article_ends, into, mixed))


@kernel
def are_linked(links: Ragged, sources: Ids, targets: Ids) -> Mask:
    """A negative source is no term, and links to nothing."""
    linked = np.empty(len(sources), np.bool_)
    for pair, source in enumerate(sources):
        linked[pair] = source >= 0 and links_to(links, source, targets[pair])
    return linked


@leaf
def links_to(links: Ragged, source: int, target: int) -> bool:
    at = lower_bound(links.ids, target, links.starts[source], links.ends[source])
    return at < links.ends[source] and links.ids[at] == target


@kernel
def _ends_below(rows: Ragged, limit: int) -> Offsets:
    ends = np.empty(len(rows.starts), np.int64)
    for index in range(len(ends)):
        ends[index] = lower_bound(rows.ids, limit, rows.starts[index], rows.ends[index])
    return ends


@kernel
def _unions(firsts: Ragged, seconds: Ragged) -> tuple[Offsets, Ids]:
    offsets = np.zeros(len(firsts.starts) + 1, np.int64)
    ids = np.empty(len(firsts.ids) + len(seconds.ids), np.int32)
    written = 0
    for index in range(len(firsts.starts)):
        first, second = row(firsts, index), row(seconds, index)
        i = j = 0
        while i < len(first) or j < len(second):
            x = first[i] if i < len(first) else len(offsets)
            y = second[j] if j < len(second) else len(offsets)
            ids[written] = min(x, y)
            i, j, written = i + (x <= y), j + (y <= x), written + 1
        offsets[index + 1] = written
    return offsets, ids[:written]
