"""How commands read their files, and the options that go with that."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from relatedness.core.evaluation.files.decoding import encoding_of, printable, read_bytes
from relatedness.core.evaluation.files.options import MEAN, SEPARATORS, Options
from relatedness.core.evaluation.judgements import Kind

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

_COLUMNS: list[Decorator] = [
    click.option("--texts", "kind", flag_value=Kind.TEXTS.value, help="The two columns hold texts."),
    click.option("--titles", "kind", flag_value=Kind.TITLES.value, help="Use article titles, as they are."),
    click.option("--words", "kind", flag_value=Kind.WORDS.value, help="Use words, and choose their senses."),
    click.option("--a-column", metavar="COLUMN", help="The first terms: a heading, or a number from 1."),
    click.option("--b-column", metavar="COLUMN", help="The second terms."),
    click.option("--header", type=bool, metavar="yes|no", help="Whether the first row names the columns."),
    click.option("--suffixes", type=bool, metavar="yes|no", help="Whether terms end as in berry-n."),
    click.option("--separator", metavar="NAME", help=f"{', '.join(SEPARATORS)}, or any one character."),
    click.option("--encoding", metavar="NAME", help="Such as utf-8 or cp1250."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
]
_JUDGEMENTS: list[Decorator] = [
    click.option(
        "--gold",
        "--matrix",
        type=click.Path(path_type=Path),
        multiple=True,
        help="Scores kept apart: a list, or a matrix.",
    ),
    click.option("--score-column", metavar="COLUMN", help=f"The scores, or '{MEAN}' for the raters' mean."),
    click.option("--a-wiki", metavar="WIKI", help="Look the first terms up in this wiki, or language."),
    click.option("--b-wiki", metavar="WIKI", help="The same for the second terms."),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark."),
    click.option("--skip-rejected", is_flag=True, help="Go on even if many rows cannot be read."),
]


def together(options: list[Decorator]) -> Decorator:
    """One decorator that adds all these options, in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


column_options = together(_COLUMNS)
reading_options = together(_COLUMNS + _JUDGEMENTS)


def options_of(kind: str | None, **options: Any) -> Options:
    """Takes the values of `column_options`, or those of `reading_options` without `gold`."""
    return Options(kind=Kind(kind) if kind else None, **options)


def read_text(path: str) -> str:
    """The text of a file in any encoding, or of standard input for "-"."""
    with click.open_file(path, "rb") as file:
        data = read_bytes(file)
    return printable(data.decode(encoding_of(data), "replace"))
