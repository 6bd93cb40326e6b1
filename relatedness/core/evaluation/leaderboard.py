"""A table of systems by datasets as LaTeX, Markdown, CSV and a figure."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from textwrap import fill, wrap
from typing import TYPE_CHECKING

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.evaluation import latex
from relatedness.core.evaluation.board import Board, Cell, Record, tabulate
from relatedness.core.evaluation.escaping import csv_chunks
from relatedness.core.evaluation.results import VIEWS, Statistic

if TYPE_CHECKING:
    import matplotlib.figure

TABLES = {".tex": "latex", ".md": "markdown", ".csv": "csv"}
FIGURES = (".pdf", ".svg", ".png")
LABELS = {"spearman": "Spearman’s ρ", "pearson": "Pearson’s r"}
MARKS = {"worse": "†", "untested": "‡"}
COLUMNS_IN_A_NARROW_TABLE, COLUMNS_IN_A_TABLE = 3, 8
COLUMN_INCHES, DOTS_AN_INCH = 3.5, 300
# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers do so in black and white.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
MARKERS = "osD^vPX<>*"


@dataclass(frozen=True, repr=False)
class Leaderboard:
    """What `leaderboard` gives. It prints as Markdown, and shows as a table in a notebook."""

    board: Board

    def latex(self) -> str:
        """A `booktabs` table. More than eight datasets go on in further tables."""
        count = len(self.board.datasets)
        parts = np.array_split(np.arange(count), max(1, math.ceil(count / COLUMNS_IN_A_TABLE)))
        caption, wide = latex.escape(self.caption()), count > COLUMNS_IN_A_NARROW_TABLE
        return "".join(
            latex.table("l" + "c" * len(part), _latex_lines(self.board, part.tolist()), caption, wide)
            for part in parts
        )

    def markdown(self) -> str:
        board = self.board
        rows = [["System", *(_markdown(dataset.name) for dataset in board.datasets)]]
        rows += [
            [_markdown(row.label), *(self.text(cell, "**") for cell in row.cells)]
            for row in board.rows + board.elsewhere
        ]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)
        return "".join(lines) + f"\n{_markdown(self.caption())}\n"

    def csv(self) -> str:
        """A row for each system: its figures, and then how each stands to the best, and the rest."""
        board = self.board
        more = ["standing", *["low", "high"] * board.intervals, *["published"] * bool(board.sources)]
        names = [dataset.name for dataset in board.datasets]
        rows: list[list[object]] = [
            ["system", *names, "owner", *(f"{name} {key}" for name in names for key in more)]
        ]
        for row in board.rows + board.elsewhere:
            rest = (_fields(cell)[key] for cell in row.cells for key in more)
            rows.append([row.label, *(cell.value for cell in row.cells), row.system.owner, *rest])
        return "".join(csv_chunks(rows))

    def entries(self) -> Iterator[Record]:
        """A dict for each cell that holds something, as `pandas.DataFrame` takes them."""
        board = self.board
        for row in board.rows + board.elsewhere:
            for dataset, cell in zip(board.datasets, row.cells, strict=True):
                if cell != Cell():
                    place = {"measure": row.system.name, "owner": row.system.owner, "dataset": dataset.name}
                    yield place | {"view": board.view, board.statistic: cell.value} | _fields(cell)

    def figure(self) -> "matplotlib.figure.Figure":
        """A dot for each system on each dataset, at the width of a paper's column."""
        from matplotlib.figure import Figure  # Slow to import.

        board, count = self.board, len(self.board.rows)
        height = 0.7 + 0.16 * count / 2 + len(board.datasets) * max(0.3, 0.075 * (count + 2))
        figure = Figure((COLUMN_INCHES, min(height, 100)), layout="constrained", facecolor="white")
        axes, places = figure.subplots(), np.arange(len(board.datasets))
        dots = []
        for at, (row, colour, marker) in enumerate(zip(board.rows, cycle(COLOURS), cycle(MARKERS))):
            y = places + (at - (count - 1) / 2) / (count + 2)
            dots += axes.plot(
                np.array([cell.value for cell in row.cells], float), y, marker, color=colour, markersize=3.5
            )
            if board.intervals:
                low, high = np.array([cell.interval or [np.nan, np.nan] for cell in row.cells], float).T
                axes.hlines(y, low, high, colour, linewidth=0.8)
        for place in places[1::2]:
            axes.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
        axes.set_yticks(places, [_in_figure(dataset.name, 16) for dataset in board.datasets])
        axes.set_ylim(len(places) - 0.5, -0.5)
        axes.set_xlabel(f"{LABELS[board.statistic]}, {VIEWS[board.view].lower()}", fontsize=8)
        axes.tick_params(labelsize=7, left=False)
        axes.grid(axis="x", color="#d9d9d9", linewidth=0.5)
        axes.set_axisbelow(True)
        axes.spines[["top", "right", "left"]].set_visible(False)
        labels = [_in_figure(row.label, 24) for row in board.rows]
        columns = 3 if max(map(len, labels), default=0) <= 15 else 2
        figure.legend(
            dots,
            labels,
            loc="outside upper center",
            ncols=columns,
            fontsize=7,
            frameon=False,
            handletextpad=0.1,
            columnspacing=1,
        )
        return figure

    def save(self, path: str | Path) -> None:
        """Write the table (.tex, .md, .csv) or the figure (.pdf, .svg, .png), by the file's ending."""
        if (suffix := check_suffix(Path(path))) in TABLES:
            Path(path).write_text(getattr(self, TABLES[suffix])(), "utf-8", newline="")
        else:
            import matplotlib

            with matplotlib.rc_context({"pdf.fonttype": 42}):  # Publishers refuse the default, Type 3.
                self.figure().savefig(path, dpi=DOTS_AN_INCH)

    def text(self, cell: Cell, bold: str) -> str:
        """One cell as plain text, with `bold` on both sides of the best."""
        text = "–" if cell.value is None else f"{cell.value:z.3f}"
        text = f"{bold}{text}{bold}" if cell.standing == "best" else text + MARKS.get(cell.standing, "")
        if self.board.intervals and cell.interval:
            text += f" [{cell.interval[0]:z.3f}, {cell.interval[1]:z.3f}]"
        return _with_citation(text, cell)

    def caption(self) -> str:
        board = self.board
        wikis = {
            record["wiki"]["name"] for each in board.datasets for record in each.records if record.get("wiki")
        }
        using = f", using {' and '.join(sorted(wikis))}" if wikis else ""
        sentences = [f"{LABELS[board.statistic]} over {VIEWS[board.view].lower()}{using}.", *self.notes()]
        if board.sources:
            sentences.append(
                f"In parentheses: figures published for other dumps ({'; '.join(board.sources)})."
            )
        return " ".join(sentences)

    def notes(self) -> list[str]:
        """A sentence for each convention that the table uses."""
        board, standings = self.board, {cell.standing for cell in self.board.cells}
        by_lists = ", ".join(dataset.name for dataset in board.datasets if dataset.by_lists)
        notes = {
            "Over all pairs, one with no score gets the system’s median.": board.view == "all",
            f"For {by_lists}, Spearman’s ρ over all pairs is the mean over its ranked lists.": by_lists,
            "The best in each column is bold.": True,
            "† Significantly below the best (paired bootstrap, Bonferroni, 5% level).": "worse" in standings,
            "Scored pairs are tested on those that all systems scored.": "worse" in standings
            and board.view == "scored",
            "‡ Not tested against the best: no run holds both, or they have too few pairs.": "untested"
            in standings,
            "Brackets hold 95% intervals.": board.intervals,
            **{f"{dataset.name}: {dataset.note}": dataset.note for dataset in board.datasets},
        }
        return [sentence for sentence, applies in notes.items() if applies]

    __repr__ = _repr_markdown_ = markdown


