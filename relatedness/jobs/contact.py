"""Whom the dump site may write to about our downloads. Wikimedia refuses clients that name nobody."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import EmailValidator, URLValidator

from relatedness.core.config import home
from relatedness.core.errors import Refusal

FILE = "contact"


def from_environment() -> str:
    return os.environ.get("WIKIREL_CONTACT", "").strip()


def known() -> str:
    path = home() / FILE
    return from_environment() or (path.read_text().strip() if path.exists() else "")


def required() -> str:
    """A mirror may not need one, and will say so if it does."""
    if not known() and f".{urlsplit(settings.DUMP_MIRROR).hostname}".endswith(".wikimedia.org"):
        raise Refusal(
            "Wikimedia wants to know whom to contact: set WIKIREL_CONTACT to your e-mail or web address."
        )
    return known()


def checked(contact: str) -> str:
    contact = contact.strip()
    for validate in (EmailValidator(), URLValidator(["http", "https"])):
        with suppress(ValidationError):
            validate(contact)
            return contact
    raise Refusal("Give an e-mail address, or a web address that starts with https://.")


def remember(contact: str) -> None:
    (home() / FILE).touch(mode=0o600)
    (home() / FILE).write_text(f"{checked(contact)}\n")
