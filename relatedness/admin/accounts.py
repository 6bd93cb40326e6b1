"""Accounts. The site always keeps an active admin."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from relatedness.models.accounts import active_admins
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Run

RIGHTS = ("is_active", "is_staff", "is_superuser")
LAST_ADMIN = "This is the only active admin. Make another account a superuser first."


def _leaves_no_admin(users: list[User]) -> bool:
    return (
        active_admins().exists() and not active_admins().exclude(pk__in=[user.pk for user in users]).exists()
    )


class AccountForm(UserChangeForm):
    def clean(self) -> dict[str, Any]:
        for right in RIGHTS:
            if not self.cleaned_data.get(right) and _leaves_no_admin([self.instance]):
                raise ValidationError({right: LAST_ADMIN})
        return super().clean() or {}


admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(auth_admin.UserAdmin):
    form = AccountForm

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list, dict, set, list]:
        """Only counts, since Django would list the names of private datasets and runs."""
        users = list(objs)
        counts = {
            "accounts": len(users),
            "datasets (other people’s runs of them keep their figures)": Dataset.objects.filter(
                owner__in=users
            ).count(),
            "runs": Run.objects.filter(owner__in=users).count(),
        }
        return list(map(str, users)), counts, set(), [LAST_ADMIN] if _leaves_no_admin(users) else []
