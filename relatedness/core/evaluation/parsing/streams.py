"""Pairs with no scores, from a file or pipe of any length."""

import codecs
from collections.abc import Iterator
from io import BufferedIOBase, IncrementalNewlineDecoder

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.options import Options
from relatedness.core.evaluation.parsing.cells import Grid, is_comment, printable
from relatedness.core.evaluation.parsing.columns import choose_terms, describe_columns
from relatedness.core.evaluation.parsing.delimited import find_separator, named_separator, split, text_codec
from relatedness.core.evaluation.parsing.headings import take_header, usual_width

_CHUNK_BYTES = limits.MB // 4


def pair_batches(stream: BufferedIOBase, options: Options) -> Iterator[list[tuple[str, str]]]:
    """Pairs as they arrive. The first batch settles the separator and the columns."""
    separator = named_separator(options.separator)
    columns: list[int] = []
    for lines in _line_batches(stream, options.encoding or "utf-8"):
        if all(not line.strip() or is_comment([line]) for line in lines):
            continue
        separator = separator or find_separator(lines, scored=False)
        table = Grid.of(
            (row for row in split(lines, separator) if not is_comment(row[1])), separator=separator
        )
        if table.rows and not columns:
            table = take_header(table, options.header)
            columns = _term_columns(table, options)
        if table.rows:
            yield list(zip(*map(table.column, columns), strict=True))


def _term_columns(table: Grid, options: Options) -> list[int]:
    if usual_width(table.rows or [table.headings]) <= 2 and not (options.a_column or options.b_column):
        return [0, 1]
    return [column.position for column in choose_terms(describe_columns(table), options)]


def _line_batches(stream: BufferedIOBase, encoding: str) -> Iterator[list[str]]:
    decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(text_codec(encoding))(), translate=True)
    unfinished = ""
    try:
        while chunk := stream.read1(_CHUNK_BYTES):
            finished, _, unfinished = (unfinished + decoder.decode(chunk)).rpartition("\n")
            limits.check(len(unfinished), limits.DATASET_LINE_CHARACTERS, "characters in one line")
            yield printable(finished).split("\n")
        yield printable(unfinished + decoder.decode(b"", final=True)).split("\n")
    except UnicodeError:
        raise Refusal(f"The input is not {encoding} text: name its encoding with --encoding.") from None
