"""Questions about a whole list of terms or texts. Each answer is what the command prints with --json."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Router, Schema

from relatedness import schemas
from relatedness.api.common import WikiName, responses
from relatedness.core import limits
from relatedness.core.wiki import Kind, Wiki, open_wiki
from relatedness.throttle import CELLS_A_PAIR, charge

router = Router(tags=["lists"])
EXAMPLES = [["Apple", "Banana", "Algebra", "Geometry"]]
MeasureName = Annotated[str | None, Field(description="A name from /wikis. By default, the wiki's own.")]


class ListQuery(Schema):
    wiki: WikiName = Field(None, examples=[None])
    kind: Kind | None = Field(None, examples=[None], description="By default, their length tells.")

    def paid_wiki(self, request: HttpRequest, items: list[str], pairs: int, readings: int = 1) -> Wiki:
        """`readings` is how often each item's words are gone through."""
        characters = sum(map(len, items))
        limits.check(characters, limits.LIST_CHARACTERS, "characters in one request")
        limits.check(characters * readings, limits.PAIRED_REQUEST_CHARACTERS, "characters in all the pairs")
        charge(request, pairs=pairs, characters=characters + characters * readings // 100)
        return open_wiki(self.wiki)


class MatrixQuery(ListQuery):
    terms: list[str] = Field(max_length=limits.MATRIX_TERMS, examples=EXAMPLES, description="The rows.")
    columns: list[str] | None = Field(None, max_length=limits.MATRIX_TERMS, examples=[None])
    measure: MeasureName = Field(None, examples=[None])


class RankQuery(ListQuery):
    query: str = Field(examples=["Fruit"])
    candidates: list[str] = Field(max_length=limits.LIST_ITEMS, examples=EXAMPLES)
    top: int | None = Field(None, examples=[3])
    measure: MeasureName = Field(None, examples=[None])


class EmbedQuery(ListQuery):
    items: list[str] = Field(max_length=limits.EMBEDDED_ITEMS, examples=EXAMPLES)


class ClosestQuery(ListQuery):
    items: list[str] = Field(max_length=limits.LIST_ITEMS, examples=EXAMPLES)
    top: int | None = Field(
        None,
        ge=1,
        le=limits.CLOSEST_PAIRS,
        examples=[10],
        description="By default ten, or with `min_score` the most.",
    )
    min_score: float = Field(0, ge=0, le=1)
    measure: MeasureName = Field(None, examples=[None])


class ClusterQuery(ListQuery):
    items: list[str] = Field(max_length=limits.LIST_ITEMS, examples=EXAMPLES)
    groups: int | None = Field(None, examples=[2], description="By default, as many as fit best.")


@router.post("/matrix", response=responses(schemas.Matrix))
def matrix(request: HttpRequest, query: MatrixQuery) -> schemas.Matrix:
    """The score of each row with each column, or with every row. A directed measure goes from the row."""
    rows, columns = query.terms, query.columns or []
    cells = len(rows) * len(columns or rows)
    wiki = query.paid_wiki(
        request, rows + columns, cells // CELLS_A_PAIR, cells // max(len(rows + columns), 1)
    )
    return schemas.matrix(wiki, rows, query.measure, query.columns, query.kind)


@router.post("/rank", response=responses(schemas.Ranking))
def rank(request: HttpRequest, query: RankQuery) -> schemas.Ranking:
    """Terms or texts in the order of their relatedness to a query. Those with no score come last."""
    wiki = query.paid_wiki(request, [query.query, *query.candidates], len(query.candidates))
    return schemas.rank(wiki, query.query, query.candidates, query.top, query.measure, query.kind)


@router.post("/embed", response=responses(schemas.Embedded))
def embed(request: HttpRequest, query: EmbedQuery) -> schemas.Embedded:
    """Unit vectors whose dot product follows the default measure. An unknown item gives null."""
    return schemas.embed(
        query.paid_wiki(request, query.items, 10 * len(query.items)), query.items, query.kind
    )


@router.post("/closest-pairs", response=responses(schemas.ClosestPairs))
def closest_pairs(request: HttpRequest, query: ClosestQuery) -> schemas.ClosestPairs:
    """The most related pairs within a list, such as its near-duplicates."""
    top = query.top or (limits.CLOSEST_PAIRS if query.min_score else 10)
    wiki = query.paid_wiki(request, query.items, 10 * (len(query.items) + top))
    return schemas.closest_pairs(wiki, query.items, top, query.min_score, query.measure, query.kind)


@router.post("/cluster", response=responses(schemas.Clusters))
def cluster(request: HttpRequest, query: ClusterQuery) -> schemas.Clusters:
    """Labelled groups, the largest first. Items that have no score come last, with no label."""
    wiki = query.paid_wiki(request, query.items, 10 * len(query.items))
    return schemas.cluster(wiki, query.items, query.groups, query.kind)
