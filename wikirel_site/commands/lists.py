"""Questions about a whole list of terms or texts. They need only the data folder, and start no server."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import click

import relatedness
from relatedness import schemas
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.evaluation.files.term_lists import read_terms
from relatedness.core.measures.measure import Kind
from relatedness.core.wiki import Wiki
from wikirel_site.commands.common import json_option, print_json, print_table, printable, wiki_option
from wikirel_site.commands.reading import read_text, together

measure_option = click.option("--measure", "measures", metavar="M", multiple=True, help="The measure to use.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
_ITEMS = [
    click.argument("items", nargs=-1),
    click.option("--file", metavar="FILE", help="Read items from a file, one a line; - is standard input."),
    click.option("--texts", "kind", flag_value="texts", help="Read each as a text.  [default: by length]"),
    click.option("--terms", "kind", flag_value="terms", help="Read each item as a word or a name."),
]
list_options = together([*_ITEMS, wiki_option, json_option])


def _listed(wiki: Wiki, items: Sequence[str], file: str | None, kind: Kind | None) -> list[str]:
    """A text has its line to itself. Terms may also have commas between them, or be numbered."""

    def split(text: str) -> list[str]:
        lines = list(filter(None, map(str.strip, text.split("\n"))))
        is_list = len(lines) == 1 and text.count(",") * 4 >= len(text.split()) > 3
        if (kind or ("terms" if is_list else wiki.kind_of(lines))) == "texts":
            return lines
        return read_terms(text, wiki.senses, len(text))

    listed = split(items[0]) if len(items) == 1 and not file else list(items)
    if not (listed := listed + (split(read_text(file)) if file else [])):
        raise Refusal("Give some terms or texts, or a file of them with --file.")
    return listed


def _only(measures: Sequence[str]) -> str | None:
    if len(set(measures)) > 1:
        raise Refusal("This holds one measure: give --measure once.")
    return next(iter(measures), None)


def _print(answer: Any, headers: list[str], rows: list[list[Any]], as_json: bool, as_csv: bool) -> None:
    if as_json:
        print_json(asdict(answer))
    elif as_csv:
        sys.stdout.writelines(csv_chunks([headers, *rows]))
    else:
        print_table(headers, rows)


@click.command()
@list_options
@click.option("--columns", metavar="FILE", help="Other items for the columns, one a line.")
@measure_option
@csv_option
def matrix(
    items: tuple[str, ...],
    file: str | None,
    kind: Kind | None,
    wiki: str | None,
    columns: str | None,
    measures: tuple[str, ...],
    **formats: bool,
) -> None:
    """Score every term or text with every other. A directed measure goes from row to column.

    \b
    Example:
      wikirel matrix Apple Banana Algebra Geometry
    """
    opened = relatedness.open(wiki)
    others = _listed(opened, [], columns, kind) if columns else None
    found = schemas.matrix(opened, _listed(opened, items, file, kind), _only(measures), others, kind)
    rows = [[item, *row] for item, row in zip(found.terms, found.scores, strict=True)]
    _print(found, [found.measure, *found.columns], rows, **formats)


@click.command()
@click.argument("query")
@list_options
@click.option("--top", type=int, metavar="K", help="How many to give.  [default: all]")
@measure_option
@csv_option
def rank(
    query: str,
    items: tuple[str, ...],
    file: str | None,
    kind: Kind | None,
    wiki: str | None,
    top: int | None,
    measures: tuple[str, ...],
    **formats: bool,
) -> None:
    """Order terms or texts by their relatedness to a query.

    \b
    Example:
      wikirel rank Fruit Algebra Banana Athens Apple --top 2
    """
    opened = relatedness.open(wiki)
    found = schemas.rank(opened, query, _listed(opened, items, file, kind), top, _only(measures), kind)
    rows = [[each.score, each.text] for each in found.ranked]
    _print(found, [found.measure, found.kind.removesuffix("s")], rows, **formats)


@click.command()
@list_options
def embed(
    items: tuple[str, ...], file: str | None, kind: Kind | None, wiki: str | None, as_json: bool
) -> None:
    """Give each term or text a unit vector. Their dot products follow the default measure.

    Each line has an item, a tab, and its numbers with spaces between them. An unknown item has no numbers.

    \b
    Example:
      wikirel embed Apple Banana --json
    """
    opened = relatedness.open(wiki)
    listed = _listed(opened, items, file, kind)
    found = schemas.embed(opened, listed, kind)
    if as_json:
        return print_json(vars(found))
    for item, vector in zip(listed, found.vectors, strict=True):
        click.echo(f"{printable(item)}\t{' '.join(map(str, vector or []))}")


@click.command("closest-pairs")
@list_options
@click.option(
    "--top", type=int, metavar="K", help="How many to give.  [default: 10, or all from --min-score]"
)
@click.option("--min-score", type=click.FloatRange(0, 1), default=0, help="The lowest score to give.")
@measure_option
@csv_option
def closest_pairs(
    items: tuple[str, ...],
    file: str | None,
    kind: Kind | None,
    wiki: str | None,
    top: int | None,
    min_score: float,
    measures: tuple[str, ...],
    **formats: bool,
) -> None:
    """Find the most related pairs within a list, such as its near-duplicates.

    \b
    Example:
      wikirel closest-pairs Apple Banana Algebra Geometry --top 2
    """
    opened = relatedness.open(wiki)
    listed = _listed(opened, items, file, kind)
    found = schemas.closest_pairs(opened, listed, top, min_score, _only(measures), kind)
    _print(
        found, [found.measure, "a", "b"], [[each.score, each.a, each.b] for each in found.pairs], **formats
    )


@click.command()
@list_options
@click.option("--groups", type=int, metavar="K", help="How many groups.  [default: as many as fit best]")
@csv_option
def cluster(
    items: tuple[str, ...],
    file: str | None,
    kind: Kind | None,
    wiki: str | None,
    groups: int | None,
    **formats: bool,
) -> None:
    """Sort terms or texts into labelled groups.

    \b
    Example:
      wikirel cluster Apple Algebra Banana Geometry
    """
    opened = relatedness.open(wiki)
    found = schemas.cluster(opened, _listed(opened, items, file, kind), groups, kind)
    rows = [[group.label, member] for group in found.clusters for member in group.members]
    _print(found, ["group", found.kind.removesuffix("s")], rows, **formats)
