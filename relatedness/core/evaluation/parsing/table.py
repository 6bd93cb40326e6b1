"""Ragged of trimmed cells, whatever kind of file they came from."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from relatedness.core import limits
from relatedness.core.evaluation.parsing.cells import Row

SAMPLE_ROWS = 500
SAMPLE_CELLS = 50_000


@dataclass(frozen=True)
class Table:
    """No row is blank. `lines` gives each row's number in the file."""

    rows: list[Row]
    lines: list[int]
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    headings: Row = field(default_factory=list)

    def column(self, position: int) -> list[str]:
        return [row[position] if position < len(row) else "" for row in self.rows]


def gather(numbered: Iterable[tuple[int, Row]]) -> tuple[list[Row], list[int]]:
    """Drop blank rows and trailing blank cells, within the limits on a table's size."""
    rows, lines, cells = [], [], 0
    for line, row in numbered:
        cells += len(row)
        if cells > limits.DATASET_CELLS or line - 1 > limits.DATASET_ROWS:
            limits.check(cells, limits.DATASET_CELLS, "cells in the file")
            limits.check(line - 1, limits.DATASET_ROWS, "rows in the file")
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append(row)
            lines.append(line)
    widest = max(map(len, rows), default=0)
    limits.check(widest, limits.DATASET_COLUMNS, "columns in the file")
    limits.check(widest * len(rows), limits.DATASET_CELLS, "cells in the file")
    return rows, lines


def sample(rows: list[Row]) -> list[Row]:
    """Ragged from all over the table, few enough to study cell by cell."""
    wanted = min(SAMPLE_ROWS, SAMPLE_CELLS // max(map(len, rows), default=1))
    return rows[:: len(rows) // wanted + 1]


def usual_width(rows: list[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], -width), default=0)
