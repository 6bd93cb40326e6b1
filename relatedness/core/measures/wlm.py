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
from relatedness.core.measures import wlvm
from relatedness.core.measures.measure import Measure, Scored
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
    widths = senses.lengths(pairs.b)
    options = senses.lengths(pairs.a) * widths
    pair = np.repeat(np.arange(len(pairs)), options)
    across, down = np.divmod(spans(np.zeros_like(options), options), widths[pair])
    a, b = senses.starts[pairs.a][pair] + across, senses.starts[pairs.b][pair] + down
    related = score_terms(index, senses.ids[a], senses.ids[b])

    common = shares[a] * shares[b]
    common[related < NEARLY_AS_RELATED * _highest(related, pair)] = 0
    related[common < _highest(common, pair)] = -1
    chosen = np.flatnonzero(related == _highest(related, pair))
    known, firsts = np.unique(pair[chosen], return_index=True)
    chosen = chosen[firsts]

    scored = Scored(np.full(len(pairs), np.nan), pairs.queries.first[pairs.a], pairs.queries.first[pairs.b])
    scored.scores[known] = related[chosen]
    scored.a[known], scored.b[known] = senses.ids[a[chosen]], senses.ids[b[chosen]]
    return scored


def _highest(values: Scores, groups: Array) -> Scores:
    """For each value, the highest in its group."""
    highest = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(highest, groups, values)
    return highest[groups]


MEASURE = Measure(
    name="wlm",
    title="WLM",
    source="Milne and Witten 2008",
    summary="How alike the links to and from the two articles are, for the senses that fit each other best.",
    terms=score,
)
