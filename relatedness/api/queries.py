"""Questions to a wiki. Each answer is what the command of the same name prints with --json."""

from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Field, Query, Router, Schema

from relatedness import schemas
from relatedness.api.common import Measures, WikiName, responses
from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.results import Comparison, Sense, Topic
from relatedness.core.storage import library
from relatedness.core.storage.manifest import Manifest
from relatedness.core.wiki import open_wiki
from relatedness.throttle import charge

CHEAP_RELATED_TERMS = 100
USUAL_PAIR_CHARACTERS = 40
REPEATED: Any = Query([])

router = Router(tags=["queries"])
Term = Annotated[str, Field(description="A word, a phrase, [[Title]] or an article's address.")]


class LoadedWiki(Schema):
    name: str
    sitename: str
    language: str
    articles: int
    links: int
    measures: list[str]
    text_measures: list[str]
    components: dict[str, dict[str, Any]] = Field(description="Each with its parameters.")
    damage: str | None = Field(description="What is wrong with its files, if anything.")


class PairsQuery(Schema):
    pairs: list[tuple[str, str]] = Field(
        max_length=limits.BATCH_PAIRS, examples=[[["Apple", "Banana"], ["Apple", "Algebra"]]]
    )
    wiki: WikiName = Field(None, examples=[None])
    measures: Measures = Field([], examples=[[]])


class TextsQuery(Schema):
    a: str = Field(examples=["Aristotle taught in Athens."])
    b: str = Field(examples=["Greek philosophy and ethics."])
    wiki: WikiName = Field(None, examples=[None])
    measures: Measures = Field([], examples=[[]])


class TopicsQuery(Schema):
    text: str = Field(examples=["Aristotle wrote on astronomy and ethics in Athens."])
    wiki: WikiName = Field(None, examples=[None])


class LinkQuery(Schema):
    text: str | None = Field(None, examples=["Aristotle wrote on astronomy and ethics in Athens."])
    texts: list[str] | None = Field(None, max_length=limits.LINKED_TEXTS, examples=[None])
    names_only: bool = Field(False, description="Leave out common nouns.")
    wiki: WikiName = Field(None, examples=[None])


@router.get("/wikis", response=responses(list[LoadedWiki]))
def wikis(request: HttpRequest) -> list[dict[str, Any]]:
    """The loaded wikis, largest first, with the measures that each offers."""
    return [_described(manifest) for manifest in library.manifests()]


def _described(manifest: Manifest) -> dict[str, Any]:
    listed = manifest.summary() | {"damage": library.problem(manifest.name)}
    try:
        wiki = open_wiki(manifest.name)
    except Refusal:
        return listed | {"measures": [], "text_measures": []}
    return listed | {"measures": list(wiki.measures), "text_measures": list(wiki.text_measures)}


@router.get("/compare", response=responses(Comparison))
def compare(
    request: HttpRequest,
    a: Term,
    b: Term,
    wiki: WikiName = None,
    measure: list[str] = REPEATED,
    reasons: bool = True,
) -> Comparison:
    """How related two terms are, from 0 to 1, with the senses used. An unknown term gives null."""
    return open_wiki(wiki).compare(a, b, measure, reasons=reasons)


@router.post("/batch", response=responses(list[schemas.ScoredPair]))
def batch(request: HttpRequest, query: PairsQuery) -> list[schemas.ScoredPair]:
    """Scores for many pairs, in their order."""
    characters = sum(len(a) + len(b) for a, b in query.pairs)
    limits.check(characters, limits.LIST_CHARACTERS, "characters in one request")
    # Terms of the usual length are paid for as pairs. Longer ones cost the encoder more.
    beyond = max(characters - USUAL_PAIR_CHARACTERS * len(query.pairs), 0)
    charge(request, pairs=len(query.pairs) * max(len(query.measures), 1), characters=beyond)
    return schemas.batch(open_wiki(query.wiki), query.pairs, query.measures)


@router.get("/related", response=responses(list[schemas.RelatedTerm]))
def related(
    request: HttpRequest,
    term: Query[list[str]],
    wiki: WikiName = None,
    measure: list[str] = REPEATED,
    top: int = 10,
    include: list[str] = REPEATED,
    dates: bool = False,
) -> list[schemas.RelatedTerm]:
    """What is most related to a term, or to several, ranked by the first measure.

    `include` takes any of `articles` (the default), `words` and `names`. `dates` keeps years and dates.
    """
    if (pairs := top * max(len(measure), 1) * len(term) ** 2 * (1 + 5 * len(include))) > CHEAP_RELATED_TERMS:
        charge(request, pairs=pairs)
    return schemas.related(open_wiki(wiki), term, measure, top, include, dates)


@router.get("/paths", response=responses(schemas.ShortestPaths))
def paths(
    request: HttpRequest, a: Term, b: Term, wiki: WikiName = None, limit: int = 1
) -> schemas.ShortestPaths:
    """A shortest chain of links in each direction, or null. `details` holds up to `limit` of them."""
    return schemas.paths(open_wiki(wiki), a, b, limit)


@router.get("/senses", response=responses(list[Sense]))
def senses(request: HttpRequest, term: Term, wiki: WikiName = None) -> list[Sense]:
    """What a word or phrase may mean, likeliest first."""
    return open_wiki(wiki).senses(term)


@router.post("/texts", response=responses(schemas.TextScores))
def texts(request: HttpRequest, query: TextsQuery) -> schemas.TextScores:
    """How related two texts are, from 0 to 1."""
    charge(request, characters=(len(query.a) + len(query.b)) * max(len(query.measures), 1))
    return schemas.texts(open_wiki(query.wiki), query.a, query.b, query.measures)


@router.post("/topics", response=responses(list[Topic]))
def topics(request: HttpRequest, query: TopicsQuery) -> list[Topic]:
    """The articles that a text is about, best first: a summary of its links."""
    _charge_texts(request, [query.text])
    return open_wiki(query.wiki).topics(query.text)


@router.post("/link", response=responses(list[schemas.TextLink] | list[list[schemas.TextLink]]))
def link(request: HttpRequest, query: LinkQuery) -> HttpResponse:
    """The mentions in `text`, each with its article; or a list of them for each of `texts`.

    `start` and `end` count Unicode characters. `title` is null for a name that the wiki lacks.
    """
    if (query.text is None) == (query.texts is None):
        raise Refusal("Give either text or texts.")
    texts = [query.text] if query.text is not None else query.texts or []
    _charge_texts(request, texts)
    found = [
        [each.as_json() for each in links] for links in open_wiki(query.wiki).link(texts, query.names_only)
    ]
    # Checking each link against the schema would take longer than finding it.
    return JsonResponse(found[0] if query.texts is None else found, safe=False)


def _charge_texts(request: HttpRequest, texts: list[str]) -> None:
    limits.check(max(map(len, texts), default=0), limits.TEXT_CHARACTERS, "characters in a text")
    limits.check(sum(map(len, texts)), limits.LINKED_AT_ONCE, "characters in a request")
    charge(request, characters=sum(map(len, texts)))
