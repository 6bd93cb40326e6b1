"""Links to terms and comparisons in the `wiki` of the page."""

import re
from datetime import date, timedelta

from django import template
from django.urls import reverse
from django.utils.dateparse import parse_date
from django.utils.html import format_html

from relatedness.core.results import Reason, Term
from relatedness.core.wiki import Wiki, pin, pinned_title
from relatedness.jobs.sample import SAMPLE_NAME
from relatedness.views.explore.marking import pieces

SMALL_WIKI, OLD_WIKI = 200_000, timedelta(days=365)

register = template.Library()
register.filter("pin", pin)
register.filter("parse_date", lambda moment: parse_date(moment[:10]))


@register.filter
def unpin(text: str) -> str:
    return pinned_title(text) or text


@register.simple_tag(takes_context=True)
def wiki_url(
    context: template.Context, view: str, example: dict[str, str] | None = None, **query: str
) -> str:
    query = (example or query) | {"wiki": context["wiki"].name}
    if view == "term" and (measure := context.get("kept_measure")):
        query["measure"] = measure  # A walk from term to term keeps the map's measure.
    return reverse(f"explore:{view}", query=query)


@register.simple_tag(takes_context=True)
def term_link(context: template.Context, term: Term | str, text: str = "") -> str:
    """A link to a term's page, red if the term has no article. A plain title is that of an article."""
    title, has_article = (term, True) if isinstance(term, str) else (term.title, term.has_article)
    url = wiki_url(context, "term", title=title)
    if has_article:
        return format_html('<a href="{}" title="{}" dir="auto">{}</a>', url, title, text or title)
    return format_html(
        '<a href="{}" title="{} (no article)" dir="auto" class="wanted">{}</a>', url, title, text or title
    )


@register.filter
def quoted(reason: Reason) -> list[tuple[str, str | None]]:
    """The pieces of a quotation, with the hue of the term that each mentions."""
    hues = ["first", "second"] if reason.kind == "sentence" else ["plain"]
    return pieces(reason.quote or "", [(hue, [span]) for hue, span in zip(hues, reason.marks, strict=False)])


@register.filter
def named(reason: Reason) -> list[tuple[str, str | None]]:
    """The pieces of a reason's text, with the name that each is."""
    if not reason.names:
        return [(reason.text, None)]
    found = re.search(".*".join(f"({re.escape(name)})" for name in reason.names) + r"\W*$", reason.text)
    return pieces(reason.text, [(name, [found.span(at)]) for at, name in enumerate(reason.names, 1) if found])


@register.filter
def is_sample(wiki: Wiki) -> bool:
    return wiki.name == SAMPLE_NAME


@register.filter
def is_small(wiki: Wiki) -> bool:
    return wiki.manifest.articles < SMALL_WIKI


@register.filter
def is_old(wiki: Wiki) -> bool:
    return "" < wiki.manifest.dump_date < (date.today() - OLD_WIKI).isoformat()


@register.filter
def could_be_replaced(wiki: Wiki) -> bool:
    """Whether today's Simple English Wikipedia would know more."""
    return wiki.manifest.language in ("en", "simple") and (is_small(wiki) or is_old(wiki))
