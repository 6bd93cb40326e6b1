"""Terms as users see them: what a text may mean, and what the wiki knows about one."""

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.graph.record import LABEL, REDIRECT
from relatedness.core.linking.lookup import Queries
from relatedness.core.results import Description, Sense, SomeTerms, Term
from relatedness.core.storage.index import Index

MATCHED_AS = ("title", "redirect", "label", "disambiguation")


def terms_of(index: Index, ids: Array | list[int]) -> list[Term]:
    ids = np.asarray(ids, np.int64)
    columns = ids.tolist(), index.titles(ids), index.graph.into.lengths(ids).tolist()
    articles = index.manifest.articles
    return [
        Term(term, title, term < articles, links, index.wikidata(term))
        for term, title, links in zip(*columns, strict=True)
    ]


def some_terms(index: Index, ids: Array, limit: int) -> SomeTerms:
    return SomeTerms(len(ids), terms_of(index, ids[:limit]))


def senses_of(index: Index, queries: Queries, query: int) -> list[Sense]:
    found = slice(queries.senses.starts[query], queries.senses.ends[query])
    terms = terms_of(index, queries.senses.ids[found])
    return [
        Sense(**vars(term), uses=int(uses), via=MATCHED_AS[kind], definition=index.definition(term.id))
        for term, uses, kind in zip(terms, queries.uses[found], queries.kinds[found], strict=True)
    ]


def labels_of(index: Index, term: int, limit: int) -> list[tuple[str, int]]:
    """The most used labels of the links to a term, with their uses."""
    names = index.names
    entries = np.arange(names.offsets[term], names.offsets[term + 1])
    labels = entries[names.kinds[entries] == LABEL]
    labels = labels[np.argsort(-names.uses[labels], kind="stable")[:limit]]
    return list(zip(names.texts.take(labels).texts(), names.uses[labels].tolist(), strict=True))


def describe(index: Index, senses: list[Sense], limit: int) -> Description:
    """Of the first sense. Each list holds at most `limit` entries."""
    term, names = senses[0], index.names
    entries = np.arange(names.offsets[term.id], names.offsets[term.id + 1])
    return Description(
        term=term,
        senses=senses,
        url=index.manifest.article_url(term.title) if term.has_article else None,
        redirects=sorted(names.texts.take(entries[names.kinds[entries] == REDIRECT]).texts())[:limit],
        labels=labels_of(index, term.id, limit),
        links_in=some_terms(index, index.graph.into.at(term.id), limit),
        links_out=some_terms(index, index.graph.links.at(term.id), limit),
        categories=sorted(index.categories.titles.take(index.categories.of_term.at(term.id)).texts()),
    )
