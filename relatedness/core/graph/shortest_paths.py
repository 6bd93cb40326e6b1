"""Shortest paths, by a breadth-first search from both ends."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.batches import in_slices
from relatedness.core.arrays.kernels import Array, Ids, kernel, leaf
from relatedness.core.arrays.ragged import Ragged, prefetch_rows, row, sorted_unique
from relatedness.core.graph.adjacency import Graph

NO_PATH = -1
FORWARD, BACKWARD = 0, 1


class _Search(NamedTuple):
    """Working memory for the two sides of a search. A side's level d is `queue[bounds[d]:bounds[d + 1]]`."""

    reached: Array  # by term: 0, or 1 + the side that reached it
    queues: Ids
    bounds: Ids
    depths: Ids

    @staticmethod
    def over(graph: Graph) -> "_Search":
        size = graph.out.size
        queues, bounds = np.empty((2, size), np.int32), np.empty((2, size + 2), np.int32)
        return _Search(np.zeros(size, np.uint8), queues, bounds, np.empty(2, np.int32))

    def levels(self, side: int) -> list[Ids]:
        bounds = self.bounds[side]
        return [self.queues[side, bounds[d] : bounds[d + 1]] for d in range(self.depths[side] + 1)]


@dataclass(frozen=True)
class ShortestPaths:
    count: int
    paths: list[list[int]]


def distances(graph: Graph, sources: Ids, targets: Ids) -> Ids:
    """The number of links on a shortest path from each source to its target, or NO_PATH."""

    def measure(sources: Ids, targets: Ids) -> Ids:
        return _distances(graph.out, graph.into, sources, targets, _Search.over(graph))

    return in_slices(measure, sources, targets, smallest=256)


def shortest_paths(graph: Graph, source: int, target: int, limit: int) -> ShortestPaths | None:
    """How many shortest paths there are, and up to `limit` of them, the most specific articles first."""
    if source == target:
        return ShortestPaths(1, [[source]])
    search = _Search.over(graph)
    sources, targets = np.array([[source], [target]], np.int32)
    if _distances(graph.out, graph.into, sources, targets, search)[0] == NO_PATH:
        return None
    levels = search.levels(FORWARD) + search.levels(BACKWARD)[::-1]
    middle = int(search.depths[FORWARD])
    # Every path crosses from one side's last level to the other's. From there, prune outwards.
    steps = {}
    for step in (*range(middle, -1, -1), *range(middle + 1, len(levels) - 1)):
        tails, heads = steps[step] = _links_between(graph, levels[step], levels[step + 1])
        levels[step], levels[step + 1] = sorted_unique(tails), sorted_unique(heads)

    ways: Array = np.ones(1)
    paths = [[source]]
    for step, (tails, heads) in sorted(steps.items()):
        ways = np.bincount(levels[step + 1].searchsorted(heads), ways[levels[step].searchsorted(tails)])
        onward = {end: np.sort(heads[tails == end])[::-1][:limit].tolist() for end in {p[-1] for p in paths}}
        paths = [[*path, head] for path in paths for head in onward[path[-1]]][:limit]
    return ShortestPaths(int(ways[0]), paths)


def _links_between(graph: Graph, tails: Ids, heads: Ids) -> tuple[Ids, Ids]:
    if graph.links.lengths(tails).sum() <= graph.into.lengths(heads).sum():
        return _links_among(graph.links, tails, heads)
    return _links_among(graph.into, heads, tails)[::-1]


def _links_among(rows: Ragged, owners: Ids, allowed: Ids) -> tuple[Ids, Ids]:
    is_allowed = np.zeros(rows.size, np.bool_)
    is_allowed[allowed] = True
    positions, ids = rows.pairs(owners)
    kept = is_allowed[ids]
    return owners[positions[kept]], ids[kept]


@kernel
def _distances(out: Ragged, into: Ragged, sources: Ids, targets: Ids, search: _Search) -> Ids:
    lengths = np.zeros(len(sources), np.int32)
    for pair in range(len(sources)):
        if sources[pair] != targets[pair]:
            lengths[pair] = _distance(out, into, sources[pair], targets[pair], search)
    return lengths


@kernel
def _distance(out: Ragged, into: Ragged, source: int, target: int, search: _Search) -> int:
    reached, queues, bounds, depths = search
    for side, term in enumerate((source, target)):
        reached[term], queues[side, 0] = 1 + side, term
        bounds[side, 0], bounds[side, 1], depths[side] = 0, 1, 0
    forward_cost, backward_cost = len(row(out, source)), len(row(into, target))
    # Only in-links lead to a wanted term. An article without out-links is served as well by them.
    if out.starts[target] == out.ends[target]:
        backward_cost = -1
    met, level = False, queues[FORWARD, :1]
    while len(level) and not met:
        side = FORWARD if forward_cost <= backward_cost else BACKWARD
        rows, depth = out if side == FORWARD else into, depths[side]
        start, end = bounds[side, depth], bounds[side, depth + 1]
        met = _meets(rows, queues[side, start:end], reached, 2 - side)
        if not met:
            level = _expand(rows, queues[side, start:end], reached, 1 + side, queues[side, end:])
            depths[side], bounds[side, depth + 2] = depth + 1, end + len(level)
            cost = 0
            for term in level:
                cost += rows.ends[term] - rows.starts[term]
            forward_cost, backward_cost = (cost, backward_cost) if side == FORWARD else (forward_cost, cost)
    for side in range(2):
        for term in queues[side, : bounds[side, depths[side] + 1]]:
            reached[term] = 0
    return depths[FORWARD] + depths[BACKWARD] + 1 if met else NO_PATH


@leaf
def _meets(rows: Ragged, level: Ids, reached: Array, other: int) -> bool:
    """Looking before expanding spares the writes of the last level, which is by far the largest."""
    for at, term in enumerate(level):
        prefetch_rows(rows, level, at)
        for neighbour in rows.ids[rows.starts[term] : rows.ends[term]]:
            if reached[np.uint32(neighbour)] == other:
                return True
    return False


@kernel
def _expand(rows: Ragged, level: Ids, reached: Array, mark: int, following: Ids) -> Ids:
    size = np.uint64(0)
    for term in level:
        for neighbour in row(rows, term):
            following[size] = neighbour
            size += np.uint64(reached[np.uint32(neighbour)] == 0)
            reached[np.uint32(neighbour)] = mark
    return following[:size]
