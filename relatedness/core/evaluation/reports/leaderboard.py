"""One table of systems by datasets, and its forms: LaTeX, Markdown, CSV and a figure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.evaluation.reports import latex, standings
from relatedness.core.evaluation.reports.standings import MARKS, Cell, Column, Row
from relatedness.core.evaluation.runs import STATISTICS, VIEWS, Record, Statistic

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES = {".tex": "latex", ".md": "markdown", ".csv": "csv"}
SUFFIXES = (*TABLES, ".pdf", ".svg", ".png")
DOTS_AN_INCH = 300


@dataclass(frozen=True, repr=False)
class Leaderboard:
    """What `leaderboard` gives. It prints as Markdown, and shows as a table in a notebook."""

    columns: list[Column]
    rows: list[Row]
    elsewhere: list[Row]  # the published figures of systems that have no row
    view: str
    statistic: Statistic
    intervals: bool

    def latex(self) -> str:
        """A `booktabs` table. More than eight datasets go on in further tables."""
        names = [column.name for column in self.columns]
        return latex.systems_by_datasets(names, [self.rows, self.elsewhere], self.caption(), self.intervals)

    def markdown(self) -> str:
        def text(cell: Cell) -> str:
            text = f"**{cell.digits}**" if cell.standing == "best" else cell.digits or "–"
            return cell.cited(f"{text}{MARKS.get(cell.standing, '')} {cell.ends * self.intervals}".strip())

        rows = [["System", *(_markdown(column.name) for column in self.columns)]]
        rows += [[_markdown(row.label), *map(text, row.cells)] for row in self.rows + self.elsewhere]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows)
        return "".join(lines) + f"\n{_markdown(self.caption())}\n"

    def csv(self) -> str:
        """A row for each system: its figures, and then how each stands to the best, and the rest."""
        more = ["standing", *["low", "high"] * self.intervals, *["published"] * bool(self.sources)]
        names = [column.name for column in self.columns]
        rows: list[Any] = [["system", *names, "owner", *(f"{name} {key}" for name in names for key in more)]]
        for row in self.rows + self.elsewhere:
            rest = (_fields(cell)[key] for cell in row.cells for key in more)
            rows.append([row.label, *(cell.value for cell in row.cells), row.system.owner, *rest])
        return "".join(csv_chunks(rows))

    def entries(self) -> Iterator[Record]:
        """A dict for each cell that holds something, as `pandas.DataFrame` takes them."""
        for row in self.rows + self.elsewhere:
            for column, cell in zip(self.columns, row.cells, strict=True):
                if cell != Cell():
                    place = {"measure": row.system.name, "owner": row.system.owner, "dataset": column.name}
                    yield place | {"view": self.view, self.statistic: cell.value} | _fields(cell)

    def figure(self) -> "Figure":
        """A dot for each system on each dataset, at the width of a paper's column."""
        from relatedness.core.evaluation.reports.figure import dot_plot  # matplotlib is slow to import.

        label = f"{STATISTICS[self.statistic]}, {VIEWS[self.view].lower()}"
        return dot_plot([column.name for column in self.columns], self.rows, label, self.intervals)

    def save(self, path: str | Path) -> None:
        """Write the table (.tex, .md, .csv) or the figure (.pdf, .svg, .png), by the file's ending."""
        if (suffix := check_suffix(Path(path))) in TABLES:
            Path(path).write_text(getattr(self, TABLES[suffix])(), "utf-8", newline="")
        else:
            import matplotlib

            with matplotlib.rc_context({"pdf.fonttype": 42}):  # Publishers refuse the default, Type 3.
                self.figure().savefig(path, dpi=DOTS_AN_INCH)

    @property
    def sources(self) -> list[str]:
        cells = (cell for row in self.rows + self.elsewhere for cell in row.cells)
        return sorted({cell.published.source for cell in cells if cell.published})

    def caption(self) -> str:
        wikis = sorted({wiki["name"] for column in self.columns if (wiki := column.records[0].get("wiki"))})
        using = f", using {' and '.join(wikis)}" if wikis else ""
        cited = [f"In parentheses: figures published for other dumps ({'; '.join(self.sources)})."]
        subject = f"{STATISTICS[self.statistic]} over {VIEWS[self.view].lower()}{using}."
        return " ".join([subject, *self.notes(), *(cited if self.sources else [])])

    def notes(self) -> list[str]:
        """A sentence for each convention that the table uses."""
        worse, untested = (any(c.standing == mark for row in self.rows for c in row.cells) for mark in MARKS)
        by_lists = ", ".join(column.name for column in self.columns if column.by_lists)
        notes = {
            "Over all pairs, one with no score gets the system’s median.": self.view == "all",
            f"For {by_lists}, Spearman’s ρ over all pairs is the mean over its ranked lists.": by_lists,
            "The best in each column is bold.": True,
            "† Significantly below the best (paired bootstrap, Bonferroni, 5% level).": worse,
            "Scored pairs are tested on those that all systems scored.": worse and self.view == "scored",
            "‡ Not tested against the best: no run holds both, or they have too few pairs.": untested,
            "Brackets hold 95% intervals.": self.intervals,
            **{f"{column.name}: {column.note}": column.note for column in self.columns},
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
    for given, offered in (view, VIEWS), (statistic, STATISTICS):
        if given not in offered:
            raise Refusal(f"A table cannot show {given!r}: choose from {', '.join(offered)}.")
    labels = standings.labels_of(columns := standings.columns_of(records, view, statistic))
    by_key = {key: column for column in reversed(columns) if (key := column.dataset.get("key"))}
    columns = _chosen(by_key | {column.name: column for column in columns}, datasets, "dataset") or columns
    shown = _chosen({label: system for system, label in labels.items()}, systems, "system")
    shown = shown or list(standings.labels_of(columns))
    cells = [standings.cells_of(column, shown, view, statistic) for column in columns]
    rows = [Row(labels[system], system, own) for system, *own in zip(shown, *cells, strict=True)]
    rows = rows if systems else standings.closest_to_best_first(rows)
    elsewhere = standings.cite(rows, columns, statistic) if published else []
    return Leaderboard(columns, rows, elsewhere, view, statistic, intervals)


def check_suffix(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise Refusal(f"{path.name} should end in one of {', '.join(SUFFIXES)}.")
    return suffix


def _chosen(offered: dict[str, Any], names: Sequence[str], what: str) -> list[Any]:
    if unknown := [name for name in names if name not in offered]:
        raise NotFound(f"The results have no {what} named {unknown[0]}; they have {', '.join(offered)}.")
    return [offered[name] for name in dict.fromkeys(names)]


def _fields(cell: Cell) -> Record:
    low, high = cell.interval or (None, None)
    value, source = (cell.published.value, cell.published.source) if cell.published else (None, None)
    found = {"low": low, "high": high, "standing": cell.standing, "coverage": cell.coverage, "run": cell.run}
    return found | {"published": value, "published_in": source}


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))
