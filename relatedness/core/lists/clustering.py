"""Labelled groups of terms or texts, by Ward's linkage of their vectors."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.vectors import unit
from relatedness.core.linking.lookup import look_up, pinned_title
from relatedness.core.lists.embedding import embed
from relatedness.core.measures.measure import Kind
from relatedness.core.results import Cluster
from relatedness.core.storage.index import Index
from relatedness.core.text.language import lemma, stop_words
from relatedness.core.text.tokens import tokens

LINKED = 2_000  # Linkage needs every distance. Any further items join the closest of these items' groups.
ROUNDS = 10
# Where the number of groups is not given. Up to a dozen, or the root of the items' number, they cost nothing.
MOST_FOUND, FREE_GROUPS, SILHOUETTE_A_GROUP = 100, 12, 0.004
LABEL_WORDS, DESCRIBED = 3, 200


def cluster(index: Index, items: Sequence[str], kind: Kind, count: int | None) -> list[Cluster]:
    """The largest group comes first, and the items that have no score come last, with no label."""
    vectors = embed(index, items, np.full(len(items), kind == "texts"))
    known, unknown = np.flatnonzero(~np.isnan(vectors[:, 0])), np.flatnonzero(np.isnan(vectors[:, 0]))
    groups = [known[group].tolist() for group in _groups(vectors[known], count)] if len(known) else []
    members = [[items[at] for at in group] for group in groups]
    describe = _words if kind == "texts" else _categories
    labels = _labels([describe(index, group[:DESCRIBED]) for group in members], members, kind)
    rest = [Cluster(None, [items[at] for at in unknown.tolist()], unknown.tolist())] if len(unknown) else []
    return [*map(Cluster, labels, members, groups), *rest]


def _groups(vectors: Array, count: int | None) -> list[Array]:
    """Each with its most typical member first."""
    # SciPy's clustering takes a while to import, and most commands do without it.
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    sample = vectors[np.sort(np.random.default_rng(0).permutation(len(vectors))[: max(LINKED, count or 0)])]
    labels = np.zeros(len(sample), np.int64)
    if len(sample) > 1:
        distances = (1 - sample @ sample.T).round(5).clip(0)
        tree = linkage(np.sqrt(squareform(distances, checks=False)), "ward")
        counts = [count] if count else range(2, min(max(len(sample) // 2, 2), MOST_FOUND) + 1)
        cuts, free = (
            (fcluster(tree, each, "maxclust") for each in counts),
            max(FREE_GROUPS, len(sample) ** 0.5),
        )
        # In a mixed list, ever smaller groups have a slightly better silhouette, and help nobody.
        labels = max(
            cuts, key=lambda cut: silhouette(distances, cut) - SILHOUETTE_A_GROUP * max(cut.max(), free)
        )
    # A few rounds of k-means mend the early merges that linkage cannot undo.
    for _ in range(ROUNDS):
        products = vectors @ unit(_membership(labels).T @ sample).T
        sample, labels = vectors, products.argmax(axis=1)
    order = np.argsort(-products.max(axis=1), kind="stable")
    return sorted((order[labels[order] == label] for label in np.unique(labels)), key=len, reverse=True)


def silhouette(distances: Array, labels: Array) -> float:
    """How much closer the items are to their own group than to the next (Rousseeuw 1987).

    >>> distances = np.array([[0, 1, 4], [1, 0, 4], [4, 4, 0]])
    >>> silhouette(distances, np.array([0, 0, 1]))
    0.5
    """
    member = _membership(labels)
    sums, sizes = distances @ member, member.sum(axis=0)
    others = member @ sizes - 1
    own, next_ = (sums * member).sum(axis=1) / others.clip(1), np.where(member, 4, sums / sizes).min(axis=1)
    return float(np.mean((others > 0) * (next_ - own) / np.maximum(next_, own).clip(1e-9)))


def _membership(labels: Array) -> Array:
    return (labels[:, None] == np.unique(labels)).astype(np.float32)


def _categories(index: Index, terms: list[str]) -> list[set[str]]:
    first, categories = look_up(index, terms).first, index.categories
    return [set(categories.titles.take(categories.of_term.at(term)).texts()) for term in first[first >= 0]]


def _words(index: Index, texts: list[str]) -> list[set[str]]:
    language, stop = index.manifest.language, stop_words(index.manifest.language)
    written = ({word.lower() for word, _, _ in tokens(text) if word.isalpha()} - stop for text in texts)
    return [{lemma(word, language) for word in words} for words in written]


def _labels(described: list[list[set[str]]], members: list[list[str]], kind: Kind) -> list[str]:
    """What many members have, and few others. Terms that share no category go by the most typical."""
    counts = [Counter(name for names in group for name in sorted(names)) for group in described]
    everywhere, labels = sum(counts, Counter[str]()), list[str]()
    for own, group, items in zip(counts, described, members, strict=True):
        best = sorted(own, key=lambda name: -(own[name] ** 2) / (everywhere[name] + 1))
        if kind == "texts":
            labels.append(", ".join(best[:LABEL_WORDS]) or items[0])
        else:
            shared = (name for name in best if own[name] >= max(2, len(group) / 4) and name not in labels)
            typical = ", ".join(pinned_title(item) or item for item in items[:LABEL_WORDS])
            labels.append(next(shared, typical))
    return labels
