"""The links at the top of every page."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from relatedness.core.storage import library
from relatedness.views.chosen_wiki import chosen_name

register = template.Library()

GROUPS = {
    "Explore": {
        "Compare": "explore:home",
        "Terms": "explore:term",
        "Matrix": "explore:matrix",
        "Texts": "explore:texts",
        "Link": "explore:link",
        "Topics": "explore:topics",
    },
    "Benchmark": {
        "Datasets": "datasets:list",
        "Runs": "runs:list",
        "Leaderboard": "runs:leaderboard",
        "Papers": "papers:index",
        "Jobs": "jobs:list",
    },
}


@register.simple_tag
def navigation(request: HttpRequest) -> dict[str, Any]:
    """The groups, the sections of the page's own group, and the wikis. Every link carries the chosen wiki."""
    groups = {group: {label: reverse(name) for label, name in each.items()} for group, each in GROUPS.items()}
    paths = [path for sections in groups.values() for path in sections.values()]
    home = reverse("explore:home")
    comparing = request.path in (home, reverse("explore:compare"))
    above = [path for path in paths if request.path.startswith(path) and path != home]
    section = home if comparing else max(above, key=len, default=None)
    group = next((group for group, sections in groups.items() if section in sections.values()), None)
    wikis, name = library.manifests(), chosen_name(request)
    named = next((wiki for wiki in wikis if wiki.name == name), None)
    return {
        "groups": {group: next(iter(sections.values())) for group, sections in groups.items()},
        "group": group,
        "sections": groups[group or "Explore"],
        "section": section,
        "query": f"?wiki={named.name}" if named else "",
        # The page of one run or dataset is the same whichever wiki is chosen, so a choice leads home.
        "switch_to": request.path if comparing or request.path in paths else home,
        "wikis": wikis,
        "wiki": named or next(iter(wikis), None),
    }
