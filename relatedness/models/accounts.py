"""Users, and the secrets that stand for them. Only a secret's hash is stored."""

import hashlib
import secrets
from datetime import timedelta
from itertools import chain, count

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from relatedness.core.errors import NotFound

LINK_LIFETIME = timedelta(hours=1)


def active_user(name: str) -> User:
    if name.isprintable() and (user := User.objects.filter(username=name, is_active=True).first()):
        return user
    raise NotFound(f"There is no active account named {name}.")


def active_admins() -> models.QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True)


def first_admin() -> User:
    """The oldest admin. Whoever has the shell runs the site, so one that has no admin left gets one back."""
    if admin := active_admins().order_by("pk").first():
        return admin
    last_seen = models.F("last_login").desc(nulls_last=True)
    if not (admin := User.objects.filter(is_superuser=True).order_by(last_seen).first()):
        names = chain(["admin"], (f"admin{number}" for number in count(2)))
        free = next(name for name in names if not User.objects.filter(username=name, is_superuser=False))
        admin, _ = User.objects.get_or_create(
            username=free, defaults={"is_superuser": True, "password": make_password(None)}
        )
    admin.is_active = admin.is_staff = True
    admin.save()
    return admin


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Secret(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, user: User, **fields: str) -> str:
        """Make a secret. This is the only time that it can be read."""
        secret = secrets.token_urlsafe(32)
        cls(user=user, digest=digest_of(secret), **fields).save()
        return secret


class ApiToken(Secret):
    name = models.CharField(max_length=100)

    class Meta:
        verbose_name = "API token"
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def user_of(cls, secret: str) -> User | None:
        token = cls.objects.filter(digest=digest_of(secret), user__is_active=True).select_related().first()
        return token.user if token else None


class SignInLink(Secret):
    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"

    @classmethod
    def redeem(cls, secret: str) -> User | None:
        """The user of a fresh link. Of two requests at once, only the one that deletes it gets in."""
        cls.objects.filter(created__lt=timezone.now() - LINK_LIFETIME).delete()
        link = cls.objects.filter(digest=digest_of(secret), user__is_active=True).first()
        return link.user if link and link.delete()[0] else None


class Submission(models.Model):
    """A form that has just been sent, and where that led: see `views.once`."""

    digest = models.CharField(max_length=64, unique=True)
    location = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.location
