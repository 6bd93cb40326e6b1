"""Pairs that need no scores, from a file or pipe of any length, read by the rules of `reader`."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedIOBase, IncrementalNewlineDecoder
from typing import IO, NamedTuple, cast

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation import reader
from relatedness.core.evaluation.judgements import Judgements, Kind, Rejected
from relatedness.core.evaluation.options import Options, Question
from relatedness.core.evaluation.parsing import columns, delimited, other_forms, workbooks
from relatedness.core.evaluation.parsing.cells import Grid, is_number, printable
from relatedness.core.evaluation.parsing.headings import names_terms, take_header, usual_width, without_asides

_CHUNK_BYTES = limits.MB // 4
_OPEN_CELL = re.compile(r"""(^|[,;|\t])"([^"]|"")*+$""")
_LINES_IN_A_CELL = 50
_ROWS_TO_JUDGE_BY = 5


class Batch(NamedTuple):
    """`pairs` has every row in its place. Those at the positions in `rejected` are not to be scored."""

    pairs: Judgements
    rejected: dict[int, Rejected]


def pair_batches(stream: BufferedIOBase, options: Options) -> Iterator[Batch]:
    """Rows as they arrive. The first that have two cells settle the separator and the columns."""
    first = stream.read1(_CHUNK_BYTES)
    if first.startswith(workbooks.SIGNATURES):
        data = first + reader.read_bytes(cast(IO[bytes], stream))
        yield _settle(workbooks.read_workbook(data, options), options)[0]
        return
    # The first bytes of a pipe may be too few to tell their encoding.
    detectable = stream.seekable() and not first.isascii()
    encoding = options.encoding or (delimited.find_encoding(first) if detectable else "utf-8")
    batches, separator, layout, joined, before = _line_batches(first, stream, encoding), None, None, None, 0
    for lines in batches:
        if layout and separator:
            table = _renumbered(Grid.of(delimited.split(lines, separator), separator=separator), before)
            batch = _batch(other_forms.split_column(without_asides(table, scored=False), joined), layout)
        else:
            table = delimited.read_lines(lines, options.separator, scored=False)
            if _is_unclear(table, options):
                lines += next(batches, [])
                table = delimited.read_lines(lines, options.separator, scored=False)
            (batch, layout, joined), separator = _settle(_renumbered(table, before), options), table.separator
        before += len(lines)
        if len(batch.pairs):
            yield batch


def _is_unclear(table: Grid, options: Options) -> bool:
    """Whether there is only one row, and nothing says which two of its three or more terms are meant."""
    if len(table.rows) != 1 or table.headings or options.a_column or names_terms(table.rows[0]) >= 2:
        return False
    return sum(not is_number(cell) for cell in table.rows[0] if cell) > 2


def _settle(table: Grid, options: Options) -> tuple[Batch, reader.Layout | None, int | None]:
    """The rows; their layout, if they show one; and the column that holds both texts, if one does."""
    table = take_header(table, options.header, scored=False)
    table = other_forms.split_column(table, joined := other_forms.joined_column(table))
    described = columns.describe_columns(table)
    if _is_unclear(table, options):
        cause = "The first row has over two terms, or a separator inside a term that needs quotes"
        raise Question(cause, "a_column", columns.choices(described))
    width = usual_width([row for row in table.rows if len(row) > 1] or [table.headings])
    named = options.a_column or options.b_column or names_terms(table.headings) >= 2
    if width > 2 or (named and width == 2):
        a, b = columns.choose_terms(described, options)
    else:
        blank = columns.Column(1, "", [])
        a, b, *_ = *described, blank, blank
    numeric = (column for column in described[:width] if column.numeric and column not in (a, b))
    if not (options.kind or table.headings or len(table.rows) >= _ROWS_TO_JUDGE_BY):
        options = replace(options, kind=Kind.WORDS)  # One long title must not make texts of all that follow.
    layout = reader.layout_of(table, options, a, b, next(numeric, None), [])
    return _batch(table, layout), layout if width > 1 else None, joined


def _batch(table: Grid, layout: reader.Layout) -> Batch:
    a, b, faults = reader.checked_terms(table, layout)
    rejected = {
        at: Rejected(table.lines[at], fault, reader.excerpt(table.rows[at]))
        for at, fault in enumerate(faults)
        if fault
    }
    return Batch(Judgements(a, b, np.full(len(a), np.nan), layout.kind, layout.suffixes), rejected)


def _renumbered(table: Grid, before: int) -> Grid:
    return replace(table, lines=[before + line for line in table.lines])


def _line_batches(chunk: bytes, stream: BufferedIOBase, encoding: str) -> Iterator[list[str]]:
    codec = codecs.getincrementaldecoder(delimited.text_codec(encoding))()
    decoder, unfinished = IncrementalNewlineDecoder(codec, translate=True), ""
    try:
        while chunk:
            *lines, last = printable(unfinished + decoder.decode(chunk)).split("\n")
            limits.check(len(last), limits.DATASET_LINE_CHARACTERS, "characters in one line")
            whole = _whole_rows(lines)
            unfinished = "\n".join([*lines[whole:], last])
            if whole:
                yield lines[:whole]
            chunk = stream.read1(_CHUNK_BYTES)
        yield printable(unfinished + decoder.decode(b"", final=True)).split("\n")
    except UnicodeError:
        raise Refusal(f"The input is not {encoding} text: name its encoding with --encoding.") from None


def _whole_rows(lines: list[str]) -> int:
    """How many of the lines come before a quoted cell that is still open."""
    for at in reversed(range(max(len(lines) - _LINES_IN_A_CELL, 0), len(lines))):
        if lines[at].count('"') % 2:
            return at if _OPEN_CELL.search(lines[at]) else len(lines)
    return len(lines)
