"""Pairs that need no scores, from a file or pipe of any length, read by the rules of `reader`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from relatedness.core import limits
from relatedness.core.evaluation.files import workbooks
from relatedness.core.evaluation.files.decoding import encoding_of, line_batches, printable, read_bytes
from relatedness.core.evaluation.files.delimited import read_table, split
from relatedness.core.evaluation.files.grid import Grid, is_number
from relatedness.core.evaluation.files.headings import names_terms, take_header, usual_width, without_asides
from relatedness.core.evaluation.files.layout import (
    Column,
    Layout,
    choices,
    choose_terms,
    describe_columns,
    layout_of,
)
from relatedness.core.evaluation.files.options import Options, Question
from relatedness.core.evaluation.files.other_forms import joined_column, split_column
from relatedness.core.evaluation.judgements import Judgements, Kind, Rejected
from relatedness.core.evaluation.reader import unscored_pairs

_CHUNK_BYTES = limits.MB // 4
_OPEN_CELL = re.compile(r"""(^|[,;|\t])"([^"]|"")*+$""")
_LINES_IN_A_CELL = 50
_ROWS_TO_JUDGE_BY = 5


def pair_batches(stream: Any, options: Options) -> Iterator[tuple[Judgements, dict[int, Rejected]]]:
    """The `unscored_pairs` of a buffered binary stream, as they arrive.

    The first rows that have two cells settle the separator and the columns.
    """
    chunks = iter(partial(stream.read1, _CHUNK_BYTES), b"")
    if (first := next(chunks, b"")).startswith(workbooks.SIGNATURES):
        table = workbooks.read_workbook(first + read_bytes(stream), options.sheet)
        yield unscored_pairs(*_settle(table, options)[:2])
        return
    telling = stream.seekable() and not first.isascii()  # A pipe's first bytes may be too few to judge by.
    encoding = options.encoding or (encoding_of(first) if telling else "utf-8")
    batches, separator, before = _whole_rows(line_batches(chain([first], chunks), encoding)), None, 0
    for lines in batches:
        if not separator:
            if _is_unclear(table := read_table(lines, options.separator, scored=False), options):
                lines += next(batches, [])
                table = read_table(lines, options.separator, scored=False)
            table, layout, joined = _settle(table, options)
            if any(len(row) > 1 for row in [table.headings, *table.rows]):
                separator = table.separator
        else:
            table = without_asides(Grid.of(split(lines, separator), separator=separator), scored=False)
            table = split_column(table, joined)
        if table.rows:
            yield unscored_pairs(replace(table, lines=[before + line for line in table.lines]), layout)
        before += len(lines)


def _is_unclear(table: Grid, options: Options) -> bool:
    """Whether there is only one row, and nothing says which two of its three or more terms are meant."""
    if len(table.rows) != 1 or table.headings or options.a_column or names_terms(table.rows[0]) >= 2:
        return False
    return sum(not is_number(cell) for cell in table.rows[0] if cell) > 2


def _settle(table: Grid, options: Options) -> tuple[Grid, Layout, int | None]:
    """The table's body, its layout, and the column that holds both texts, if one does."""
    table = take_header(table, options.header, scored=False)
    columns = describe_columns(table := split_column(table, joined := joined_column(table)))
    if _is_unclear(table, options):
        cause = "The first row has over two terms, or a separator inside a term that needs quotes"
        raise Question(cause, "a_column", choices(columns))
    width = usual_width([row for row in table.rows if len(row) > 1] or [table.headings])
    named = options.a_column or options.b_column or names_terms(table.headings) >= 2
    if width > 2 or (named and width == 2):
        a, b = choose_terms(columns, options)
    else:
        a, b, *_ = *columns, *[Column(1, "", [])] * 2
    score = next((column for column in columns[:width] if column.numeric and column not in (a, b)), None)
    if not (options.kind or table.headings or len(table.rows) >= _ROWS_TO_JUDGE_BY):
        options = replace(options, kind=Kind.WORDS)  # One long title must not make texts of all that follow.
    return table, layout_of(table, options, a, b, score), joined


def _whole_rows(batches: Iterable[list[str]]) -> Iterator[list[str]]:
    """The lines of a quoted cell that is still open wait for the next batch."""
    waiting: list[str] = []
    for batch in filter(None, batches):
        lines = waiting + printable("\n".join(batch)).split("\n")
        odd = [at for at in range(len(lines))[-_LINES_IN_A_CELL:] if lines[at].count('"') % 2]
        end = odd[-1] if odd and _OPEN_CELL.search(lines[odd[-1]]) else len(lines)
        if end:
            yield lines[:end]
        waiting = lines[end:]
    if waiting:
        yield waiting
