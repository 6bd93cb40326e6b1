"""The articles that are most related to a term."""

import numpy as np

from relatedness.core.linking.lookup import Pairs, Queries
from relatedness.core.measures import measure_named
from relatedness.core.measures.measure import Measure
from relatedness.core.results import Related
from relatedness.core.storage.index import Index

# A measure with no search of its own re-ranks this many times the wanted number, from each of these.
LENDERS = ("ensemble", "fwlvsm")
BORROWED = 5


def most_related(index: Index, query: Queries, measure: Measure, top: int) -> list[Related]:
    """Candidates are scored as any pair is, so each score is the one that comparing the two gives."""
    if measure.candidates:
        found = measure.candidates(index, query, top)
    else:
        searches = [search for name in LENDERS if (search := measure_named(name).candidates)]
        found = np.concatenate([search(index, query, BORROWED * top) for search in searches])
    articles = np.unique(found)
    articles = articles[(articles < index.manifest.articles) & (articles != query.first[0])]
    titles = index.titles(articles)
    others = np.arange(1, len(articles) + 1, dtype=np.int32)
    scores = measure.score(
        index, Pairs(query.with_terms(articles, titles), np.zeros_like(others), others)
    ).scores
    best = np.argsort(-scores, kind="stable")[:top]
    best = best[scores[best] > 0]
    related = [Related(titles[at], float(scores[at])) for at in best.tolist()]
    for each, article in zip(related, articles[best].tolist(), strict=True):
        each.wikidata = index.wikidata(article)
    return related
