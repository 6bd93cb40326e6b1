"""The shortest paths between two terms, with the sentence behind each link."""

from functools import cache
from itertools import pairwise, starmap

import numpy as np

from relatedness.core.graph.shortest_paths import shortest_paths
from relatedness.core.linking.terms import terms_of
from relatedness.core.reasons.quotes import behind_link
from relatedness.core.results import Paths, Route
from relatedness.core.storage.index import Index


def paths_between(index: Index, a: int, b: int, limit: int) -> Paths:
    @cache
    def sentence(source: int, target: int) -> str | None:
        quote = behind_link(index, source, target)
        return quote.text if quote else None

    def route(source: int, target: int) -> Route | None:
        if not (found := shortest_paths(index.graph, source, target, limit)):
            return None
        return Route(
            length=len(found.paths[0]) - 1,
            count=found.count,
            paths=[index.titles(np.array(path)) for path in found.paths],
            sentences=[list(starmap(sentence, pairwise(path))) for path in found.paths],
        )

    first, second = terms_of(index, [a, b])
    return Paths(first, second, route(a, b), route(b, a))
