"""WLM (Milne and Witten 2008, "An effective, low-cost measure of semantic relatedness obtained from
Wikipedia links").

The mean of WLVM's cosine and max(0, 1 - NGD), where A and B are the sets of in-links among N articles:

    NGD = (log max(|A|, |B|) - log |A ∩ B|) / (log N - log min(|A|, |B|))

With 8 and 4 in-links, 4 of them shared, among 64 articles, NGD is log 2 / log 16:

>>> nearness(np.array([8]), np.array([4]), shared=np.array([4]), articles=64).round(2).tolist()
[0.75]

The two words' senses are chosen together: of the pairs of senses that are nearly as related as the most
related pair, the one that links use most.
"""

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.ragged import Ragged, offsets_of, spans
from relatedness.core.graph.overlaps import count_shared
from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.linking.senses import Ways
from relatedness.core.measures import wlvm
from relatedness.core.measures.measure import Measure
from relatedness.core.results import Scored
from relatedness.core.storage.index import Index

RAREST_SENSE = 0.01
MOST_SENSES = 6
NEARLY_AS_RELATED = 0.6


def nearness(a: Array, b: Array, shared: Array, articles: int) -> Scores:
    """max(0, 1 - NGD), from the sizes of two sets and of their intersection."""
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.log(np.maximum(a, b) / shared) / np.log(articles / np.minimum(a, b))
    return np.where(shared > 0, np.maximum(1 - np.nan_to_num(distance), 0), 0)


def in_link_nearness(index: Index, a: Ids, b: Ids) -> Scores:
    into = index.graph.into
    return nearness(into.lengths(a), into.lengths(b), count_shared(into, a, b), index.manifest.articles)


def score_terms(index: Index, a: Ids, b: Ids) -> Scores:
    """A wanted term has only in-links, and is scored by them alone."""
    by_in_links, by_out_links = in_link_nearness(index, a, b), wlvm.score(index, a, b)
    mean = np.where(np.isnan(by_out_links), by_in_links, (by_in_links + by_out_links) / 2)
    return np.where(a == b, 1.0, mean)


def common_senses(queries: Queries) -> tuple[Ragged, Scores]:
    """The senses of each text that are worth trying, and beside their ids, their shares of its uses."""
    senses = queries.senses
    places = spans(senses.starts, senses.lengths())
    owners, terms = senses.pairs(np.arange(senses.size))
    ranks, uses = places - senses.starts[owners], queries.uses[places] + 1.0
    shares = uses / np.bincount(owners, uses, senses.size)[owners]
    kept = (ranks == 0) | ((ranks < MOST_SENSES) & (shares >= RAREST_SENSE))
    return Ragged.packed(offsets_of(np.bincount(owners[kept], minlength=senses.size)), terms[kept]), shares[
        kept
    ]


def score(index: Index, pairs: Pairs) -> Scored:
    senses, shares = common_senses(pairs.queries)
    ways = Ways.of(offsets_of(senses.lengths()), pairs.a, pairs.b)
    a, b = senses.ids[ways.a], senses.ids[ways.b]
    # Two words that each have their own article are never taken for one.
    joined = (a == b) & (pairs.queries.first[pairs.a] != pairs.queries.first[pairs.b])[ways.pairs]
    related, highest = np.where(joined, -1, score_terms(index, a, b)), np.zeros(len(pairs))
    np.maximum.at(highest, ways.pairs, related)
    common = shares[ways.a] * shares[ways.b] * (related >= NEARLY_AS_RELATED * highest[ways.pairs])
    best = ways.best(senses.ids, common, related)

    firsts, seconds = pairs.queries.first[pairs.a], pairs.queries.first[pairs.b]
    scores, known = np.full(len(pairs), np.nan), ways.pairs[best]
    scores[known], firsts[known], seconds[known] = related[best], a[best], b[best]
    return Scored.of_terms(scores, firsts, seconds, {})


MEASURE = Measure(
    name="wlm",
    title="WLM",
    source="Milne and Witten 2008",
    summary="How alike the links to and from the two articles are, for the senses that fit each other best.",
    terms=score,
)
