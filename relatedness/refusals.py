"""Refusals and failures over HTTP: a page, or the one shape of the API's errors."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from relatedness.core.errors import NotFound, Refusal, TooLarge
from relatedness.throttle import TooOften

STATUSES = {NotFound: 404, TooLarge: 413, TooOften: 429}


def status_of(refusal: Refusal) -> int:
    return next((status for kind, status in STATUSES.items() if isinstance(refusal, kind)), 400)


def error_response(message: str, status: int, headers: dict[str, str] | None = None) -> JsonResponse:
    return JsonResponse({"error": message}, status=status, headers=headers)


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    status, message = status_of(refusal), str(refusal)
    if request.path_info.startswith("/api/"):
        response: HttpResponse = error_response(message, status)
    else:
        response = render(request, "error.html", {"message": message}, status=status)
    if isinstance(refusal, TooOften):
        response["Retry-After"] = refusal.retry_after
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """The answer to the exception being handled. It reads no session, since the database may be away."""
    status, message, headers = 500, "Something went wrong on the server; its log has the details.", {}
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        status, message = 503, "The database is not answering: try again in a moment."
        headers = {"Retry-After": "5"}
    if request.path_info.startswith("/api/"):
        return error_response(message, status, headers)
    return HttpResponse(
        render_to_string(f"{status}.html", {"message": message}), status=status, headers=headers
    )
