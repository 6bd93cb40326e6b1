"""The links at the top of every page."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse

from relatedness.core.storage import library

register = template.Library()

SECTIONS = {
    "Compare": "explore:home",
    "Terms": "explore:term",
    "Texts": "explore:texts",
    "Topics": "explore:topics",
    "Matrix": "explore:matrix",
    "Datasets": "datasets:list",
    "Runs": "runs:list",
    "Leaderboard": "runs:leaderboard",
    "Papers": "papers:index",
    "Jobs": "jobs:list",
}


@register.simple_tag
def navigation(request: HttpRequest) -> dict[str, Any]:
    """The sections and the wikis. A wiki that the address names is carried along from page to page."""
    paths = {label: reverse(name) for label, name in SECTIONS.items()}
    wikis = library.manifests()
    named = next((wiki for wiki in wikis if wiki.name == request.GET.get("wiki")), None)
    above = [path for path in paths.values() if request.path.startswith(path) and path != "/"]
    comparing = request.path in (paths["Compare"], reverse("explore:compare"))
    return {
        "sections": paths,
        "section": paths["Compare"] if comparing else max(above, key=len, default=None),
        "query": f"?wiki={named.name}" if named else "",
        # The page of one run or dataset is the same whichever wiki is chosen, so a choice leads home.
        "switch_to": request.path if comparing or request.path in paths.values() else paths["Compare"],
        "wikis": wikis,
        "wiki": named or next(iter(wikis), None),
    }
