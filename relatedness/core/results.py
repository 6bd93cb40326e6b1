"""What `Wiki`'s methods return."""

import textwrap
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from enum import IntEnum
from html import escape
from typing import Any, NamedTuple, TypeVar

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores

Row = TypeVar("Row")
SHOWN_ROWS = 30


class Listing(list[Row]):
    """A list of results, which a notebook shows as a table."""

    def _repr_html_(self) -> str | None:
        rows: list[Any] = self[:SHOWN_ROWS]
        records = [asdict(row) if is_dataclass(type(row)) else row._asdict() for row in rows]
        more = f"<p>and {len(self) - len(rows):,} more</p>" * (len(self) > len(rows))
        return _html_table(records) + more if rows else None


class ReadAs(IntEnum):
    """How a measure read one side of a pair."""

    UNKNOWN, TERM, WORDS, ENCODER = range(4)

    @property
    def label(self) -> str | None:
        return self.name.lower() if self else None


@dataclass(frozen=True)
class Scored:
    """For each pair: its score or NaN, and the two terms that were compared, or -1 for a plain word."""

    scores: Scores
    a: Ids
    b: Ids
    details: Mapping[str, Array]  # further figures, one for each pair
    read_as: Array  # a `ReadAs` for each pair: the first sides in one row, and the second sides in another

    @staticmethod
    def of_terms(scores: Scores, a: Ids, b: Ids, details: Mapping[str, Array]) -> "Scored":
        """For a measure that knows only terms."""
        return Scored(scores, a, b, details, (np.array([a, b]) >= 0) * ReadAs.TERM)


@dataclass(frozen=True)
class Term:
    id: int
    title: str
    has_article: bool  # false for a wanted term, which is shown as a red link
    in_links: int
    wikidata: str | None  # such as "Q42", where the wiki was ingested with its page_props file


@dataclass(frozen=True)
class Sense(Term):
    uses: int  # how often the text names this term
    via: str  # "title", "redirect", "label" or "disambiguation"
    definition: str | None  # in one line


@dataclass(frozen=True)
class SomeTerms:
    """The first few of `count` terms."""

    count: int
    terms: list[Term]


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


@dataclass(frozen=True)
class Side:
    text: str
    title: str | None  # the article that the first measure used; None for a plain or unknown word
    senses: list[Sense]
    suggestions: list[Term]  # where the text names no article, and may be misspelt
    read_as: str | None  # by the first measure: "term", "words" or "encoder", or None if it is unknown
    pinned: bool  # the text names one article, and is no word

    @property
    def sense(self) -> Sense | None:
        """The one that was used."""
        return next((sense for sense in self.senses if sense.title == self.title), None)


@dataclass(frozen=True)
class Result:
    score: float | None
    a: Term | None = None
    b: Term | None = None
    reason: str | None = None  # why there is no score
    details: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Reason:
    """Something that the wiki says of a pair."""

    kind: str  # such as "sentence", "link" or "none"; docs/reasons.md lists them
    text: str
    quote: str | None = None
    article: str | None = None  # that is quoted
    url: str | None = None  # of that article, which credits its authors
    marks: list[tuple[int, int]] = field(default_factory=list)  # where the quote mentions the terms
    names: list[str] = field(default_factory=list)  # the categories, articles or words that the text lists


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    results: dict[str, Result]
    measure: str  # the first one used
    same_article: str | None  # that both texts lead to, although the first measure tells them apart
    reasons: list[Reason]  # the best first
    scores: dict[str, float | None]  # of each measure

    @property
    def result(self) -> Result:
        return self.results[self.measure]

    def _repr_html_(self) -> str:
        scores = [
            {"measure": name, "score": each.score, "a": each.a and each.a.title, "b": each.b and each.b.title}
            for name, each in self.results.items()
        ]
        notes = [self.result.reason, *(f"{each.text} {each.quote or ''}" for each in self.reasons)]
        heading = f"<b>{escape(self.a.text)}</b> and <b>{escape(self.b.text)}</b>"
        return heading + _html_table(scores) + "".join(f"<p>{escape(note)}</p>" for note in notes if note)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


class Ranked(NamedTuple):
    text: str
    score: float  # NaN where there is none
    position: int  # among the candidates


class ClosePair(NamedTuple):
    a: str
    b: str
    score: float
    i: int  # the position of a in the list
    j: int


class Cluster(NamedTuple):
    label: str | None  # None for the items that have no score
    members: list[str]  # the most typical first
    positions: list[int]  # of the members in the list


class Related(NamedTuple("Related", [("title", str), ("score", float)])):
    """A pair, so that `dict` takes a list of them."""

    kind = "article"  # or "word" or "name"
    wikidata: str | None = None


class Article(NamedTuple):
    title: str
    id: int  # its number in this wiki, as in `Term`; the most linked article has 0
    page_id: int | None  # MediaWiki's
    wikidata: str | None
    categories: list[str]


class Edge(NamedTuple):
    source: str
    target: str
    weight: int  # how often the source links to the target


@dataclass(frozen=True)
class Route:
    length: int  # in links
    count: int  # of all the shortest paths
    paths: list[list[str]]  # the first few, as titles
    sentences: list[list[str | None]]  # for each link of each path, where its article names the next


@dataclass(frozen=True)
class Paths:
    a: Term
    b: Term
    forward: Route | None
    backward: Route | None


class Candidate(NamedTuple):
    title: str
    confidence: float


@dataclass(slots=True)
class Link:
    """A mention, which is `text[start:end]`, and the article that it means."""

    start: int
    end: int
    text: str
    title: str | None  # None for a name that the wiki lacks
    confidence: float  # the chance that this is right
    is_name: bool  # false for a common noun
    id: int | None = None  # of the term
    has_article: bool = False  # false too for a wanted term, which is shown as a red link
    wikidata: str | None = None
    candidates: tuple[Candidate, ...] = ()  # the others, likeliest first, where they were asked for

    def as_json(self) -> dict[str, Any]:
        fields = "start", "end", "text", "title", "confidence", "is_name", "has_article", "wikidata"
        return {name: getattr(self, name) for name in fields}


@dataclass(frozen=True)
class Topic:
    id: int
    title: str
    has_article: bool
    confidence: float  # that the text is about it; it orders the topics
    spans: list[tuple[int, int]]
    phrases: list[str]
    wikidata: str | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class TextPairing:
    """The main terms of two texts, and which of them pair up."""

    links: list[list[Link]]  # of each text
    a: list[str]  # its articles as [[Title]], and its other words
    b: list[str]
    scores: Scores  # a row for each of `a`, and a column for each of `b`
    pairs: list[tuple[int, int]]  # their rows and columns, the closest first


def _html_table(records: list[dict[str, Any]]) -> str:
    def shown(cell: Any) -> str:
        text = f"{cell:.3f}" if isinstance(cell, float) else "" if cell is None else str(cell)
        return escape(textwrap.shorten(text, 200))

    head = "".join(f"<th>{name}</th>" for name in records[0])
    body = "".join(
        f"<tr>{''.join(f'<td>{shown(cell)}</td>' for cell in row.values())}</tr>" for row in records
    )
    return f"<table><tr>{head}</tr>{body}</table>"
