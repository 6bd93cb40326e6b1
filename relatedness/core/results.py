"""What `Wiki`'s methods return."""

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Term:
    id: int
    title: str
    has_article: bool  # false for a wanted term, which is shown as a red link
    in_links: int


@dataclass(frozen=True)
class Sense(Term):
    uses: int  # how often the text names this term
    via: str  # "title", "redirect", "label" or "disambiguation"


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
    suggestions: list[Term]  # where the first measure has no score and the text has no senses

    @property
    def redirected(self) -> bool:
        return any(sense.via == "redirect" and sense.title == self.title for sense in self.senses)


@dataclass(frozen=True)
class Result:
    score: float | None
    a: Term | None = None
    b: Term | None = None
    reason: str | None = None  # why there is no score
    details: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    a: Side
    b: Side
    results: dict[str, Result]
    measure: str  # the first one used

    @property
    def result(self) -> Result:
        return self.results[self.measure]

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"scores": {name: result.score for name, result in self.results.items()}}


class Related(NamedTuple):
    title: str
    score: float


@dataclass(frozen=True)
class Route:
    length: int  # in links
    count: int  # of all the shortest paths
    paths: list[list[str]]  # the first few, as titles


@dataclass(frozen=True)
class Paths:
    a: Term
    b: Term
    forward: Route | None
    backward: Route | None
