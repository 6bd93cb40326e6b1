"""The `wikirel` command. A subcommand's module is imported only when it is used, so each starts quickly."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from relatedness.core.errors import Refusal
from wikirel_site.commands.common import printable

MODULES = {
    "serve": "serve",
    "login": "login",
    "ingest": "ingest",
    "wikis": "wikis",
    "export": "wikis",
    "compare": "terms",
    "path": "terms",
    "related": "terms",
    "senses": "terms",
    "score": "batches",
    "matrix": "lists",
    "rank": "lists",
    "embed": "lists",
    "closest-pairs": "lists",
    "cluster": "lists",
    "compare-texts": "texts",
    "link": "linking",
    "topics": "linking",
    "benchmark": "benchmark",
    "leaderboard": "leaderboard",
    "backup": "backup",
    "restore": "backup",
    "web": "deploy",
    "worker": "deploy",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = import_module(f"wikirel_site.commands.{MODULES[cmd_name]}")
        return getattr(module, cmd_name.replace("-", "_"))

    def invoke(self, ctx: click.Context) -> Any:
        # Imports make many objects that live to the end. Searching them for garbage only slows a command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            sentence = str(refusal)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has seen enough.
        except OSError as error:
            sentence = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        click.echo(printable(sentence), err=True)
        ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="wikirel")
def main() -> None:
    """How related two words, entities or texts are, and why, from a Wikipedia dump.

    \b
    Example:
      wikirel serve
      wikirel compare Apple Banana
    """
