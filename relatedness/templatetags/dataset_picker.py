"""Tick boxes for datasets. Of thousands, a form shows the likeliest few, and a search finds the others."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Case, Q, When
from django.forms import BoundField

from relatedness.models.datasets import Dataset
from relatedness.models.owned import owned_by

OFFERED = 30

register = template.Library()


@register.inclusion_tag("datasets/_picker.html", takes_context=True)
def dataset_picker(context: template.RequestContext, field: BoundField) -> dict[str, Any]:
    return {"field": field} | choices(context.request.user, field.value() or [])


def choices(user: User | AnonymousUser, ticked: Iterable[object], search: str = "") -> dict[str, Any]:
    """The ticked ones always stay. Then come the site's well-known sets, and the user's newest."""
    visible = Dataset.objects.visible_to(user)
    ids = [int(text) for text in map(str, ticked) if text.isdecimal() and len(text) < 19]
    others = visible.exclude(pk__in=ids).filter(name__icontains=search)
    likeliest = Case(When(Q(owner=None) & ~Q(key=""), 0), When(owned_by(user), 1), default=2)
    offered = [*visible.filter(pk__in=ids), *others.order_by(likeliest, "-pk")[:OFFERED]]
    return {
        "datasets": sorted(offered, key=lambda dataset: dataset.name.casefold()),
        "ticked": ids,
        "left_out": max(others.count() - OFFERED, 0),
        "search": search,
    }