def leaderboard(
    records: Iterable[Record],
    view: str = "all",
    statistic: Statistic = "spearman",
    systems: Sequence[str] = (),
    datasets: Sequence[str] = (),
    intervals: bool = False,
    published: bool = False,
) -> Leaderboard:
    """One table of systems by datasets, with the best in bold and significant differences marked.

    Args:
        records: Runs, as `relatedness.benchmark`, `wikirel benchmark --json` and the REST API give them.
        view: "all", "scored" or "common" pairs.
        statistic: "spearman" or "pearson".
        systems: The rows to show, in order. By default all, the best first.
        datasets: The columns to show, in order. By default all, as the records have them.
        intervals: Whether to show 95% intervals.
        published: Whether to show the figures that the literature reports for well-known datasets.
    """
    return Leaderboard(tabulate(records, view, statistic, systems, datasets, intervals, published))


def check_suffix(path: Path, offered: Iterable[str] = (*TABLES, *FIGURES)) -> str:
    if (suffix := path.suffix.lower()) not in offered:
        raise Refusal(f"{path.name} should end in one of {', '.join(offered)}.")
    return suffix


def _fields(cell: Cell) -> Record:
    low, high = cell.interval or (None, None)
    value, source = (cell.published.value, cell.published.source) if cell.published else (None, None)
    found = {"low": low, "high": high, "standing": cell.standing, "coverage": cell.coverage, "run": cell.run}
    return found | {"published": value, "published_in": source}


def _with_citation(text: str, cell: Cell) -> str:
    """A dash before it would read as a minus sign."""
    if not cell.published:
        return text
    return ("" if cell.value is None else f"{text} ") + f"({cell.published.value:.2f})"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def _latex_lines(board: Board, columns: list[int]) -> list[str]:
    lines = [latex.line("System", *(_stacked(board.datasets[at].name, 14, "c") for at in columns))]
    for rows in filter(None, [board.rows, board.elsewhere]):
        lines.append(r"\midrule")
        for row in rows:
            cells = [row.cells[at] for at in columns]
            lines.append(latex.line(_stacked(row.label, 28, "l"), *map(latex_cell, cells)))
            if board.intervals and any(cell.interval for cell in cells):
                lines.append(latex.line("", *(latex.interval(cell.interval) for cell in cells)))
    return lines


def latex_cell(cell: Cell) -> str:
    number, mark = (
        latex.number(cell.value, cell.standing == "best"),
        latex.escape(MARKS.get(cell.standing, "")),
    )
    # A mark takes no room, so that the digits of a column line up.
    return _with_citation(number + (rf"\rlap{{{mark}}}" if mark and not cell.published else mark), cell)


def _stacked(name: str, width: int, align: str) -> str:
    first, *more = lines = [latex.escape(part) for part in wrap(name, width, break_long_words=False) or [""]]
    return rf"\shortstack[{align}]{{" + r" \\ ".join(lines) + "}" if more else first


def _in_figure(name: str, width: int) -> str:
    """matplotlib would read what stands between dollar signs as mathematics."""
    return fill(name, width).replace("$", r"\$")
