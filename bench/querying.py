"""Queries beside libraries that do the same work. Building a peer's data structure is not timed."""

import dataclasses
from collections.abc import Callable

import numpy as np

from bench.harness import Inputs, race, race_heading, require, timed
from relatedness.core.arrays.kernels import Array, Ids
from relatedness.core.arrays.ragged import Ragged, offsets_of
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.graph.shortest_paths import NO_PATH, distances
from relatedness.core.linking.lookup import pin
from relatedness.core.measures.fwlvsm import jaccard
from relatedness.core.storage.index import Index

PEER_SECONDS = 5  # a peer works through as many of the pairs as it can in this time


def link_vectors(inputs: Inputs) -> None:
    index, chance = inputs.largest().index, np.random.default_rng(0)
    rows, articles = index.graph.mixed, index.manifest.articles
    in_links = index.graph.into.lengths(slice(articles))
    race_heading()
    for how, weights in (("uniformly", None), ("by in-degree", in_links / in_links.sum())):
        a, b = chance.choice(articles, (2, 1_000_000), p=weights).astype(np.int32)
        seconds, ours = timed(lambda a=a, b=b: np.cbrt(jaccard(rows, a, b)), times=3)
        for name, peer in (("SciPy sparse", _scipy(rows)), ("pyroaring", _roaring(rows, np.union1d(a, b)))):
            each, theirs = _each(peer, a, b, step=2000)
            require(np.allclose(np.cbrt(theirs), ours[: len(theirs)]), "FWLVSM")
            race(
                f"FWLVSM, a million pairs drawn {how}", seconds, name, each * len(a), f"{len(theirs):,} equal"
            )


