"""Read a file of human judgements as its authors saved it.

`read_pairs` does it all. The preview takes the three steps itself, to show what each one found.
"""

import math
import re
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import IO

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.evaluation.correlation import agreement, row_means
from relatedness.core.evaluation.judgements import PART_OF_SPEECH, Judgements, Kind, Rejected
from relatedness.core.evaluation.options import Options
from relatedness.core.evaluation.parsing import other_forms, workbooks
from relatedness.core.evaluation.parsing.cells import Grid, Row, is_number, numbers, quoted
from relatedness.core.evaluation.parsing.columns import (
    Column,
    choose_scores,
    choose_terms,
    describe_columns,
    kind_of,
)
from relatedness.core.evaluation.parsing.delimited import decode, read_text, split_lines
from relatedness.core.evaluation.parsing.headings import take_header, usual_width

Source = bytes | Path | IO[bytes]

_NO_OPTIONS = Options()
_BREAK = re.compile(r"[\t\r\n]+")
_SUMMARY = re.compile(r"(grand )?total|sum|mean|average", re.IGNORECASE)
_SHOWN_CHARACTERS = 120


@dataclass(frozen=True)
class Layout:
    """`score` is None where it is the mean of the raters."""

    a: Column
    b: Column
    score: Column | None
    raters: list[Column]
    kind: Kind
    suffixes: bool


def read_pairs(source: Source, options: Options = _NO_OPTIONS, gold: Source | None = None) -> Judgements:
    """`gold` is a second file that holds the scores: one a line, or a matrix over the first's lines.

    >>> read_pairs(b"Word 1;Word 2;Mean\\ncat;dog;7,85\\nsun;moon;7,4").human
    array([7.85, 7.4 ])
    """
    table = read_grid(source, options, gold)
    return collect(table, choose_layout(table, options), options)


def read_bytes(source: Source) -> bytes:
    if isinstance(source, Path):
        with source.open("rb") as file:
            return read_bytes(file)
    data = source if isinstance(source, bytes) else source.read(limits.DATASET_BYTES + 1)
    if len(data) > limits.DATASET_BYTES:
        raise TooLarge(f"The file is larger than the limit of {limits.DATASET_BYTES // limits.MB} MB.")
    return data


def read_grid(source: Source, options: Options, gold: Source | None = None) -> Grid:
    data = read_bytes(source)
    if gold is None:
        table = _cells(data, options)
        if other_forms.is_ranking(table):
            return other_forms.from_ranking(table)
    else:
        scores = _cells(read_bytes(gold), replace(options, separator=None, encoding=None, sheet=None))
        if max(map(len, scores.rows)) > 2 or len(scores.rows) == len(scores.rows[0]) == 2:
            documents = [line.strip() for line in split_lines(decode(data, options.encoding)[0])]
            return other_forms.from_matrix(list(filter(None, documents)), scores, options)
        table = other_forms.with_score_list(_cells(data, options), scores)
    table = take_header(table, options.header)
    if not table.rows:
        raise Refusal("The file has no rows of pairs, only a header or comments.")
    return table


def _cells(data: bytes, options: Options) -> Grid:
    read = workbooks.read_workbook if data.startswith(workbooks.SIGNATURES) else read_text
    table = read(data, options)
    if not table.rows:
        raise Refusal("The file is empty.")
    return table


def choose_layout(table: Grid, options: Options) -> Layout:
    columns = describe_columns(table)
    a, b = choose_terms(columns, options)
    score, raters = choose_scores([column for column in columns if column not in (a, b)], options)
    kind = options.kind or kind_of(a, b)
    terms = a.filled + b.filled
    suffixed = sum(bool(PART_OF_SPEECH.search(term)) for term in terms) > 0.8 * len(terms)
    suffixes = kind == Kind.WORDS and (suffixed if options.suffixes is None else options.suffixes)
    return Layout(a, b, score, raters, kind, suffixes)


def collect(table: Grid, layout: Layout, options: Options) -> Judgements:
    one_line = cache(partial(_BREAK.sub, " "))  # A document may stand in a thousand pairs.
    a, b = (list(map(one_line, table.column(column.position))) for column in (layout.a, layout.b))
    ratings = np.array([numbers(table.column(rater.position), options.decimal) for rater in layout.raters]).T
    typed = table.column(layout.score.position) if layout.score else [""] * len(a)
    human = np.array(numbers(typed, options.decimal)) if layout.score else row_means(ratings)
    longest = limits.TEXT_CHARACTERS if layout.kind == Kind.TEXTS else limits.TERM_CHARACTERS
    longest -= len("[[]]") * (layout.kind == Kind.TITLES)
    width = _most_cells(table, layout)

    kept, rejected = [], []
    for at, (row, first, second, score) in enumerate(zip(table.rows, a, b, human.tolist(), strict=True)):
        if len(row) > width and not _is_remark(row[width:], layout):
            reason = f"it has {len(row)} cells, not {width}: a separator inside a cell needs quotes"
        elif not (first and second):
            if at == len(a) - 1 and _SUMMARY.fullmatch(next(filter(None, row), "").rstrip(":")):
                continue
            reason = "a term is missing"
        elif math.isnan(score):
            reason = f"the score {quoted(typed[at])} is not a number" if typed[at] else "the score is missing"
        elif len(first) > longest or len(second) > longest:
            reason = f"a cell is longer than the limit of {longest:,} characters for {layout.kind}"
        else:
            kept.append(at)
            continue
        rejected.append(Rejected(table.lines[at], reason, " | ".join(row[:10])[:_SHOWN_CHARACTERS]))
    if not kept:
        example = f": on line {rejected[0].line}, {rejected[0].reason}" if rejected else ""
        raise Refusal(f"No row holds two terms and a score{example}.")
    agreed = agreement(ratings[kept]) if len(layout.raters) > 1 else None
    a, b = [a[at] for at in kept], [b[at] for at in kept]
    return Judgements(a, b, human[kept], layout.kind, layout.suffixes, rejected, agreed)


def _most_cells(table: Grid, layout: Layout) -> int:
    """Where terms or decimals may hold the separator, a longer row may have slipped."""
    if table.separator not in (",", ":", " "):
        return limits.DATASET_COLUMNS
    used = [layout.a, layout.b, *layout.raters, *filter(None, [layout.score])]
    # Below a header, numbers after a whole score may be the decimals of 7,85 in most rows.
    usual = 0 if table.headings and layout.score and layout.score.whole else usual_width(table.rows)
    return max(len(table.headings), usual, *(column.position + 1 for column in used))


def _is_remark(extra: Row, layout: Layout) -> bool:
    """Words after a score that follows both terms have pushed nothing along."""
    last = layout.score is not None and layout.score.position > max(layout.a.position, layout.b.position)
    return last and not any(map(is_number, extra))
