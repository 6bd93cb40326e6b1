"""A loaded wiki. Pages, the API, the shell, benchmarks and Python programs all score through this class."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from os import PathLike
from pathlib import Path
from typing import Any, get_args, overload

import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.batches import with_progress
from relatedness.core.arrays.kernels import Array, Scores
from relatedness.core.errors import Refusal
from relatedness.core.graph.adjacency import Direction
from relatedness.core.linking import completion
from relatedness.core.linking.linker.links import link_texts
from relatedness.core.linking.lookup import Pairs, Queries, look_up, pin, pinned_title
from relatedness.core.linking.terms import describe, senses_of, some_terms, terms_of
from relatedness.core.linking.topics import topics_of
from relatedness.core.lists.closest import closest_pairs, pairs_above
from relatedness.core.lists.clustering import cluster
from relatedness.core.lists.embedding import embed
from relatedness.core.lists.inputs import check_lengths, one_of, pairs_of, positive, string, strings
from relatedness.core.lists.items import Items, are_texts, holds_texts
from relatedness.core.lists.word2vec import word2vec_text
from relatedness.core.measures import default_measure, ensemble, measure_named, measures_of, plugins, variants
from relatedness.core.measures.comparison import SUGGESTIONS, compare
from relatedness.core.measures.measure import Kind, Measure, distinct, why_unavailable
from relatedness.core.measures.related import EXPANSIONS, most_related
from relatedness.core.reasons.explain import explain
from relatedness.core.reasons.in_common import shared_links
from relatedness.core.reasons.partners import pair_up
from relatedness.core.reasons.routes import paths_between
from relatedness.core.results import (
    Article,
    ClosePair,
    Cluster,
    Comparison,
    Description,
    Edge,
    Link,
    Listing,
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
from relatedness.core.storage import checksums, library, listing, transfer
from relatedness.core.storage.index import Index

__all__ = [
    "Direction",
    "Kind",
    "Measure",
    "Wiki",
    "build",
    "measure_named",
    "measures_of",
    "open_wiki",
    "pin",
    "pinned_title",
    "variants",
]


class Wiki:
    """One build of a wiki. A term is a word, a phrase, `[[Title]]` or an article's address."""

    def __init__(self, index: Index, place: Path | None = None) -> None:
        self.index = index
        self._place = place or index.folder.parent  # An exported file is unpacked only for a while.
        self.manifest = index.manifest
        self.name = index.manifest.name
        self.default_measure = default_measure(index.manifest)

    def __repr__(self) -> str:
        return f"<Wiki {self.name}: {self.manifest.articles:,} articles>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process maps the same files, so only their place is pickled."""
        return _reopen, (str(self._place), self.manifest.build)

    @property
    def measures(self) -> dict[str, Measure]:
        """The measures of terms that this wiki has the data for, by name."""
        return self._offered("terms")

    @property
    def text_measures(self) -> dict[str, Measure]:
        """The measures of texts that this wiki has the data for, by name."""
        return self._offered("texts")

    def or_default(self, measures: Iterable[str]) -> list[str]:
        """Each of the names once, or else that of this wiki's default measure.

        Args:
            measures: Names of measures, or none.
        """
        return list(dict.fromkeys(measures)) or [self.default_measure]

    def score(self, pairs: Iterable[Sequence[str]], measure: str | None = None) -> Scores:
        """An array with a score from 0 to 1 for each pair of terms, or NaN where one is unknown.

        Args:
            pairs: Pairs of terms, or a table with two columns.
            measure: By default, the wiki's own.
        """
        return self.score_with_senses(pairs, measure).scores

    def score_with_senses(self, pairs: Iterable[Sequence[str]], measure: str | None = None) -> Scored:
        """The `scores`, with the ids of the articles `a` and `b` that were compared, and `read_as`.

        Args:
            pairs: Pairs of terms, or a table with two columns.
            measure: By default, the wiki's own.
        """
        chosen = self._measure(measure)
        texts, a, b = distinct(pairs_of(pairs))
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
        rows, others = strings(terms), None if columns is None else strings(columns)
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
        listed = strings(candidates)
        (scores,) = self.matrix([query], measure, columns=listed, kind=kind)
        best = np.argsort(-scores, kind="stable")[: None if top is None else positive(top)]
        return Listing(Ranked(listed[at], float(scores[at]), at) for at in best.tolist())

    def embed(self, items: Iterable[str], *, kind: Kind | None = None) -> Array:
        """A float32 unit vector for each item, or NaN. Their dot products follow the default measure.

        Args:
            items: Terms or texts. Both kinds get vectors in the same space.
            kind: "terms" or "texts". By default, each item's own length tells.
        """
        listed = strings(items)
        self._items([listed], None, kind or "texts")
        as_texts = np.full(len(listed), kind == "texts") if kind else are_texts(self.index, listed)
        return embed(self.index, listed, as_texts)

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
        listed = self._items([strings(items)], measure, kind)
        if top is None and min_score > 0:
            return Listing(pairs_above(listed, min_score))
        return Listing(closest_pairs(listed, 10 if top is None else positive(top), min_score))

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
            limits.check(positive(groups), limits.GROUPS, "groups")
        listed = self._items([strings(items)], None, kind)
        return Listing(cluster(self.index, listed.texts, listed.kind, groups))

    def kind_of(self, *lists: Sequence[str], measure: str | None = None) -> Kind:
        """Whether some lists are read as "terms" or as "texts".

        An item is a text if it has five words or ends as a sentence does, unless it names an article.

        Args:
            lists: They are all texts if a quarter of one of them is.
            measure: One that compares only terms, or only texts, settles it.
        """
        kinds = [kind for kind in get_args(Kind) if measure in measures_of(kind)] if measure else []
        if len(kinds) == 1 or ":" in (measure or ""):
            return kinds[0] if kinds else "texts"
        return "texts" if any(holds_texts(self.index, items) for items in lists) else "terms"

    def compare(self, a: str, b: str, measures: Iterable[str] = (), *, reasons: bool = True) -> Comparison:
        """One pair's scores, with the senses that were used and the reasons.

        Args:
            a: One term.
            b: The other.
            measures: By default, the wiki's own. One that this wiki lacks says so, and is no error.
            reasons: Whether to look for reasons, which takes a few milliseconds.
        """
        names = [measures] if isinstance(measures, str) else self.or_default(measures)
        found = compare(self.index, self._term(a), self._term(b), [measure_named(name) for name in names])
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
        """What is most related to a term, as `(title, score)` pairs, best first. Each also has `.wikidata`.

        Args:
            term: A term, or several. A score is then the mean of those with each of them.
            measure: By default, the wiki's own.
            top: How many to give.
            include: Any of "articles", "words" and "names", which are the other names of the term's article.
            dates: Whether to give years and dates too. They are given anyway for a term that is one.
        """
        limits.check(positive(top), limits.RELATED_TERMS, "related terms")
        terms, kinds = ([each] if isinstance(each, str) else strings(each) for each in (term, include))
        if not terms:
            raise Refusal("Give at least one term.")
        limits.check(len(terms), limits.EXPANDED_TERMS, "terms to relate")
        for kind in kinds:
            one_of(kind, EXPANSIONS, "What to include")
        chosen, queries = self._measure(measure), self._look_up(terms)
        for text in compress(terms, queries.first < 0):
            if np.isnan(self.score([(text, text)], measure)[0]):
                raise completion.not_found(self.index, text)
        return Listing(most_related(self.index, queries, chosen, top, kinds, dates))

    def paths(self, a: str, b: str, limit: int = 1) -> Paths:
        """The shortest chains of links, `forward` and `backward`. A direction with none is None.

        Args:
            a: One term.
            b: The other.
            limit: How many chains to give in each direction.
        """
        limits.check(positive(limit), limits.PATHS, "paths")
        return paths_between(self.index, self._first(a), self._first(b), limit)

    def shared_links(self, a: str, b: str, direction: Direction = "mixed", limit: int = 20) -> SomeTerms:
        """The `count` of the articles that two terms both have links with, and the most telling `terms`.

        Args:
            a: One term.
            b: The other.
            direction: "in" for articles that link to both, "out" for those that both link to, or "mixed".
            limit: How many to give.
        """
        one_of(direction, get_args(Direction), "The direction")
        shared = shared_links(self.index, self._first(a), self._first(b), direction)
        return some_terms(self.index, shared, positive(limit))

    def senses(self, term: str) -> list[Sense]:
        """The articles that a term may mean, likeliest first.

        Args:
            term: A word, a phrase or a name.
        """
        return Listing(senses_of(self.index, self._look_up([term]), 0))

    def disambiguate(self, terms: Iterable[str]) -> list[Term | None]:
        """One sense for each term, chosen by the whole list; None for a term that names no article.

        Args:
            terms: Up to 500 terms.
        """
        limits.check(len(terms := strings(terms)), limits.MATRIX_TERMS, "terms in a list")
        self._measure(ensemble.MEASURE.name)
        chosen = ensemble.disambiguate(self.index, self._look_up(terms)).tolist() if len(terms) else []
        return [terms_of(self.index, [term])[0] if term >= 0 else None for term in chosen]

    def describe(self, term: str, limit: int = 50) -> Description:
        """The redirects, labels, links and categories of a term's first sense.

        Args:
            term: A term that names an article.
            limit: The most entries in each of those lists.
        """
        if not (senses := self.senses(term)):
            raise completion.not_found(self.index, self._term(term))
        return describe(self.index, senses, positive(limit))

    def define(self, term: Term | Link) -> str | None:
        """What an article is about, in one line, or None.

        Args:
            term: A term or a link that another method gave.
        """
        return None if term.id is None else self.index.definition(term.id)

    def most_linked(self, count: int = 10) -> list[str]:
        """The titles of the articles that most others link to.

        Args:
            count: How many to give.
        """
        return self.index.titles(np.arange(min(positive(count), self.manifest.articles)))

    def complete(self, typed: str, limit: int = 10) -> list[Term]:
        """The terms with a name that begins so, the most linked first.

        Args:
            typed: The start of a name.
            limit: How many to give.
        """
        return terms_of(self.index, completion.complete(self.index, self._term(typed), positive(limit)))

    def suggest(self, typed: str, limit: int = SUGGESTIONS) -> list[Term]:
        """The terms with a name that is spelt nearly so, the likeliest first.

        Args:
            typed: A name that may be misspelt.
            limit: How many to give.
        """
        return terms_of(self.index, completion.suggest(self.index, self._term(typed), positive(limit)))

    def score_texts(self, pairs: Iterable[Sequence[str]], measure: str | None = None) -> Scores:
        """An array with a score for each pair of texts, or NaN where the measure knows nothing in one.

        Args:
            pairs: Pairs of texts, or a table with two columns.
            measure: By default, the wiki's own.
        """
        chosen, listed = self._measure(measure, "texts"), pairs_of(pairs)
        check_lengths(chain.from_iterable(listed), "texts")
        return chosen.score_texts(self.index, listed)

    def compare_texts(self, a: str, b: str, measure: str | None = None) -> float:
        """The score of two texts, or NaN.

        Args:
            a: One text.
            b: The other.
            measure: By default, the wiki's own.
        """
        return float(self.score_texts([(a, b)], measure)[0])

    def text_signals(self, a: str, b: str, measure: str | None = None) -> dict[str, float]:
        """Each signal's part of the score of two texts; nothing if there is no score, or no signals.

        Args:
            a: One text.
            b: The other.
            measure: By default, the wiki's own.
        """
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
        return pair_up(
            (a, b), self.link([a, b]), self.manifest.language, partial(self.score, measure=measure)
        )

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
        single = isinstance(text, str) or not isinstance(text, Iterable)
        texts = strings([text] if single else text)
        found = link_texts(self.index, texts, names_only, candidates)
        links: list[list[Link]] = [Listing(each) for each in with_progress(found, len(texts), "Linking")]
        return links[0] if single else links

    def topics(self, text: str) -> list[Topic]:
        """The articles that a text is about, best first: a summary of its links.

        Args:
            text: One text.
        """
        return Listing(topics_of(self.link([text])[0]))

    def articles(self) -> Iterator[Article]:
        """Every article with its ids and categories, the most linked first."""
        return listing.articles(self.index)

    def edges(self) -> Iterator[Edge]:
        """Every link from article to article, as (source, target, weight). The weight is its count."""
        return listing.links(self.index)

    def word2vec(self, articles: bool = False) -> Iterator[bytes]:
        """The vectors that the wiki learnt from its prose, in word2vec's text format, a block at a time.

        Args:
            articles: Give the articles, as `ENTITY/Some_title`, and not the words.
        """
        return word2vec_text(self.index, articles)

    def verify(self) -> None:
        """Check every file against its checksum. Raises a `Refusal` that names any damaged component."""
        checksums.require_whole(self.index.folder, self.manifest)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the whole wiki to one file, for `wikirel wikis import` or `relatedness.open`.

        Args:
            path: An existing file is replaced only if it is an exported wiki.
        """
        transfer.save(self.index, Path(path).expanduser())

    def _items(self, lists: list[list[str]], measure: str | None, kind: Kind | None) -> Items:
        if kind is not None:
            one_of(kind, get_args(Kind), "The kind of a list")
        if not isinstance(measure, str | None):
            raise Refusal("Give the measure's name. The columns of a matrix go in `columns=`.")
        kind, items = kind or self.kind_of(*lists, measure=measure), list(chain.from_iterable(lists))
        check_lengths(items, kind)
        return Items(self.index, items, kind, self._measure(measure, kind))

    def _offered(self, kind: Kind) -> dict[str, Measure]:
        return {
            name: each for name, each in measures_of(kind).items() if not why_unavailable(self.index, each)
        }

    def _measure(self, name: str | None, kind: Kind = "terms") -> Measure:
        measure = measure_named(self.default_measure if name is None else name, kind)
        if reason := why_unavailable(self.index, measure):
            raise Refusal(reason)
        return measure

    def _term(self, text: str) -> str:
        check_lengths([term := string(text)], "terms")
        return term

    def _look_up(self, texts: Iterable[str]) -> Queries:
        check_lengths(terms := strings(texts), "terms")
        return look_up(self.index, terms)

    def _first(self, text: str) -> int:
        if (term := int(self._look_up([text]).first[0])) < 0:
            raise completion.not_found(self.index, self._term(text))
        return term


plugins.as_wiki = Wiki


def open_wiki(name: str | None = None) -> Wiki:
    """The named wiki in the data folder, or else the largest. Unlike `relatedness.open`, it takes no path."""
    return Wiki(library.open_index(name))


def open_path(path: Path) -> Wiki:
    return Wiki(transfer.open_path(path), path if path.is_file() else None)


def build(
    source: Wiki | str | PathLike[str] | Iterable[str | PathLike[str]],
    folder: str | PathLike[str],
    *,
    links_only: bool = False,
    **parameters: Mapping[str, Any] | None,
) -> Wiki:
    """Build a wiki with parameters of your own, and no server. `relatedness.open(folder)` opens it later.

    Args:
        source: The files of a dump; or a wiki, whose components are shared unless their parameters change.
        folder: Where to build it. It must not exist yet.
        links_only: Leave out a dump's prose.
        parameters: For a component, those to change, as in `calibration={"link_weight": 0}`; or None to
            leave it out, as in `encoder=None`.
    """
    from relatedness.core.ingest import rebuilding

    if isinstance(source, str | PathLike):
        source = [source]
    origin = source.index if isinstance(source, Wiki) else [Path(path).expanduser() for path in source]
    return Wiki(rebuilding.build_apart(origin, Path(folder).expanduser().resolve(), links_only, parameters))


def _reopen(path: str, build: str) -> Wiki:
    """On another machine, the wiki may be in another data folder."""
    place = Path(path)
    wiki = open_path(place) if place.exists() else open_wiki(place.name)
    if wiki.manifest.build != build:
        raise Refusal(f"The wiki {wiki.name} has been built again since it was pickled; open it again.")
    return wiki
