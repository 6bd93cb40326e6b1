"""Who may see and change a row that has an owner."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self, TypeVar

from django.db import models
from django.db.models import Q

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser, User

Row = TypeVar("Row", bound=models.Model)


def owned_by(user: User | AnonymousUser, owner: str = "owner") -> Q:
    """Staff look after the rows that have no owner: bundled, downloaded or from the shell."""
    if not user.is_authenticated:
        return Q(pk__in=[])
    own = Q(**{owner: user.pk})
    return own | Q(**{owner: None}) if user.is_staff else own


class OwnedQuerySet(models.QuerySet[Row]):
    def editable_by(self, user: User | AnonymousUser) -> Self:
        return self.filter(owned_by(user))
