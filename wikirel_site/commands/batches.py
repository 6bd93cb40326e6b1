"""Scores for many terms at once."""

import json
import sys
from collections.abc import Iterable
from io import BufferedIOBase
from itertools import compress
from typing import Any, cast

import click
import numpy as np

import relatedness
from relatedness import schemas
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.escaping import csv_chunks
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.parsing.term_lists import read_terms
from relatedness.core.evaluation.scoring import offered
from relatedness.core.evaluation.streams import Batch, pair_batches
from relatedness.core.wiki import Wiki
from wikirel_site.commands.common import (
    json_option,
    measures_option,
    print_json,
    print_table,
    printable,
    wiki_option,
)
from wikirel_site.commands.reading import column_options, options_of, read_text


@click.command()
@click.argument("file", default="-")
@wiki_option
@measures_option
@column_options
@json_option
def score(file: str, wiki: str | None, measures: tuple[str, ...], as_json: bool, **reading: Any) -> None:
    """Score the pairs in FILE or on standard input, one pair a line, as they arrive.

    The input is text of any length. The output is tab-separated, with a line for each row. The score is empty
    for an unknown pair, and for a row that cannot be read, which is named on standard error.

    \b
    Example:
      printf 'Apple,Banana\\nApple,Algebra\\n' | wikirel score --measure fwlvsm
    """
    opened = relatedness.open(wiki)
    names = opened.or_default(measures)
    options = options_of(**reading)
    for_texts = options.kind == Kind.TEXTS
    for name in names:  # Refuses a wrong measure before any input is waited for.
        (opened.score_texts if for_texts else opened.score)([], name)
    with click.open_file(file, "rb") as stream:
        batches = pair_batches(cast(BufferedIOBase, stream), options)
        scored = (_scored(opened, batch, names) for batch in batches)
        if as_json:
            _stream_json(scored)
        else:
            _stream_table(scored, names)


def _scored(wiki: Wiki, batch: Batch, names: list[str]) -> list[dict[str, Any]]:
    pairs, rejected = batch
    usable = np.array([at not in rejected for at in range(len(pairs))], bool)
    queries, scores = list(compress(pairs.queries(), usable)), np.full((len(names), len(pairs)), np.nan)
    for values, name in zip(scores, names, strict=True):
        as_texts = pairs.kind == Kind.TEXTS and name in offered(texts=True)
        values[usable] = (wiki.score_texts if as_texts else wiki.score)(queries, name)
    listed = np.where(np.isnan(scores), np.array(None), scores).T.tolist()
    rows: list[dict[str, Any]] = [
        {"a": a, "b": b, "scores": dict(zip(names, found, strict=True))}
        for a, b, found in zip(pairs.a, pairs.b, listed, strict=True)
    ]
    for at, line in rejected.items():
        rows[at] |= {"a": line.text, "b": "", "line": line.line, "rejected": line.reason}
        click.echo(printable(f"Line {line.line} has no score: {line.reason}."), err=True)
    return rows


def _stream_json(batches: Iterable[list[dict[str, Any]]]) -> None:
    """One array, with a pair on each line."""
    started = False
    for pairs in batches:
        click.echo((",\n" if started else "[\n") + ",\n".join(map(json.dumps, pairs)), nl=False)
        started = True
    click.echo("\n]" if started else "[]")


def _stream_table(batches: Iterable[list[dict[str, Any]]], names: list[str]) -> None:
    for number, pairs in enumerate(batches):
        rows = [] if number else [["a", "b", *names]]
        for pair in pairs:
            scores = ("" if value is None else f"{value:.6f}" for value in pair["scores"].values())
            rows.append([printable(pair["a"]), printable(pair["b"]), *scores])
        click.echo("\n".join(map("\t".join, rows)))


@click.command()
@click.argument("terms", nargs=-1)
@click.option("--file", metavar="FILE", help="Read a list of terms from a file; - is standard input.")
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
    opened = relatedness.open(wiki)
    listed = read_terms(terms[0], opened.senses) if len(terms) == 1 and not file else list(terms)
    listed += read_terms(read_text(file), opened.senses) if file else []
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
