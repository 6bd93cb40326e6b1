"""A loaded wiki. Pages, the API, the shell, benchmarks and Python programs all score through this class."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, product
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, get_args, overload

import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.kernels import Array, Scores
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.graph.adjacency import Direction
from relatedness.core.linking import completion
from relatedness.core.linking.linker.links import link_texts
from relatedness.core.linking.lookup import Pairs, Queries, look_up, pin, pinned_title
from relatedness.core.linking.terms import describe, senses_of, some_terms, terms_of
from relatedness.core.linking.topics import topics_of
from relatedness.core.linking.wikidata import why_not_reached
from relatedness.core.lists.closest import closest_pairs, pairs_above
from relatedness.core.lists.clustering import cluster
from relatedness.core.lists.embedding import embed
from relatedness.core.lists.items import Items, are_texts, holds_texts
from relatedness.core.measures import default_measure, ensemble, measure_named, measures_of, variants
from relatedness.core.measures.comparison import SUGGESTIONS, compare
from relatedness.core.measures.measure import Kind, Measure, distinct, why_unavailable
from relatedness.core.measures.related import EXPANSIONS, most_related
from relatedness.core.reasons.explain import explain
from relatedness.core.reasons.in_common import shared_links
from relatedness.core.reasons.partners import main_terms, partners
from relatedness.core.reasons.routes import paths_between
from relatedness.core.results import (
    Article,
    ClosePair,
    Cluster,
    Comparison,
    Description,
    Edge,
    Link,
    Paths,
    Ranked,
    Related,
    Scored,
    Sense,
    SomeTerms,
    Term,
    TextPairing,
    Topic,
)
from relatedness.core.storage import library, listing, transfer
from relatedness.core.storage.index import Index

__all__ = ["Direction", "Measure", "Wiki", "measures_of", "open_wiki", "pin", "pinned_title", "variants"]


class Wiki:
    """One build of a wiki. A term is a word, a phrase, `[[Title]]` or an article's address."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.manifest = index.manifest
        self.name = index.manifest.name
        self.default_measure = default_measure(index.manifest)

    def __repr__(self) -> str:
        return f"<Wiki {self.name}: {self.manifest.articles:,} articles>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process maps the same files, so only their place is pickled."""
        return _reopen, (str(self.index.folder.parent), self.manifest.build)

    @property
    def measures(self) -> dict[str, Measure]:
        """Those that this wiki has the data for."""
        return self._offered("terms")

    @property
    def text_measures(self) -> dict[str, Measure]:
        return self._offered("texts")

    def or_default(self, measures: Iterable[str]) -> list[str]:
        """Each of the names once, or else that of this wiki's default measure."""
        return list(dict.fromkeys(measures)) or [self.default_measure]

    def score(self, pairs: Iterable[Sequence[str]], measure: str | None = None) -> Scores:
        """A score from 0 to 1 for each pair of terms, or NaN where one is unknown."""
        return self.score_with_senses(pairs, measure).scores

    def score_with_senses(self, pairs: Iterable[Sequence[str]], measure: str | None = None) -> Scored:
        chosen = self._measure(measure)
        texts, a, b = distinct(_listed(pairs))
        return chosen.score(self.index, Pairs(self._look_up(texts), a, b))

    def matrix(
        self,
        terms: Iterable[str],
        measure: str | None = None,
        *,
        columns: Iterable[str] | None = None,
        kind: Kind | None = None,
    ) -> Scores:
        """The score of each row with each column, or NaN. A directed measure goes from row to column.

        Args:
            terms: The rows, which are terms or texts.
            measure: By default, the wiki's own.
            columns: By default, the rows again.
            kind: "terms" or "texts". By default, `kind_of` tells.
        """
        rows, others = _strings(terms), None if columns is None else _strings(columns)
        limits.check(len(rows) * len(rows if others is None else others), limits.MATRIX_CELLS, "cells")
        items, places = self._items([rows, others or []], measure, kind), np.arange(len(rows))
        return items.matrix(places, places if others is None else len(rows) + np.arange(len(others)))

    def rank(
        self,
        query: str,
        candidates: Iterable[str],
        top: int | None = None,
        measure: str | None = None,
        *,
        kind: Kind | None = None,
    ) -> list[Ranked]:
        """The candidates by their relatedness to the query, best first. Those with no score come last.

        Args:
            query: A term or a text.
            candidates: Terms or texts.
            top: How many to give. By default, all.
            measure: By default, the wiki's own.
            kind: "terms" or "texts". By default, they are texts if the query or the candidates are.
        """
        listed = _strings(candidates)
        (scores,) = self.matrix([query], measure, columns=listed, kind=kind)
        best = np.argsort(-scores, kind="stable")[: None if top is None else _positive(top)]
        return [
            Ranked(listed[at], score, at)
            for at, score in zip(best.tolist(), scores[best].tolist(), strict=True)
        ]

    def embed(self, items: Iterable[str], *, kind: Kind | None = None) -> Array:
        """A float32 unit vector for each item, or NaN. Their dot products follow the default measure.

        Args:
            items: Terms or texts. Both kinds get vectors in the same space.
            kind: "terms" or "texts". By default, each item's own length tells.
        """
        listed = _strings(items)
        self._items([listed], None, kind or "texts")
        return embed(
            self.index,
            listed,
            np.full(len(listed), kind == "texts") if kind else are_texts(self.index, listed),
        )

    def closest_pairs(
        self,
        items: Iterable[str],
        top: int | None = None,
        measure: str | None = None,
        *,
        min_score: float = 0,
        kind: Kind | None = None,
    ) -> list[ClosePair]:
        """The most related pairs within a list, such as its near-duplicates, best first.

        Args:
            items: Terms or texts.
            top: How many to give. By default, all that reach `min_score`, or without one, ten.
            measure: By default, the wiki's own.
            min_score: The lowest score to give.
            kind: "terms" or "texts". By default, `kind_of` tells.
        """
        listed = self._items([_strings(items)], measure, kind)
        if top is None and min_score > 0:
            return pairs_above(listed, min_score)
        return closest_pairs(listed, 10 if top is None else _positive(top), min_score)

    def cluster(
        self, items: Iterable[str], groups: int | None = None, *, kind: Kind | None = None
    ) -> list[Cluster]:
        """Labelled groups, the largest first. Items that have no score come last, with no label.

        Args:
            items: Terms or texts.
            groups: At most this many. By default, as many as fit best.
            kind: "terms" or "texts". By default, `kind_of` tells.
        """
        if groups is not None:
            limits.check(_positive(groups), limits.GROUPS, "groups")
        listed = self._items([_strings(items)], None, kind)
        return cluster(self.index, listed.texts, listed.kind, groups)

    def kind_of(self, *lists: Sequence[str], measure: str | None = None) -> Kind:
        """Whether some lists are read as "terms" or as "texts".

        An item is a text if it has five words or ends as a sentence does, unless it names an article.

        Args:
            lists: They are all texts if a quarter of one of them is.
            measure: One that compares only terms, or only texts, settles it.
        """
        if measure and (measure in measures_of("terms")) != (
            measure in measures_of("texts") or ":" in measure
        ):
            return "terms" if measure in measures_of("terms") else "texts"
        return "texts" if any(holds_texts(self.index, items) for items in lists) else "terms"

    def compare(self, a: str, b: str, measures: Iterable[str] = (), *, reasons: bool = True) -> Comparison:
        """Scores with their reasons. A measure that this wiki lacks says so, and is no error."""
        _check_terms([a, b])
        names = [measures] if isinstance(measures, str) else self.or_default(measures)
        found = compare(self.index, a, b, [measure_named(name) for name in names])
        return replace(found, reasons=explain(self.index, found)) if reasons else found

    def related(
        self,
        term: str | Iterable[str],
        measure: str | None = None,
        top: int = 10,
        *,
        include: Iterable[str] = ("articles",),
        dates: bool = False,
    ) -> list[Related]:
        """What is most related to a term, as `(title, score)` pairs, best first.

        Args:
            term: A term, or several. A score is then the mean of those with each of them.
            measure: By default, the wiki's own.
            top: How many to give.
            include: Any of "articles", "words" and "names", which are the other names of the term's article.
            dates: Whether to give years and dates too. They are given anyway for a term that is one.
        """
        limits.check(_positive(top), limits.RELATED_TERMS, "related terms")
        terms, kinds = ([each] if isinstance(each, str) else list(each) for each in (term, include))
        if not terms:
            raise Refusal("Give at least one term.")
        limits.check(len(terms), limits.EXPANDED_TERMS, "terms to relate")
        for kind in kinds:
            _one_of(kind, EXPANSIONS, "What to include")
        chosen, queries = self._measure(measure), self._look_up(terms)
        for text in compress(terms, queries.first < 0):
            if np.isnan(self.score([(text, text)], measure)[0]):
                raise self._unknown(text)
        return most_related(self.index, queries, chosen, top, kinds, dates)

    def paths(self, a: str, b: str, limit: int = 1) -> Paths:
        """Up to `limit` of the shortest paths in each direction."""
        limits.check(_positive(limit), limits.PATHS, "paths")
        return paths_between(self.index, self._first(a), self._first(b), limit)

    def shared_links(self, a: str, b: str, direction: Direction = "mixed", limit: int = 20) -> SomeTerms:
        """The articles in both link vectors, the most telling first."""
        _one_of(direction, get_args(Direction), "The direction")
        return some_terms(
            self.index, shared_links(self.index, self._first(a), self._first(b), direction), _positive(limit)
        )

    def senses(self, term: str) -> list[Sense]:
        """What a text may mean, likeliest first."""
        return senses_of(self.index, self._look_up([term]), 0)

    def disambiguate(self, terms: Sequence[str]) -> list[Term | None]:
        """One sense for each term, chosen by the whole list; None for a term that names no article."""
        limits.check(len(terms), limits.MATRIX_TERMS, "terms in a list")
        self._measure(ensemble.MEASURE.name)
        chosen = ensemble.disambiguate(self.index, self._look_up(terms)).tolist() if len(terms) else []
        return [terms_of(self.index, [term])[0] if term >= 0 else None for term in chosen]

    def describe(self, term: str, limit: int = 50) -> Description:
        if not (senses := self.senses(term)):
            raise self._unknown(term)
        return describe(self.index, senses, _positive(limit))

    def define(self, term: Term | Link) -> str | None:
        """What the article of a term or a link is about, in one line."""
        return None if term.id is None else self.index.definition(term.id)

    def most_linked(self, count: int = 10) -> list[str]:
        """The titles of the articles that most others link to."""
        return self.index.titles(np.arange(min(_positive(count), self.manifest.articles)))

    def complete(self, typed: str, limit: int = 10) -> list[Term]:
        _check_terms([typed])
        return terms_of(self.index, completion.complete(self.index, typed, _positive(limit)))

    def suggest(self, typed: str, limit: int = SUGGESTIONS) -> list[Term]:
        _check_terms([typed])
        return terms_of(self.index, completion.suggest(self.index, typed, _positive(limit)))

    def score_texts(self, pairs: Iterable[Sequence[str]], measure: str | None = None) -> Scores:
        """A score for each pair of texts, or NaN where one has nothing that the measure knows."""
        chosen, listed = self._measure(measure, "texts"), [(a, b) for a, b in _listed(pairs)]
        limits.check(
            max(map(len, chain.from_iterable(listed)), default=0),
            limits.TEXT_CHARACTERS,
            "characters in a text",
        )
        return chosen.score_texts(self.index, listed)

    def compare_texts(self, a: str, b: str, measure: str | None = None) -> float:
        return float(self.score_texts([(a, b)], measure)[0])

    def text_signals(self, a: str, b: str, measure: str | None = None) -> dict[str, float]:
        """Each signal's part of the score of two texts; nothing if there is no score, or no signals."""
        explain = self._measure(measure, "texts").text_signals
        if not explain or np.isnan(score := self.compare_texts(a, b, measure)):
            return {}
        return explain(self.index, a, b, score)

    def pair_texts(self, a: str, b: str, measure: str | None = None) -> TextPairing:
        """The links of two texts, and their main terms paired up.

        Args:
            a: One text.
            b: The other.
            measure: The measure of terms that pairs them. By default, this wiki's own.
        """
        links = self.link([a, b])
        first, second = (
            main_terms(*each, self.manifest.language) for each in zip((a, b), links, strict=True)
        )
        scores = self.score(product(first, second), measure).reshape(len(first), len(second))
        return TextPairing(links, first, second, scores, partners(scores))

    @overload
    def link(self, text: str, names_only: bool = False, candidates: bool = False) -> list[Link]: ...  # type: ignore[overload-overlap]

    @overload
    def link(
        self, text: Iterable[str], names_only: bool = False, candidates: bool = False
    ) -> list[list[Link]]: ...

    def link(
        self, text: str | Iterable[str], names_only: bool = False, candidates: bool = False
    ) -> list[Link] | list[list[Link]]:
        """The mentions in a text, in order, each with its article. A name that the wiki lacks has no title.

        Args:
            text: One text, or many, which gives a list for each and is quicker than one call for each.
            names_only: Leave out common nouns.
            candidates: Also give each mention's other candidates.
        """
        found = link_texts(self.index, [text] if isinstance(text, str) else text, names_only, candidates)
        return next(found) if isinstance(text, str) else list(found)

    def topics(self, text: str) -> list[Topic]:
        """The articles that a text is about, best first: a summary of its links.

        Args:
            text: One text.
        """
        return topics_of(self.link([text])[0])

    def _items(self, lists: list[list[str]], measure: str | None, kind: Kind | None) -> Items:
        if kind not in (None, "terms", "texts"):
            raise Refusal(f'The kind of a list is "terms" or "texts", not {kind!r}.')
        if not isinstance(measure, str | None):
            raise Refusal("Give the measure's name. The columns of a matrix go in `columns=`.")
        kind, items = kind or self.kind_of(*lists, measure=measure), list(chain.from_iterable(lists))
        longest = limits.TEXT_CHARACTERS if kind == "texts" else limits.TERM_CHARACTERS
        limits.check(max(map(len, items), default=0), longest, f"characters in a {kind[:-1]}")
        return Items(self.index, items, kind, self._measure(measure, kind))

    def _offered(self, kind: Kind) -> dict[str, Measure]:
        return {
            name: each for name, each in measures_of(kind).items() if not why_unavailable(self.index, each)
        }

    def articles(self) -> Iterator[Article]:
        """Every article with its ids and categories, the most linked first."""
        return listing.articles(self.index)

    def edges(self) -> Iterator[Edge]:
        """Every link from article to article, as (source, target, weight). The weight is its count."""
        return listing.links(self.index)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the whole wiki to one file, for `wikirel wikis import` or `relatedness.open`.

        path: where to write. An existing file is replaced only if it is an exported wiki.
        """
        transfer.save(self.index, Path(path).expanduser())

    def _measure(self, name: str | None, kind: Kind = "terms") -> Measure:
        measure = measure_named(self.default_measure if name is None else name, kind)
        if reason := why_unavailable(self.index, measure):
            raise Refusal(reason)
        return measure

    def _look_up(self, texts: Sequence[str]) -> Queries:
        _check_terms(texts)
        return look_up(self.index, texts)

    def _first(self, text: str) -> int:
        if (term := int(self._look_up([text]).first[0])) < 0:
            raise self._unknown(text)
        return term

    def _unknown(self, text: str) -> NotFound:
        if cause := why_not_reached(self.index, text):
            return NotFound(cause)
        titles = [f"“{term.title}”" for term in self.suggest(text, 3)]
        return NotFound(
            f"“{text}” is not in this wiki" + (f"; try {' or '.join(titles)}." if titles else ".")
        )


def open_wiki(name: str | None = None) -> Wiki:
    """The named wiki in the data folder, or else the largest. Unlike `relatedness.open`, it takes no path."""
    return Wiki(library.open_index(name))


def _reopen(folder: str, build: str) -> Wiki:
    """On another machine, the wiki may be in another data folder."""
    place = Path(folder)
    wiki = Wiki(library.open_folder(place)) if place.exists() else open_wiki(place.name)
    if wiki.manifest.build != build:
        raise Refusal(f"The wiki {wiki.name} has been built again since it was pickled; open it again.")
    return wiki


def _listed(pairs: Iterable[Sequence[str]]) -> list[Sequence[str]]:
    listed = list(pairs)
    if str in map(type, listed) or set(map(len, listed)) - {2}:
        raise Refusal('Give a list of pairs, such as [("cat", "dog")].')
    return listed


def _strings(items: Iterable[str]) -> list[str]:
    if isinstance(items, str):
        raise Refusal("Give a list of terms or texts, each as a string of its own.")
    listed = list(items)
    if not all(isinstance(item, str) for item in listed):
        raise Refusal("Give each term as a string of its own.")
    return listed


def _check_terms(texts: Sequence[str]) -> None:
    if isinstance(texts, str) or not all(issubclass(kind, str) for kind in set(map(type, texts))):
        raise Refusal("Give each term as a string of its own.")
    limits.check(max(map(len, texts), default=0), limits.TERM_CHARACTERS, "characters in a term")


def _one_of(choice: str, choices: Sequence[str], what: str) -> None:
    if choice not in choices:
        raise Refusal(f"{what} is one of {', '.join(choices)}, not {str(choice)[:64]!r}.")


def _positive(number: int) -> int:
    if not isinstance(number, Integral) or number < 1:
        raise Refusal(f"Ask for at least one result, not {number!r}.")
    return number
