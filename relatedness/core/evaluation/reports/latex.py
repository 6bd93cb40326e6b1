"""`booktabs` tables."""

import math
import re
from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from relatedness.core.evaluation.reports.standings import MARKS, Cell, Row

COLUMNS_IN_A_NARROW_TABLE, COLUMNS_IN_A_TABLE = 3, 8

_CONTROL = re.compile(r"[\x00-\x20\x7f-\x9f]+")
_NAMED = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # options, if they follow \\ or a rule
    | {character: rf"\text{name}{{}}" for character, name in _NAMED.items()}
    | {"†": r"$^\dagger$", "‡": r"$^\ddagger$", "ρ": r"$\rho$", "’": "'"}
)
_BEYOND_PDFLATEX = re.compile("[^ -~À-ÏÑ-Ýß-ïñ-ýÿĀ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıĴ-ķĹ-ľŁ-ňŌ-ťŨ-űŴ-ž–—‘’“”]+")
_TABLE = r"""%% Needs \usepackage{booktabs}. With graphicx too, a table that is too wide is scaled to fit.
\begin{%(float)s}
  \centering\small\setlength{\tabcolsep}{3pt}
  \sbox0{\begin{tabular}{%(alignment)s}
    \toprule
    %(body)s
    \bottomrule
  \end{tabular}}
  \ifdim\wd0>\linewidth\ifdefined\resizebox\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0
  \caption{%(caption)s}
\end{%(float)s}
"""


def escape(text: str) -> str:
    """One line that prints as it stands. Other scripts need XeLaTeX or LuaLaTeX, and are ?? in pdfLaTeX."""
    line = _CONTROL.sub(" ", text).translate(_SPECIAL)
    return _BEYOND_PDFLATEX.sub(r"\\ifdefined\\Umathchar \g<0>\\else??\\fi{}", line)


def table(alignment: str, lines: list[str], caption: str, wide: bool = False) -> str:
    """A wide table spans both columns of a paper."""
    parts = {"alignment": alignment, "body": "\n    ".join(lines), "caption": escape(caption)}
    return _TABLE % (parts | {"float": "table*" if wide else "table"})


def line(*cells: str) -> str:
    return " & ".join(cells) + r" \\"


def lines_of(labels: list[str], cells: Sequence[Cell], intervals: bool) -> list[str]:
    """A row of figures after its labels, and one of their intervals beneath."""
    ends = [cell.ends and rf"{{\scriptsize ${cell.ends}$}}" for cell in cells]
    beneath = [line(*[""] * len(labels), *ends)] if intervals and any(ends) else []
    return [line(*labels, *map(_figure, cells)), *beneath]


def systems_by_datasets(datasets: list[str], groups: list[list[Row]], caption: str, intervals: bool) -> str:
    count, tables = len(datasets), []
    for part in np.array_split(np.arange(count), max(1, math.ceil(count / COLUMNS_IN_A_TABLE))):
        lines = [line("System", *(_stacked(datasets[at], 14, "c") for at in part))]
        for rows in filter(None, groups):
            lines.append(r"\midrule")
            for row in rows:
                lines += lines_of([_stacked(row.label, 28, "l")], [row.cells[at] for at in part], intervals)
        tables.append(table("l" + "c" * len(part), lines, caption, count > COLUMNS_IN_A_NARROW_TABLE))
    return "".join(tables)


def _figure(cell: Cell) -> str:
    digits = rf"\mathbf{{{cell.digits}}}" if cell.standing == "best" else cell.digits
    number = f"${digits}$" if digits else "--"
    mark = escape(MARKS.get(cell.standing, ""))
    # A mark takes no room, so that the digits of a column line up.
    return cell.cited(number + (rf"\rlap{{{mark}}}" if mark and not cell.published else mark))


def _stacked(name: str, width: int, align: str) -> str:
    first, *more = lines = [escape(part) for part in wrap(name, width, break_long_words=False) or [""]]
    return rf"\shortstack[{align}]{{" + r" \\ ".join(lines) + "}" if more else first
