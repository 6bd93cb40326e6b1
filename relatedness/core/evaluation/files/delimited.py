"""Text files: finding the separator, and splitting lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.grid import Grid, is_comment, is_number, shape
from relatedness.core.evaluation.files.options import SEPARATORS

ALIGNED = "  "
# The later a mark stands here, the likelier it is to occur inside cells.
_CANDIDATES = ["\t", ";", "|", ",", "\N{FULLWIDTH COMMA}", ":", ALIGNED, " "]
_GAP = re.compile(r"[^\S\n]{2,}|\t")
_SPACES = re.compile(r"[,;:]?\s+")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
_STRUCTURED = re.compile(r'[\s\[]*\{\s*["\\]|\s*(\[\s*)+"|\s*<(\?xml|!doctype|html|table)', re.IGNORECASE)
_SNIFFED_LINES, _SNIFFED_CHARACTERS = 200, 300_000


def read_table(lines: list[str], separator: str | None, scored: bool = True) -> Grid:
    """The cells of a file's first lines, or of all. `scored` says whether its rows should hold scores."""
    if _STRUCTURED.match("\n".join(lines[:_SNIFFED_LINES])):
        raise Refusal("The file is JSON, XML, HTML or RTF: save it as CSV, TSV, plain text or .xlsx.")
    separator = {**SEPARATORS, "\\t": "\t"}.get(separator or "", separator)
    if separator and (len(separator) > 1 or separator in '"\r\n\0'):
        raise Refusal(f"A separator is one character, or one of {', '.join(SEPARATORS)}.")
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines = ["", *lines[1:]]
    separator = separator or (hint[1] if hint else _find_separator(lines, scored))
    return Grid.of(split(lines, separator), separator=separator)


def _find_separator(lines: list[str], scored: bool) -> str:
    """The first candidate that gives most rows one shape: that of a scored pair, or else any."""
    head = _head(lines)
    as_pairs: dict[str, float] = {}
    as_columns: dict[str, float] = {}
    for separator in _CANDIDATES:
        rows = [row for _, row in split(head, separator) if any(row)]
        rows = [row for row in rows if not is_comment(row)] or rows
        alike = max(Counter(filter(None, map(shape, rows))).values(), default=0)
        as_pairs[separator] = alike / len(rows) if 4 * alike > len(rows) else 0.0
        as_columns[separator] = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    fits = as_pairs if scored and any(as_pairs.values()) else as_columns
    best = max(fits.values())
    return next(mark for mark in _CANDIDATES if fits[mark] >= (0.9 if mark == ALIGNED else 0.6) * best)


def _head(lines: list[str]) -> list[str]:
    """Enough lines to judge by, ending outside quotes if that comes soon."""
    head, characters, quotes = [], 0, 0
    for line in filter(str.strip, lines):
        head.append(line)
        characters += len(line)
        quotes += line.count('"')
        enough = max(len(head) / _SNIFFED_LINES, characters / _SNIFFED_CHARACTERS)
        if enough >= (5 if quotes % 2 else 1) and len(head) > 1:
            break
    return head


def split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows. Quotes work as in CSV, but a stray one is text, and never swallows other rows."""
    if separator == ALIGNED:
        lines, separator = [_GAP.sub("\t", line.strip()) for line in lines], "\t"
    elif separator == " ":
        lines = [_SPACES.sub(" ", line).strip() for line in lines]
    start = searched = 0
    while start < len(lines):
        cells, taken = lines[start].split(separator, limits.DATASET_COLUMNS), 1
        if '"' in lines[start]:
            # Lines that one search for a closing quote has crossed are not searched again.
            end = len(lines) if start >= searched else start + 1
            source = (lines[line] + "\n" for line in range(start, end))
            reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                record = next(reader)
            except csv.Error:
                cells = [_unquote(cell.strip()) for cell in cells]
            else:
                whole_row = len(cells) >= len(record) and any(is_number(cell.strip()) for cell in cells)
                if reader.line_num == 2:  # Two sentences in one cell, say, and not two rows that look alike.
                    following = lines[start + 1].split(separator, limits.DATASET_COLUMNS)
                    whole_row &= (len(following), shape(following)) == (len(cells), shape(cells))
                if reader.line_num == 1 or not whole_row:
                    cells, taken = record, reader.line_num
            searched = max(searched, start + reader.line_num)
        yield start + 1, [cell.strip() for cell in cells]
        start += taken


def _unquote(cell: str) -> str:
    return cell[1:-1] if cell.count('"') == 2 and cell[0] == cell[-1] == '"' else cell
