"""The API's routes, and what becomes of each kind of failure."""

import logging
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser

from relatedness.api import datasets, jobs, lists, queries, runs, wikis
from relatedness.api.common import READING
from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.options import Question
from relatedness.refusals import error_response, refuse, server_error
from relatedness.throttle import BYTES_A_PAIR, charge

CHALLENGE = {"WWW-Authenticate": "Bearer"}

logger = logging.getLogger(__name__)


class ChargingParser(Parser):
    """A large body takes its turn before it is parsed, since that takes many times its size in memory."""

    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        if len(request.body) > limits.MB:
            charge(request, pairs=len(request.body) // BYTES_A_PAIR)
        return super().parse_body(request)


api = NinjaAPI(
    title="wikirel",
    version="1",
    description="How related two words, entities or texts are. Anyone may query; writing takes a token from "
    '[your account](/accounts/tokens/). Every error is `{"error": "one sentence"}`.',
    urls_namespace="api",
    auth=READING,
    parser=ChargingParser(),
    # Swagger would otherwise fetch a badge from its makers' site.
    docs=Swagger(settings={"validatorUrl": None, "tryItOutEnabled": True}),
)
for area in (queries, lists, datasets, runs, jobs, wikis):
    api.add_router("", area.router)


def _explain(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    match error:
        case Question():
            return error_response(error.sentence(f"the field {error.option}"), 400)
        case (Refusal() as refusal) | HttpError(__cause__=Refusal() as refusal):
            return refuse(request, refusal)
        case AuthenticationError():
            return error_response("This needs a token, sent as Authorization: Bearer TOKEN.", 401, CHALLENGE)
        case HttpError(status_code=status):
            return error_response(f"{str(error).rstrip('.')}.", status, CHALLENGE if status == 401 else None)
        case Http404():
            return error_response("There is nothing with that id that you may use.", 404)
        case ValidationError():
            return _invalid(error.errors[0])
    logger.exception("Unexpected error at %r", request.path)
    return server_error(request)


def _invalid(error: dict[str, Any]) -> HttpResponse:
    source, *place = error["loc"]
    field = ".".join(map(str, place[1:] if source == "body" else place[-1:])) or source
    if error["type"] == "too_long" and (list_ := error["ctx"])["field_type"] == "List":
        return error_response(f"Too many {field} in one request: the limit is {list_['max_length']:,}.", 413)
    return error_response(f"{field}: {error['msg']}.", 400)


for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, _explain)
