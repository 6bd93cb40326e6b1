"""Scores for many terms at once."""

import json
import sys
from collections.abc import Iterable
from io import BufferedIOBase
from typing import Any, cast

import click

import relatedness
from relatedness import schemas
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.escaping import csv_chunks
from relatedness.core.evaluation.options import Options
from relatedness.core.evaluation.parsing.streams import pair_batches
from wikirel_site.commands.common import (
    json_option,
    measures_option,
    print_json,
    print_table,
    printable,
    wiki_option,
)
from wikirel_site.commands.reading import column_options, read_text


@click.command()
@click.argument("file", default="-")
@wiki_option
@measures_option
@column_options
@json_option
def score(file: str, wiki: str | None, measures: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Score the pairs in FILE or on standard input, one pair a line, as they arrive.

    The input is text of any length. The output is tab-separated, and an unknown pair has an empty score.

    \b
    Example:
      printf 'Apple,Banana\\nApple,Algebra\\n' | wikirel score --measure fwlvsm
    """
    opened = relatedness.open(wiki)
    names = opened.or_default(measures)
    schemas.batch(opened, [], names)  # Refuses a wrong measure before any input is waited for.
    with click.open_file(file, "rb") as stream:
        batches = pair_batches(cast(BufferedIOBase, stream), Options(**reading))
        scored = (schemas.batch(opened, pairs, names) for pairs in batches)
        if as_json:
            _stream_json(scored)
        else:
            _stream_table(scored, names)


def _stream_json(batches: Iterable[list[schemas.ScoredPair]]) -> None:
    """One array, with a pair on each line."""
    started = False
    for pairs in batches:
        lines = ",\n".join(json.dumps(vars(pair)) for pair in pairs)
        click.echo((",\n" if started else "[\n") + lines, nl=False)
        started = True
    click.echo("\n]" if started else "[]")


def _stream_table(batches: Iterable[list[schemas.ScoredPair]], names: list[str]) -> None:
    for number, pairs in enumerate(batches):
        rows = [] if number else [["a", "b", *names]]
        for pair in pairs:
            scores = ("" if value is None else f"{value:.6f}" for value in pair.scores.values())
            rows.append([printable(pair.a), printable(pair.b), *scores])
        click.echo("\n".join(map("\t".join, rows)))


@click.command()
@click.argument("terms", nargs=-1)
@click.option("--file", metavar="FILE", help="Read terms from a file, one a line; - is standard input.")
@wiki_option
@click.option("--measure", "measures", metavar="M", multiple=True, help="The measure to use.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
def matrix(
    terms: tuple[str, ...],
    file: str | None,
    wiki: str | None,
    measures: tuple[str, ...],
    as_csv: bool,
    as_json: bool,
) -> None:
    """Score every term with every other. A directed measure goes from row to column.

    \b
    Example:
      wikirel matrix Apple Banana Algebra Geometry
    """
    listed = [*terms, *filter(None, map(str.strip, read_text(file).splitlines() if file else []))]
    opened = relatedness.open(wiki)
    measure, *others = opened.or_default(measures)
    if not listed:
        raise Refusal("Give some terms, or a file of them with --file.")
    if others:
        raise Refusal("A matrix holds one measure: give --measure once.")
    found = schemas.matrix(opened, listed, measure)
    if as_json:
        return print_json(vars(found))
    rows = [[term, *row] for term, row in zip(listed, found.scores, strict=True)]
    if as_csv:
        sys.stdout.writelines(csv_chunks([[measure, *listed], *rows]))
    else:
        print_table([measure, *listed], rows)
