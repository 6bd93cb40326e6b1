"""Questions about texts. They need only the data folder, and start no server."""

from dataclasses import asdict

import click

import relatedness
from relatedness import schemas
from wikirel_site.commands.common import (
    json_option,
    measures_option,
    print_json,
    print_signals,
    print_table,
    wiki_option,
)
from wikirel_site.commands.reading import read_text


@click.command("compare-texts")
@click.argument("a", metavar="FILE")
@click.argument("b", metavar="FILE")
@wiki_option
@measures_option
@json_option
def compare_texts(a: str, b: str, wiki: str | None, measures: tuple[str, ...], as_json: bool) -> None:
    """Score how related the texts in two files are, from 0 to 1.

    \b
    Example:
      wikirel compare-texts first.txt second.txt --measure matching --measure overlap
    """
    found = schemas.texts(relatedness.open(wiki), read_text(a), read_text(b), measures)
    if as_json:
        return print_json(asdict(found))
    print_table(["measure", "score"], found.scores.items())
    print_signals(found.measure, found.signals)
    if None in found.scores.values():
        click.echo("Where there is no score, a text holds nothing that the measure knows in this wiki.")
