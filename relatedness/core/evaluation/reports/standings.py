"""How each system stands on each dataset, from several runs: the cells of a leaderboard."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal, NamedTuple

from relatedness.core.evaluation.catalogue import FIGURES, Figure
from relatedness.core.evaluation.runs import Record, Statistic, against_others

MARKS = {"worse": "†", "untested": "‡"}


class System(NamedTuple):
    """A measure is the same for everyone. Two people's own systems differ, whatever they are named."""

    name: str
    outside: bool
    owner: str | None


@dataclass
class Cell:
    """`standing` is against the best of its column, by a paired test. `run` is an id on the site."""

    value: float | None = None
    interval: list[float] | None = None
    coverage: float | None = None
    undefined: str | None = None
    run: int | None = None
    standing: Literal["best", "tied", "worse", "untested", ""] = ""
    published: Figure | None = None

    @property
    def digits(self) -> str:
        return "" if self.value is None else f"{self.value:z.3f}"

    @property
    def ends(self) -> str:
        return f"[{self.interval[0]:z.3f}, {self.interval[1]:z.3f}]" if self.interval else ""

    def cited(self, text: str) -> str:
        """The cell's text and its published figure, before which a dash would read as a minus sign."""
        if not self.published:
            return text
        return ("" if self.value is None else f"{text} ") + f"({self.published.value:.2f})"


class Row(NamedTuple):
    """No two have the same `label`: it names the owner where the name alone would not do."""

    label: str
    system: System
    cells: list[Cell]


@dataclass
class Column:
    """A dataset on a wiki, under a name that no other column has. `runs` has each system's first."""

    name: str
    dataset: Record
    note: str | None
    by_lists: bool  # Its figure is a mean over ranked lists.
    records: list[Record]
    runs: dict[System, Record] = field(default_factory=dict)


def columns_of(records: Iterable[Record], view: str, statistic: Statistic) -> list[Column]:
    runs: dict[tuple[object, str], list[Record]] = {}
    for record in records:
        dataset, wiki = record["dataset"], (record.get("wiki") or {}).get("name", "")
        if dataset.get("kind") != "mentions":  # The linker's runs hold no correlations.
            runs.setdefault((dataset.get("id") or dataset["checksum"], wiki), []).append(record)
    several_wikis, columns, names = len({wiki for _, wiki in runs}) > 1, [], Counter[str]()
    for (_, wiki), own in runs.items():
        name = own[0]["dataset"]["name"] + (f" on {wiki}" if several_wikis and wiki else "")
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        by_lists = "lists" in own[0]["tests"] and (view, statistic) == ("all", "spearman")
        columns.append(column := Column(name, own[0]["dataset"], own[0].get("language"), by_lists, own))
        for record in own:
            for system in _systems(record):
                column.runs.setdefault(system, record)
    return columns


def labels_of(columns: list[Column]) -> dict[System, str]:
    systems = dict.fromkeys(system for column in columns for system in column.runs)
    names = Counter(system.name for system in systems)
    return {
        system: system.name + f" ({system.owner or 'the site'})" * (system.outside and names[system.name] > 1)
        for system in systems
    }


def cells_of(column: Column, systems: list[System], view: str, statistic: Statistic) -> list[Cell]:
    def cell(record: Record, system: System) -> Cell:
        result = record["results"][system.name]
        estimate = (column.by_lists and result.get("lists")) or result["views"][view]
        interval, undefined = estimate["intervals"].get(statistic), estimate.get("undefined")
        return Cell(estimate[statistic], interval, result["coverage"], undefined, record.get("id"))

    cells = {each: cell(column.runs[each], each) if each in column.runs else Cell() for each in systems}
    values = {system: each.value for system, each in cells.items() if each.value is not None}
    best = max(values, key=values.__getitem__, default=None)
    for system, value in values.items():
        cells[system].standing = "best" if value == values[best or system] else "untested"
    # A paired test needs the same pairs for both, so for scored pairs it takes the common ones.
    tested = "lists" if column.by_lists else "all" if view == "all" else "common"
    for record in column.records:
        # Any run can test two systems, if it has the very figures that the table shows for them.
        held = {s.name: s for s in _systems(record) if s in values and cell(record, s).value == values[s]}
        if best and best in held.values():
            for test in against_others(best.name, record["tests"].get(tested, {}).get(statistic, [])):
                if test["b"] in held and (other := cells[held[test["b"]]]).standing == "untested":
                    other.standing = "worse" if test["significant"] and test["difference"] > 0 else "tied"
    return list(cells.values())


def closest_to_best_first(rows: list[Row]) -> list[Row]:
    """By the mean distance behind each dataset's best, which is fair to a system that has missed some."""
    best = {at: cell.value for row in rows for at, cell in enumerate(row.cells) if cell.standing == "best"}

    def place(row: Row) -> tuple[float, str]:
        behind = [(best[at] or 0) - cell.value for at, cell in enumerate(row.cells) if cell.value is not None]
        return fmean(behind or [float("inf")]), row.label

    return sorted(rows, key=place)


def cite(rows: list[Row], columns: list[Column], statistic: Statistic) -> list[Row]:
    """Put published figures beside our own for the same measure, and give rows for the rest."""
    measured, others = {row.system.name: row for row in rows if not row.system.outside}, dict[str, Row]()
    for figure in sorted(FIGURES, key=lambda figure: -figure.value):
        for at, column in enumerate(columns):
            if (figure.dataset, figure.statistic) == (column.dataset.get("key"), statistic):
                empty = Row(figure.system, System(figure.system, True, None), [Cell() for _ in columns])
                row = measured.get(figure.measure or "") or others.setdefault(figure.system, empty)
                row.cells[at].published = figure
    return list(others.values())


def _systems(record: Record) -> list[System]:
    return [
        System(name, result["outside"], record.get("owner") if result["outside"] else None)
        for name, result in record["results"].items()
        if not result["unavailable"]
    ]
