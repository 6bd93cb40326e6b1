"""The shortest paths between two terms, in both directions."""

from dataclasses import dataclass

import numpy as np

from relatedness.core.graph.shortest_paths import shortest_paths
from relatedness.core.linking.terms import Term, terms_of
from relatedness.core.storage.index import Index


@dataclass(frozen=True)
class Route:
    length: int  # in links
    count: int  # of all the shortest paths
    paths: list[list[str]]  # the first few, as titles


@dataclass(frozen=True)
class Paths:
    a: Term
    b: Term
    forward: Route | None
    backward: Route | None


def paths_between(index: Index, a: int, b: int, limit: int) -> Paths:
    def route(source: int, target: int) -> Route | None:
        if not (found := shortest_paths(index.graph, source, target, limit)):
            return None
        return Route(len(found.paths[0]) - 1, found.count, [index.titles(np.array(p)) for p in found.paths])

    first, second = terms_of(index, [a, b])
    return Paths(first, second, route(a, b), route(b, a))
