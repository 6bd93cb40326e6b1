"""The options and the output that commands share."""

import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

wiki_option = click.option("--wiki", metavar="NAME", help="The wiki to use.  [default: the largest]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")
encoder_option = click.option(
    "--encoder",
    metavar="NAME_OR_FOLDER",
    help="The ONNX sentence encoder for `hybrid`, on Hugging Face or in a folder. English has a default.",
)
measures_option = click.option(
    "--measure", "measures", metavar="M", multiple=True, help="A measure to use. Can be repeated."
)


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def print_either(as_json: bool, value: object, sentence: str) -> None:
    if as_json:
        print_json(value)
    else:
        click.echo(sentence)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Print a readable table. Floats get three decimals, and None and NaN a dash."""
    # rich takes a while to import, and --json does without it.
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(printable(header)), overflow="fold") for header in headers]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    console = Console()
    if not console.is_terminal:
        console.width = 10_000  # In a pipe, a row stays on one line.
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)


def print_signals(measure: str, parts: Mapping[str, float]) -> None:
    """What a measure's score is made of, the weightiest first."""
    named = [
        f"{name} {parts[name]:.3f}" for name in sorted(parts, key=lambda name: -parts[name]) if parts[name]
    ]
    if named:
        click.echo(f"{measure} = {' + '.join(named)}")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "–" if math.isnan(value) else f"{value:.3f}"
    return "–" if value is None else printable(str(value))


def with_interval(estimate: Mapping[str, Any], statistic: str) -> str:
    if (value := estimate[statistic]) is None:
        return "undefined"
    ends = estimate["intervals"].get(statistic)
    return f"{value:.3f}" + (" [{:.3f}, {:.3f}]".format(*ends) if ends else "")
