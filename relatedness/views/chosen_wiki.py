"""The wiki that a visitor chose stays chosen, also on pages whose address names none."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from relatedness.core.storage import library

COOKIE = "wiki"
Handler = Callable[[HttpRequest], HttpResponse]


def chosen_name(request: HttpRequest) -> str | None:
    """None stands for the largest wiki."""
    if named := request.GET.get("wiki"):
        return named
    remembered = request.COOKIES.get(COOKIE)
    return remembered if remembered and remembered in library.names() else None


def remember_choice(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response, name = get_response(request), request.GET.get("wiki")
        is_page = response.get("Content-Type", "").startswith("text/html") and not request.htmx  # type: ignore[attr-defined]
        if name and is_page and not request.path_info.startswith("/admin/"):
            loaded = library.names()
            # The largest is not remembered, so that a larger one takes over once it is loaded.
            if name in loaded[1:]:
                response.set_cookie(COOKIE, name, samesite="Lax", httponly=True, secure=settings.HTTPS)
            elif name in loaded and COOKIE in request.COOKIES:
                response.delete_cookie(COOKIE, samesite="Lax")
        return response

    return middleware
