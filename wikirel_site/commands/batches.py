"""Scores for many terms at once."""

import json
from collections.abc import Iterable
from itertools import compress
from typing import Any, NamedTuple

import click
import numpy as np

import relatedness
from relatedness.core.evaluation.files.streams import pair_batches
from relatedness.core.evaluation.judgements import Judgements, Kind, Rejected
from relatedness.core.evaluation.systems.measures import offered
from relatedness.core.wiki import Wiki
from wikirel_site.commands.common import json_option, measures_option, printable, wiki_option
from wikirel_site.commands.reading import column_options, options_of


class Rows(NamedTuple):
    """A batch, by its columns. A rejected row has its text in `a`, and each measure has None for it."""

    a: list[str]
    b: list[str]
    scores: list[list[float | None]]
    rejected: dict[int, Rejected]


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
        scored = (_scored(opened, names, *batch) for batch in pair_batches(stream, options))
        (_stream_json if as_json else _stream_table)(scored, names)


def _scored(wiki: Wiki, names: list[str], pairs: Judgements, rejected: dict[int, Rejected]) -> Rows:
    usable = np.array([at not in rejected for at in range(len(pairs))], bool)
    queries, scores = list(compress(pairs.queries(), usable)), np.full((len(names), len(pairs)), np.nan)
    for values, name in zip(scores, names, strict=True):
        as_texts = pairs.kind == Kind.TEXTS and name in offered(texts=True)
        values[usable] = (wiki.score_texts if as_texts else wiki.score)(queries, name)
    for at, line in rejected.items():
        pairs.a[at], pairs.b[at] = printable(line.text), ""  # The reader has made the other rows printable.
        click.echo(printable(f"Line {line.line} has no score: {line.reason}."), err=True)
    return Rows(pairs.a, pairs.b, np.where(np.isnan(scores), np.array(None), scores).tolist(), rejected)


def _stream_json(batches: Iterable[Rows], names: list[str]) -> None:
    """One array, with a pair on each line."""
    started = False
    for rows in batches:
        pairs = [
            {"a": a, "b": b, "scores": dict(zip(names, scores, strict=True))}
            for a, b, *scores in zip(rows.a, rows.b, *rows.scores, strict=True)
        ]
        for at, line in rows.rejected.items():
            pairs[at] |= {"line": line.line, "rejected": line.reason}
        click.echo((",\n" if started else "[\n") + ",\n".join(map(json.dumps, pairs)), nl=False)
        started = True
    click.echo("\n]" if started else "[]")


def _stream_table(batches: Iterable[Rows], names: list[str]) -> None:
    for number, rows in enumerate(batches):
        scores = (["" if value is None else f"{value:.6f}" for value in values] for values in rows.scores)
        heading = [] if number else [("a", "b", *names)]
        click.echo("\n".join(map("\t".join, [*heading, *zip(rows.a, rows.b, *scores, strict=True)])))
