"""The mentions of a text with their articles, and the topics that they add up to."""

from functools import cache

from django.http import HttpRequest, HttpResponse

from relatedness.core import limits
from relatedness.core.wiki import Wiki
from relatedness.views.explore import examples
from relatedness.views.explore.forms import LinkForm, TopicsForm
from relatedness.views.explore.marking import pieces
from relatedness.views.explore.query import Context, form_page

LISTED_CANDIDATES = 4


def link(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/link.html", LinkForm, _links, examples.topics)


def topics(request: HttpRequest) -> HttpResponse:
    return form_page(request, "explore/topics.html", TopicsForm, _topics, examples.topics)


def _links(wiki: Wiki, asked: Context) -> Context:
    links = wiki.link(_checked(asked["text"]), asked["names_only"], candidates=True)
    first_of = {each.id: each for each in links}
    define = cache(lambda term: wiki.define(first_of[term]))
    rows = [
        {
            "number": number,
            "link": each,
            "definition": define(each.id),
            "others": each.candidates[:LISTED_CANDIDATES],
        }
        for number, each in enumerate(links, 1)
    ]
    spans = ([(each.start, each.end)] for each in links)
    return {"rows": rows, "pieces": pieces(asked["text"], zip(rows, spans, strict=True))}


def _topics(wiki: Wiki, asked: Context) -> Context:
    found = wiki.topics(_checked(asked["text"]))
    return {"topics": found, "pieces": pieces(asked["text"], ((topic, topic.spans) for topic in found))}


def _checked(text: str) -> str:
    limits.check(len(text), limits.TEXT_CHARACTERS, "characters in a text")
    return text
