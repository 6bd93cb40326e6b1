"""Works out one table of systems by datasets from several runs. `leaderboard` writes it out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, Literal, NamedTuple

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.catalogue import FIGURES, Figure
from relatedness.core.evaluation.results import STATISTICS, VIEWS, Statistic, against_others

Record = dict[str, Any]
# How a cell stands to the best of its column, by a paired test.
Standing = Literal["best", "tied", "worse", "untested", ""]


class System(NamedTuple):
    """A measure is the same for everyone. Two people's own systems differ, whatever they are named."""

    name: str
    outside: bool
    owner: str | None

    @classmethod
    def of(cls, record: Record, name: str) -> "System":
        outside = record["results"][name]["outside"]
        return cls(name, outside, record.get("owner") if outside else None)


@dataclass(frozen=True)
class Heading:
    """A dataset on a wiki, with its runs. No two have the same `name`."""

    name: str
    key: str
    pairs: int
    records: list[Record]
    by_lists: bool  # Its figure is a mean over ranked lists.
    note: str


@dataclass(frozen=True)
class Cell:
    """`coverage` is None where the system has not been run on the dataset."""

    value: float | None = None
    interval: list[float] | None = None
    coverage: float | None = None
    undefined: str | None = None
    run: int | None = None
    standing: Standing = ""
    published: Figure | None = None


class Row(NamedTuple):
    """No two have the same `label`: it names the owner where the name alone would not do."""

    label: str
    system: System
    cells: list[Cell]


@dataclass(frozen=True)
class Board:
    """`elsewhere` holds the published figures of systems that have no row."""

    datasets: list[Heading]
    rows: list[Row]
    elsewhere: list[Row]
    view: str
    statistic: Statistic
    intervals: bool

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows + self.elsewhere for cell in row.cells]

    @property
    def sources(self) -> list[str]:
        return sorted({cell.published.source for cell in self.cells if cell.published})


def tabulate(
    records: Iterable[Record],
    view: str = "all",
    statistic: Statistic = "spearman",
    systems: Sequence[str] = (),
    datasets: Sequence[str] = (),
    intervals: bool = False,
    published: bool = False,
) -> Board:
    """The first record that has a system on a dataset counts."""
    for given, offered in [(view, VIEWS), (statistic, STATISTICS)]:
        if given not in offered:
            raise Refusal(f"A table cannot show {given!r}: choose from {', '.join(offered)}.")
    headings = _headings(records, view, statistic)
    labels = _labels(system for heading in headings for system in _results(heading))
    by_name = {heading.key: heading for heading in reversed(headings) if heading.key}
    headings = _chosen(by_name | {each.name: each for each in headings}, datasets, "dataset") or headings
    measured = dict.fromkeys(system for heading in headings for system in _results(heading))
    shown = _chosen({label: system for system, label in labels.items()}, systems, "system") or list(measured)
    columns = [_column(heading, shown, view, statistic) for heading in headings]
    rows = [Row(labels[system], system, [column[system] for column in columns]) for system in shown]
    if not systems:
        rows.sort(key=lambda row: _place(row, columns))
    elsewhere = _cite(rows, headings, statistic) if published else []
    return Board(headings, rows, elsewhere, view, statistic, intervals)


def _chosen(offered: dict[str, Any], names: Sequence[str], what: str) -> list[Any]:
    if unknown := [name for name in names if name not in offered]:
        raise NotFound(f"The results have no {what} named {unknown[0]}; they have {', '.join(offered)}.")
    return [offered[name] for name in dict.fromkeys(names)]


