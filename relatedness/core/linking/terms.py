"""Terms as users see them: what a text may mean, and what the wiki knows about one."""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.graph.record import LABEL, REDIRECT
from relatedness.core.linking.lookup import Queries
from relatedness.core.storage.index import Index

MATCHED_AS = ("title", "redirect", "label", "disambiguation")


@dataclass(frozen=True)
class Term:
    id: int
    title: str
    has_article: bool  # false for a wanted term, which is shown as a red link
    in_links: int


@dataclass(frozen=True)
class Sense(Term):
    uses: int  # how often the text names this term
    via: str  # one of MATCHED_AS


@dataclass(frozen=True)
class SomeTerms:
    """The first few of `count` terms."""

    count: int
    terms: list[Term]

    @classmethod
    def of(cls, index: Index, ids: Array, limit: int) -> Self:
        return cls(len(ids), terms_of(index, ids[:limit]))


@dataclass(frozen=True)
class Description:
    term: Term
    senses: list[Sense]  # of the text that was asked about
    url: str | None
    redirects: list[str]
    labels: list[tuple[str, int]]  # with their uses, most used first
    links_in: SomeTerms
    links_out: SomeTerms
    categories: list[str]


def terms_of(index: Index, ids: Array | list[int]) -> list[Term]:
    ids = np.asarray(ids, np.int64)
    columns = ids.tolist(), index.titles(ids), index.graph.into.lengths(ids).tolist()
    articles = index.manifest.articles
    return [Term(term, title, term < articles, links) for term, title, links in zip(*columns, strict=True)]


def senses_of(index: Index, queries: Queries, query: int) -> list[Sense]:
    found = slice(queries.senses.starts[query], queries.senses.ends[query])
    terms = terms_of(index, queries.senses.ids[found])
    return [
        Sense(**asdict(term), uses=int(uses), via=MATCHED_AS[kind])
        for term, uses, kind in zip(terms, queries.uses[found], queries.kinds[found], strict=True)
    ]


def describe(index: Index, senses: list[Sense], limit: int) -> Description:
    """Of the first sense. Each list holds at most `limit` entries."""
    term, names = senses[0], index.names
    entries = np.arange(names.offsets[term.id], names.offsets[term.id + 1])
    labels = entries[names.kinds[entries] == LABEL]
    labels = labels[np.argsort(-names.uses[labels], kind="stable")[:limit]]
    return Description(
        term=term,
        senses=senses,
        url=index.manifest.article_url(term.title) if term.has_article else None,
        redirects=sorted(names.texts.take(entries[names.kinds[entries] == REDIRECT]).texts())[:limit],
        labels=list(zip(names.texts.take(labels).texts(), names.uses[labels].tolist(), strict=True)),
        links_in=SomeTerms.of(index, index.graph.into.at(term.id), limit),
        links_out=SomeTerms.of(index, index.graph.links.at(term.id), limit),
        categories=sorted(index.categories.titles.take(index.categories.of_term.at(term.id)).texts()),
    )
