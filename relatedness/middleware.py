"""Turns bad input into a 4xx answer with one plain sentence."""

import re
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.refusals import refuse

Handler = Callable[[HttpRequest], HttpResponse]

# What PostgreSQL cannot hold: NUL, and halves of surrogate pairs.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
ADDING_A_SYSTEM = re.compile(r"/runs/\d+/add-system/")


def clean_headers(get_response: Handler) -> Handler:
    """Find the client behind our own proxies, read UTF-8, and drop cookies that no session could have."""

    def middleware(request: HttpRequest) -> HttpResponse:
        hops = request.headers.get("X-Forwarded-For", "").split(",")
        # Only the last hops were written by our proxies. The client may have made up the rest.
        if 0 < settings.PROXIES <= len(hops) and (client := hops[-settings.PROXIES].strip()):
            request.META["REMOTE_ADDR"] = client
        # Django would read the address, too, by any codec that Content-Type names.
        if request.encoding:
            request.encoding = "utf-8"
        request.COOKIES = {name: text for name, text in request.COOKIES.items() if not NOT_TEXT.search(text)}
        return get_response(request)

    return middleware


class RefusalMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _check_size(request)
            _check_fields(request)
        except Refusal as refusal:
            return refuse(request, refusal)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refuse(request, error) if isinstance(error, Refusal) else None


def _check_size(request: HttpRequest) -> None:
    """Refuse by the stated length, before any of the body is read."""
    length = request.headers.get("Content-Length", "")
    if not length.isdecimal():
        return
    if request.content_type != "multipart/form-data":
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    elif request.path_info.startswith("/admin/") and request.user.is_staff:
        limit = limits.DUMP_UPLOAD_BYTES + limits.MB
    elif ADDING_A_SYSTEM.fullmatch(request.path_info) and request.user.is_authenticated:
        limit = limits.VECTOR_UPLOAD_BYTES + limits.MB
    else:
        limit = 2 * limits.DATASET_BYTES + limits.MB  # Documents may come with their matrix.
    limits.check(int(length[:20]), limit, "bytes in a request")


def _check_fields(request: HttpRequest) -> None:
    try:
        fields = [*request.GET.lists(), *request.POST.lists()]
    except (BadRequest, MultiPartParserError, SuspiciousOperation):
        raise Refusal("The request's form is malformed, or has too many fields.") from None
    if NOT_TEXT.search(request.path + "".join(name + "".join(values) for name, values in fields)):
        raise Refusal("The request holds a NUL byte, or something else that is not text.")