def _headings(records: Iterable[Record], view: str, statistic: Statistic) -> list[Heading]:
    runs: dict[tuple[object, str], list[Record]] = {}
    for record in records:
        dataset, wiki = record["dataset"], (record.get("wiki") or {}).get("name", "")
        runs.setdefault((dataset.get("id") or dataset["checksum"], wiki), []).append(record)
    several_wikis = len({wiki for _, wiki in runs}) > 1
    headings, names = [], Counter[str]()
    for (_, wiki), own in runs.items():
        dataset = own[0]["dataset"]
        name = f"{dataset['name']} on {wiki}" if several_wikis and wiki else dataset["name"]
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        has_lists = any(result.get("lists") for result in own[0]["results"].values())
        by_lists = has_lists and (view, statistic) == ("all", "spearman")
        note = own[0].get("language") or ""
        headings.append(Heading(name, dataset.get("key", ""), dataset["pairs"], own, by_lists, note))
    return headings


def _results(heading: Heading) -> dict[System, Record]:
    """Each system that the dataset has a result for, with the run that counts."""
    found: dict[System, Record] = {}
    for record in heading.records:
        for name, result in record["results"].items():
            if not result["unavailable"]:
                found.setdefault(System.of(record, name), record)
    return found


def _labels(systems: Iterable[System]) -> dict[System, str]:
    distinct = list(dict.fromkeys(systems))
    names = Counter(system.name for system in distinct)
    return {
        system: system.name + f" ({system.owner or 'the site'})" * (system.outside and names[system.name] > 1)
        for system in distinct
    }


def _column(heading: Heading, systems: list[System], view: str, statistic: Statistic) -> dict[System, Cell]:
    def cell(record: Record, name: str) -> Cell:
        result = record["results"][name]
        estimate = (heading.by_lists and result.get("lists")) or result["views"][view]
        interval, undefined = estimate["intervals"].get(statistic), estimate.get("undefined")
        return Cell(estimate[statistic], interval, result["coverage"], undefined, record.get("id"))

    runs = _results(heading)
    cells = {system: cell(runs[system], system.name) if system in runs else Cell() for system in systems}
    values = {system: each.value for system, each in cells.items() if each.value is not None}
    if not values:
        return cells
    best = max(values, key=values.__getitem__)
    standings: dict[System, Standing] = {each: "best" for each in values if values[each] == values[best]}
    # A paired test needs the same pairs for both, so for scored pairs it takes the common ones.
    tested = "lists" if heading.by_lists else "all" if view == "all" else "common"
    for record in heading.records:
        # Any run can test two systems, if it has the very figures that the table shows for them.
        held = {name: System.of(record, name) for name in record["results"]}
        held = {
            name: each
            for name, each in held.items()
            if each in values and cell(record, name).value == values[each]
        }
        if held.get(best.name) == best:
            for test in against_others(best.name, record["tests"].get(tested, {}).get(statistic, [])):
                if test["b"] in held:
                    is_worse = test["significant"] and test["difference"] > 0
                    standings.setdefault(held[test["b"]], "worse" if is_worse else "tied")
    return cells | {each: replace(cells[each], standing=standings.get(each, "untested")) for each in values}


def _place(row: Row, columns: list[dict[System, Cell]]) -> tuple[float, str]:
    """The mean distance behind each dataset's best, which is fair to a system that has missed some."""
    behind = [
        next(other.value or 0 for other in column.values() if other.standing == "best") - cell.value
        for cell, column in zip(row.cells, columns, strict=True)
        if cell.value is not None
    ]
    return fmean(behind or [float("inf")]), row.label


def _cite(rows: list[Row], headings: list[Heading], statistic: Statistic) -> list[Row]:
    """Put published figures beside our own for the same measure, and give rows for the rest."""
    measured = {row.system.name: row for row in rows if not row.system.outside}
    elsewhere: dict[str, Row] = {}
    for figure in sorted(FIGURES, key=lambda figure: -figure.value):
        for at, heading in enumerate(headings):
            if (figure.dataset, figure.statistic) == (heading.key, statistic):
                empty = Row(figure.system, System(figure.system, True, None), [Cell()] * len(headings))
                row = measured.get(figure.measure or "") or elsewhere.setdefault(figure.system, empty)
                row.cells[at] = replace(row.cells[at], published=figure)
    return list(elsewhere.values())
