"""Measures by datasets, from several runs on one build of a wiki."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from relatedness.core.evaluation.catalogue import FIGURES, Figure, published
from relatedness.core.evaluation.results import Result, Results, Statistic


class Heading(NamedTuple):
    id: int
    name: str
    key: str
    pairs: int
    texts: bool


class Entry(NamedTuple):
    run: int
    dataset: Heading
    results: Results


class Cell(NamedTuple):
    """`run` is None where the measure has not been run on the dataset."""

    run: int | None
    value: float | None
    coverage: float | None
    undefined: str | None
    published: Figure | None
    best: bool = False


class Row(NamedTuple):
    name: str
    outside: bool
    cells: list[Cell]


class Leaderboard(NamedTuple):
    """`elsewhere` holds the published figures that no row has, by system, in the order of the datasets."""

    datasets: list[Heading]
    rows: list[Row]
    elsewhere: dict[str, list[Figure | None]]
    view: str
    statistic: Statistic

    @property
    def sources(self) -> list[str]:
        figures = [cell.published for row in self.rows for cell in row.cells]
        figures += [figure for row in self.elsewhere.values() for figure in row]
        return sorted({figure.source for figure in figures if figure})


def leaderboard(
    entries: Iterable[Entry], view: str = "all", statistic: Statistic = "spearman", width: int | None = None
) -> Leaderboard:
    """The first entry that has a measure on a dataset counts. Well-known datasets come first."""
    found: dict[Heading, dict[str, tuple[int, Result]]] = {}
    for entry in entries:
        for name, result in entry.results.items():
            if not result["unavailable"]:
                found.setdefault(entry.dataset, {}).setdefault(name, (entry.run, result))
    datasets = sorted(found, key=lambda dataset: not dataset.key)[:width]
    datasets.sort(key=lambda dataset: (dataset.texts, dataset.key != "ws353", dataset.name.casefold()))
    outside = {
        name: result["outside"] for dataset in datasets for name, (_, result) in found[dataset].items()
    }

    def cell(name: str, dataset: Heading) -> Cell:
        figure = published(name, dataset.key)
        figure = figure if figure and figure.statistic == statistic else None
        if name not in found[dataset]:
            return Cell(None, None, None, None, figure)
        run, result = found[dataset][name]
        estimate = result["views"][view]
        return Cell(run, estimate[statistic], result["coverage"], estimate["undefined"], figure)

    columns = [_with_best([cell(name, dataset) for name in outside]) for dataset in datasets]
    rows = [Row(name, outside[name], [column[i] for column in columns]) for i, name in enumerate(outside)]
    rows.sort(key=lambda row: _place(row, columns))
    return Leaderboard(datasets, rows, _elsewhere(datasets, set(outside), statistic), view, statistic)


def _with_best(column: list[Cell]) -> list[Cell]:
    best = max((cell.value for cell in column if cell.value is not None), default=None)
    return [cell._replace(best=cell.value is not None and cell.value == best) for cell in column]


def _place(row: Row, columns: list[list[Cell]]) -> tuple[float, str]:
    """The mean distance behind each dataset's best, which is fair to a measure that has missed some."""
    behind = [
        next(other.value or 0 for other in column if other.best) - cell.value
        for cell, column in zip(row.cells, columns, strict=True)
        if cell.value is not None
    ]
    return fmean(behind or [float("inf")]), row.name


def _elsewhere(
    datasets: list[Heading], shown: set[str], statistic: Statistic
) -> dict[str, list[Figure | None]]:
    keys = [dataset.key for dataset in datasets]
    rows: dict[str, dict[str, Figure]] = {}
    for figure in sorted(FIGURES, key=lambda figure: -figure.value):
        if figure.measure not in shown and figure.statistic == statistic and figure.dataset in keys:
            rows.setdefault(figure.system, {})[figure.dataset] = figure
    return {system: [figures.get(key) for key in keys] for system, figures in rows.items()}
