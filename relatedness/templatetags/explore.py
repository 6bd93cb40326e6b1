"""Links to terms and comparisons in the `wiki` of the page."""

from django import template
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.dateparse import parse_date
from django.utils.html import format_html

from relatedness.core.linking.lookup import pin, pinned_title
from relatedness.core.measures.paths import LONGEST
from relatedness.core.results import Term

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
def path_length(links: float) -> str:
    return (
        f"no path, which counts as {LONGEST}" if links >= LONGEST else f"{links:.0f} link{pluralize(links)}"
    )
