import click

from relatedness.core.config import home
from wikirel_site.commands.common import json_option, print_either

DEFAULT_PORT = 8000


@click.command()
@click.option("--user", metavar="NAME", help="The account to sign in as.  [default: the first admin]")
@json_option
def login(user: str | None, as_json: bool) -> None:
    """Print a link that signs you in. It works once, within an hour.

    \b
    Example:
      wikirel login --user admin
    """
    from wikirel_site.services import database

    with database():
        link = sign_in_link(user)
    print_either(as_json, {"link": link}, link)


def remember_address(address: str) -> None:
    """So that `login` knows the port that `serve` was given."""
    (home() / "address").write_text(address)


def sign_in_link(username: str | None = None) -> str:
    from django.conf import settings

    from relatedness.models.accounts import SignInLink, active_user, first_admin

    secret = SignInLink.issue(active_user(username) if username else first_admin())
    remembered = home() / "address"
    address = remembered.read_text() if remembered.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    return f"{settings.SITE_URL or address}/accounts/link/{secret}/"