def paths(inputs: Inputs) -> None:
    """igraph searches from one end only, so it is tried on a graph a tenth of the size."""
    race_heading()
    tenth = dataclasses.replace(inputs, articles=inputs.articles // 10, wiki=None)
    _race_paths(tenth.largest().index, {"NetworKit, bidirectional": _networkit, "igraph": _igraph})
    _race_paths(inputs.largest().index, {"NetworKit, bidirectional": _networkit})


def _race_paths(index: Index, peers: dict[str, Callable]) -> None:
    articles = index.manifest.articles
    a, b = np.random.default_rng(0).integers(0, articles, (2, 20_000), np.int32)
    seconds, ours = timed(lambda: distances(index.graph, a, b), times=3)
    for name, peer in peers.items():
        each, theirs = _each(peer(index.graph.out, articles), a, b, step=5)
        require(np.array_equal(theirs, ours[: len(theirs)]), "path lengths")
        race(
            f"a path's length, {articles:,} articles", seconds / len(a), name, each, f"{len(theirs):,} equal"
        )


def vectors(inputs: Inputs) -> None:
    from gensim.models import KeyedVectors

    race_heading()
    for wiki in (inputs.small(), inputs.with_words()):
        everything = np.arange(wiki.manifest.articles)
        titles, directions = (
            wiki.index.titles(everything),
            articles_of(wiki.index).vectors.directions(everything),
        )
        peer = KeyedVectors(directions.shape[1])
        peer.add_vectors(titles, directions)
        asked = [titles[at] for at in np.random.default_rng(0).choice(len(titles), 300, replace=False)]
        seconds, ours = timed(
            lambda w=wiki, asked=asked: [w.related(pin(t), "vectors", dates=True) for t in asked], times=3
        )
        each, theirs = timed(lambda p=peer, asked=asked: [p.most_similar(t) for t in asked], times=3)
        same = np.mean([len(dict(x).keys() & dict(y).keys()) / 10 for x, y in zip(ours, theirs, strict=True)])
        require(same > 0.95, "the nearest articles")
        work = f"`related` with `vectors`, {len(titles):,} articles"
        race(
            work,
            seconds / len(asked),
            "gensim's `most_similar`",
            each / len(asked),
            f"{same:.1%} of the top 10",
        )


def ensemble(inputs: Inputs) -> None:
    from bench.minilm import MiniLM
    from relatedness.core.evaluation.correlation import spearman

    peer = MiniLM()
    race_heading()
    for wiki in (inputs.small(), inputs.with_words()):
        # No word is asked twice, so neither side gains from a cache. They are the words of link labels.
        names = wiki.index.names.texts.between(0, 400_000).texts()
        words = sorted({word for name in names for word in name.split() if word.isalpha() and word.islower()})
        shuffled = np.random.default_rng(0).permutation(words)[:8200].tolist()
        pairs = list(zip(shuffled[::2], shuffled[1::2], strict=False))
        wiki.score(pairs[:100], "ensemble"), peer.score(pairs[:100])
        seconds, ours = timed(lambda wiki=wiki, pairs=pairs: wiki.score(pairs[100:], "ensemble"))
        each, theirs = timed(lambda pairs=pairs: peer.score(pairs[100:]))
        agreement = (
            f"{np.isfinite(ours).mean():.0%} scored; Spearman {spearman(theirs, ours):.2f} on random pairs"
        )
        work = f"`ensemble`, a pair of new words, {wiki.manifest.articles:,} articles"
        race(work, seconds / len(ours), "all-MiniLM-L6-v2, ONNX Runtime", each / len(ours), agreement)


Peer = Callable[[Ids, Ids], Array | list[float]]


def _each(peer: Peer, a: Ids, b: Ids, step: int) -> tuple[float, Array]:
    """A peer's time for one pair, and its answers."""
    spent, answers = 0.0, []
    for at in range(0, len(a), step):
        seconds, found = timed(lambda at=at: peer(a[at : at + step], b[at : at + step]))
        spent += seconds
        answers.append(found)
        if spent > PEER_SECONDS:
            break
    joined = np.concatenate(answers)
    return spent / len(joined), joined


def _scipy(rows: Ragged) -> Peer:
    from scipy.sparse import csr_array

    lengths = rows.lengths()
    matrix = csr_array((np.ones(len(rows.ids), np.int8), rows.ids, offsets_of(lengths).astype(np.int32)))

    def peer(a: Ids, b: Ids) -> Array:
        shared = np.diff(matrix[a].multiply(matrix[b]).indptr)
        return shared / np.maximum(lengths[a] + lengths[b] - shared, 1)

    return peer


def _roaring(rows: Ragged, needed: Ids) -> Peer:
    from array import array

    from pyroaring import FrozenBitMap

    sets = {term: FrozenBitMap(array("I", rows.at(term).tobytes())) for term in needed.tolist()}

    def peer(a: Ids, b: Ids) -> Array:
        return np.nan_to_num(
            [sets[x].jaccard_index(sets[y]) for x, y in zip(a.tolist(), b.tolist(), strict=True)]
        )

    return peer


def _networkit(out: Ragged, articles: int) -> Peer:
    import networkit

    graph = networkit.Graph(articles, directed=True)
    for sources in np.array_split(np.arange(articles), 100):
        positions, targets = out.pairs(sources)
        graph.addEdges((sources[positions].astype(np.uint64), targets.astype(np.uint64)))

    def length(source: int, target: int) -> float:
        # A search object that is used again gives wrong lengths.
        found = (
            networkit.distance.BidirectionalBFS(graph, source, target, storePred=False).run().getDistance()
        )
        return found if found < articles else NO_PATH

    return lambda a, b: list(map(length, a.tolist(), b.tolist()))


def _igraph(out: Ragged, articles: int) -> Peer:
    import igraph

    graph = igraph.Graph(articles, np.stack(out.pairs(np.arange(articles)), axis=1), directed=True)
    return lambda a, b: [
        len(graph.get_shortest_paths(source, target)[0]) - 1
        for source, target in zip(a.tolist(), b.tolist(), strict=True)
    ]
