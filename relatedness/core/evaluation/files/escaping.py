"""Users' text must stay text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r\n])")


def csv_chunks(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """CSV text. None and NaN are empty, and a string that would run as a formula gets an apostrophe.

    >>> list(csv_chunks([["=1+1", -1, None]]))
    ["'=1+1,-1,\\r\\n"]
    """
    remaining = iter(rows)
    while block := list(islice(remaining, 5000)):
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in block)
        yield text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return None if value != value else value


def unescaped(cell: str) -> str:
    """The text that `csv_chunks` was given.

    >>> unescaped("'-ing"), unescaped("'tis")
    ('-ing', "'tis")
    """
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
