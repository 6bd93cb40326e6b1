"""The trimmed cells of a file of any kind, and what a cell or a row holds, judged by itself."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from relatedness.core import limits
from relatedness.core.evaluation.files.options import Question

Row = list[str]

_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = {
    "point": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    "comma": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_MISSING = re.compile(r"|-+|\?+|n/?a|nan|null|none|-?inf(inity)?|#.*", re.IGNORECASE)
_COMMENT = re.compile(r"#|//|%|```")
_LONGEST_NUMBER, _LARGEST_NUMBER = 40, 1e50
_SAMPLE_ROWS, _SAMPLE_CELLS = 500, 50_000


def number(cell: str, decimal: str | None = None) -> float:
    """The cell's value, or NaN. With `decimal` given, the other mark may group thousands.

    >>> number("7,85"), number("1,250", "point"), number("high"), number("inf")
    (7.85, 1250.0, nan, nan)
    """
    if len(cell) > _LONGEST_NUMBER:
        return math.nan
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").replace("\u066b", ".")
    if decimal and _GROUPED[decimal].fullmatch(cell):
        cell = cell.replace("," if decimal == "point" else ".", "")
    cell = cell.removesuffix("%").rstrip()
    if not _NUMBER.fullmatch(cell):
        return math.nan
    value = float(cell.replace(",", "."))
    return value if abs(value) < _LARGEST_NUMBER else math.nan


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def numbers(cells: list[str], decimal: str | None) -> list[float]:
    """The values of cells that share a decimal mark. Ratings repeat, so each is parsed once."""
    values = {cell: number(cell, decimal) for cell in dict.fromkeys(cells)}
    with_comma = [cell for cell in values if "," in cell and not decimal and is_number(cell)]
    # A comma marks decimals, unless all could group thousands and other scores make that likely.
    grouped = with_comma and all(map(_GROUPED["point"].fullmatch, with_comma))
    if grouped and any(value >= 100 or ("." in cell and is_number(cell)) for cell, value in values.items()):
        cell = with_comma[0]
        choices = {"comma": cell.replace(",", "."), "point": cell.replace(",", "")}
        raise Question(f"The comma in the score {cell} may mark decimals or thousands", "decimal", choices)
    return [values[cell] for cell in cells]


def is_missing(cell: str) -> bool:
    """Whether a cell, where a number belongs, is a usual way to say that there is none."""
    return bool(_MISSING.fullmatch(cell))


def is_comment(row: Row) -> bool:
    """A mark that runs into a word starts a term, as in #hashtag, if the row holds a pair."""
    first = row[0]
    return bool(_COMMENT.match(first)) and (first[1:2] in "#/ " or shape(row) is None)


def shape(row: Row) -> tuple[int, ...] | None:
    """Where the first two words and the first number stand, if the row could hold a scored pair."""
    words: list[int] = []
    values: list[int] = []
    for position, cell in enumerate(row):
        if cell:
            (values if is_number(cell) else words).append(position)
        if len(words) >= 2 and values:
            break
    return (*words[:2], values[0]) if words and values and len(words) + len(values) >= 3 else None


@dataclass(frozen=True)
class Grid:
    """No row is blank. `lines` gives each row's number in the file."""

    rows: list[Row]
    lines: list[int]
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    headings: Row = field(default_factory=list)
    partly_rated: bool = False  # a second file says which pairs have no score

    @classmethod
    def of(cls, numbered: Iterable[tuple[int, Row]], **origin: Any) -> Self:
        """Without blank rows and trailing blank cells, and within the limits on a table's size."""
        rows, lines, cells = [], [], 0
        for line, row in numbered:
            if (cells := cells + len(row)) > limits.DATASET_CELLS:
                break
            while row and not row[-1]:
                row.pop()
            if row:
                rows.append(row)
                lines.append(line)
        limits.check(max(lines, default=0) - 1, limits.DATASET_ROWS, "rows in the file")
        limits.check(widest := max(map(len, rows), default=0), limits.DATASET_COLUMNS, "columns in the file")
        limits.check(max(cells, widest * len(rows)), limits.DATASET_CELLS, "cells in the file")
        return cls(rows, lines, **origin)

    def sample(self) -> list[Row]:
        """Rows from all over the table, few enough to study cell by cell."""
        wanted = min(_SAMPLE_ROWS, _SAMPLE_CELLS // max(map(len, self.rows), default=1))
        return self.rows[:: len(self.rows) // wanted + 1]

    def column(self, position: int) -> list[str]:
        return [row[position] if position < len(row) else "" for row in self.rows]

    def keep(self, places: list[int]) -> Self:
        return replace(self, rows=[self.rows[at] for at in places], lines=[self.lines[at] for at in places])
