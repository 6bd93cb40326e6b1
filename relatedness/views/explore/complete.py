from django.http import HttpRequest, JsonResponse

from relatedness.core import limits
from relatedness.core.results import Term
from relatedness.views.explore.query import chosen_wiki

OPTIONS = 8


def complete(request: HttpRequest) -> JsonResponse:
    typed = request.GET.get("q", "")[: limits.TERM_CHARACTERS]
    wiki = chosen_wiki(request)
    options = [
        {"title": term.title, "has_article": term.has_article, "note": wiki.define(term) or _note(term)}
        for term in wiki.complete(typed, OPTIONS)
    ]
    return JsonResponse({"terms": options})


def _note(term: Term) -> str:
    if not term.has_article:
        return "no article"
    return "1 link" if term.in_links == 1 else f"{term.in_links:,} links"
