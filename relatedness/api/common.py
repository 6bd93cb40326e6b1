"""Who is asking, and the shapes that several routes share."""

from collections.abc import Callable
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.errors import HttpError
from ninja.pagination import LimitOffsetPagination
from ninja.security import HttpBearer

from relatedness.core import limits
from relatedness.models.accounts import ApiToken

WikiName = Annotated[str | None, Field(description="A loaded wiki. By default, the largest.")]
Measures = Annotated[
    list[str], Field(max_length=limits.RUN_ROWS, description="Names from /wikis. By default, the wiki's own.")
]


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        if not (user := ApiToken.user_of(token)):
            raise HttpError(401, "This token is not valid.")
        request.user = user
        return user


def anyone(request: HttpRequest) -> bool:
    return True


# The API has no CSRF check, so a session cookie is never enough to change anything.
WRITING = Token()
READING: list[Callable[..., Any]] = [WRITING, anyone]


class Error(Schema):
    error: str


class Sharing(Schema):
    shared: bool


class Slice(LimitOffsetPagination):
    """Ninja's own offset has no bound, and PostgreSQL's has."""

    class Input(Schema):
        limit: int = Field(100, ge=1, le=1000)
        offset: int = Field(0, ge=0, le=10**9)


def responses(schema: Any, status: int = 200) -> dict[Any, Any]:
    return {status: schema, frozenset({400, 401, 403, 404, 413, 429}): Error}
