"""`wikirel leaderboard`, and the options for a table and a figure that it shares with `benchmark`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

import relatedness
from relatedness.core.errors import NotFound
from relatedness.core.evaluation.reports.leaderboard import Leaderboard, check_suffix
from relatedness.core.evaluation.runs import STATISTICS, VIEWS, Record, Statistic
from relatedness.core.storage import library
from wikirel_site.commands.common import json_option, print_json, printable, wiki_option
from wikirel_site.commands.outputs import OUTPUT, overwrite_option, writing
from wikirel_site.commands.reading import Decorator, together
from wikirel_site.services import database

OPTIONS: list[Decorator] = [
    click.option(
        "--table", "tables", type=OUTPUT, multiple=True, help="Write systems by datasets: .tex, .md or .csv."
    ),
    click.option("--figure", "figures", type=OUTPUT, multiple=True, help="Draw them: .pdf, .svg or .png."),
    click.option("--row", "rows", metavar="SYSTEM", multiple=True, help="A system to show. Can be repeated."),
    click.option(
        "--column", "columns", metavar="DATASET", multiple=True, help="A dataset to show. Can be repeated."
    ),
    click.option(
        "--statistic",
        type=click.Choice(list(STATISTICS)),
        default="spearman",
        help="The correlation to show.",
    ),
    click.option("--view", type=click.Choice(list(VIEWS)), help="The pairs that it is over.  [default: all]"),
    click.option("--intervals", is_flag=True, help="Show 95% intervals."),
    click.option("--published", is_flag=True, help="Show the figures that the literature reports."),
]


@dataclass
class TableOptions:
    tables: tuple[Path, ...]
    figures: tuple[Path, ...]
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    statistic: Statistic
    view: str | None
    intervals: bool
    published: bool

    @property
    def paths(self) -> list[Path]:
        return [*self.tables, *self.figures]

    def write(self, records: Iterable[Record], view: str = "all") -> Leaderboard:
        shown = self.rows, self.columns, self.intervals, self.published
        table = relatedness.leaderboard(records, self.view or view, self.statistic, *shown)
        for path in self.paths:
            table.save(path)
        return table


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command all of them as `table`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        table = TableOptions(**{field.name: given.pop(field.name) for field in fields(TableOptions)})
        for path in table.paths:
            check_suffix(path)
        command(table=table, **given)

    return together(OPTIONS)(gathered)


def print_leaderboard(table: Leaderboard) -> None:
    for line in table.markdown().splitlines():
        click.echo(printable(line))


@click.command()
@wiki_option
@click.option(
    "--user", metavar="NAME", help="Use the runs that this account sees.  [default: the first admin]"
)
@table_options
@overwrite_option
@json_option
def leaderboard(
    wiki: str | None, user: str | None, table: TableOptions, overwrite: bool, as_json: bool
) -> None:
    """Print one table of systems by datasets, from the runs that have been kept.

    \b
    Example:
      wikirel leaderboard --intervals --table results.tex --figure results.pdf
    """
    with writing(table.paths, [], overwrite), database():
        from relatedness.models.accounts import active_user, first_admin
        from relatedness.models.runs import Run

        wiki = wiki or library.manifest_of(None).name
        runs = Run.objects.visible_to(active_user(user) if user else first_admin()).on_latest_build(wiki)
        if not (records := runs.records(runs.datasets())):
            raise NotFound(f"No run on {wiki} has finished; `wikirel benchmark` makes one.")
        written = table.write(records)
    if as_json:
        print_json(list(written.entries()))
    else:
        print_leaderboard(written)
