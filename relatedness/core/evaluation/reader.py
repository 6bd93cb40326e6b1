"""Read a file of human judgements as its authors saved it.

`read_pairs` does it all. The preview takes the three steps itself, to show what each one found.
"""

import math
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import IO

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.evaluation.correlation import agreement, row_means
from relatedness.core.evaluation.escaping import unescaped
from relatedness.core.evaluation.judgements import PART_OF_SPEECH, Judgements, Kind, Rejected
from relatedness.core.evaluation.options import Options, Question
from relatedness.core.evaluation.parsing import columns, other_forms, workbooks
from relatedness.core.evaluation.parsing.cells import Grid, Row, is_number, numbers, quoted
from relatedness.core.evaluation.parsing.columns import Column
from relatedness.core.evaluation.parsing.delimited import decode, read_text, split_lines
from relatedness.core.evaluation.parsing.headings import take_header, usual_width
from relatedness.core.linking.wikidata import prefixed

Source = bytes | Path | IO[bytes]

_NO_OPTIONS = Options()
_BREAK = re.compile(r"[\t\r\n]+")
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
_COUNT = re.compile(r"(n ?= ?)?[\d.,]+( pairs| rows)?")
_COMMENTED_OUT = ("# ", "% ", "##", "//")
_TOTALS = "it is a row of totals"
_SHOWN_CHARACTERS = 120
_FEW_REJECTED, _FEW_REJECTED_SHARE = 4, 0.2  # Past both, the file has probably been misread.


@dataclass(frozen=True)
class Layout:
    """`score` is None where it is the mean of the raters."""

    a: Column
    b: Column
    score: Column | None
    raters: list[Column]
    kind: Kind
    suffixes: bool
    width: int  # a row with more cells may have slipped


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
    return other_forms.split_column(table, other_forms.joined_column(table))


def _cells(data: bytes, options: Options) -> Grid:
    read = workbooks.read_workbook if data.startswith(workbooks.SIGNATURES) else read_text
    table = read(data, options)
    if not table.rows:
        raise Refusal("The file is empty.")
    return table


def choose_layout(table: Grid, options: Options) -> Layout:
    described = columns.describe_columns(table)
    scored = table.partly_rated or options.score_column or any(map(columns.may_hold_scores, described))
    if not scored and any(column.long for column in described):
        cause = "The file has no scores, but it may hold texts whose scores are in a second file"
        raise Question(cause, "gold", {})
    a, b = columns.choose_terms(described, options)
    score, raters = columns.choose_scores([column for column in described if column not in (a, b)], options)
    return layout_of(table, options, a, b, score, raters)


def layout_of(
    table: Grid, options: Options, a: Column, b: Column, score: Column | None, raters: list[Column]
) -> Layout:
    kind, terms = options.kind or columns.kind_of(a, b), a.filled + b.filled
    suffixed = sum(bool(PART_OF_SPEECH.search(term)) for term in terms) > 0.8 * len(terms)
    suffixes = kind == Kind.WORDS and (suffixed if options.suffixes is None else options.suffixes)
    # Below a header, numbers after a whole score may be the decimals of 7,85 in most rows.
    usual = 0 if table.headings and score and score.whole else usual_width(table.rows)
    width = max(len(table.headings), usual, *(used.position + 1 for used in (a, b, score, *raters) if used))
    # Only these separators occur inside terms and decimals.
    slips = table.separator in (",", ":", " ")
    return Layout(a, b, score, raters, kind, suffixes, width if slips else limits.DATASET_COLUMNS)


def collect(table: Grid, layout: Layout, options: Options) -> Judgements:
    a, b, faults = checked_terms(table, layout)
    ratings = np.array([numbers(table.column(rater.position), options.decimal) for rater in layout.raters]).T
    typed = table.column(layout.score.position) if layout.score else [""] * len(a)
    human = np.array(numbers(typed, options.decimal)) if layout.score else row_means(ratings)
    if faults[-1] == _TOTALS:
        faults.pop()
    kept, rejected = [], []
    for at, (fault, score) in enumerate(zip(faults, human.tolist(), strict=False)):
        if not fault and math.isnan(score):
            fault = f"the score {quoted(typed[at])} is not a number" if typed[at] else "the score is missing"
        if fault:
            rejected.append(Rejected(table.lines[at], fault, excerpt(table.rows[at])))
        else:
            kept.append(at)
    _check_rejected(rejected, len(kept), bool(options.skip_rejected or table.partly_rated))
    agreed = agreement(ratings[kept]) if len(layout.raters) > 1 else None
    if layout.kind == Kind.TEXTS and (options.a_wiki or options.b_wiki):
        raise Refusal("Only words and titles can be looked up in another wiki, and this file has texts.")
    a, b = prefixed(options.a_wiki, [a[at] for at in kept]), prefixed(options.b_wiki, [b[at] for at in kept])
    return Judgements(a, b, human[kept], layout.kind, layout.suffixes, rejected, agreed)


def checked_terms(table: Grid, layout: Layout) -> tuple[list[str], list[str], list[str | None]]:
    """The first terms, the second terms, and for each row why it cannot be used, if so."""
    tidy = cache(lambda cell: unescaped(_BREAK.sub(" ", cell)))  # A document may stand in a thousand pairs.
    a, b = (list(map(tidy, table.column(column.position))) for column in (layout.a, layout.b))
    longest = limits.TEXT_CHARACTERS if layout.kind == Kind.TEXTS else limits.TERM_CHARACTERS
    longest -= len("[[]]") * (layout.kind == Kind.TITLES)
    spaced = table.separator == " "

    def fault(row: Row, first: str, second: str) -> str | None:
        if row[0].startswith(_COMMENTED_OUT) or (spaced and row[0] in ("#", "%")):
            return "it starts like a comment"
        if len(row) > layout.width and not _is_remark(row[layout.width :], layout):
            return f"it has {len(row)} cells, not {layout.width}: a separator inside a cell needs quotes"
        no_pair = not (first and second) or _COUNT.fullmatch(second)
        if no_pair and _SUMMARY.fullmatch(next(filter(None, row))):
            return _TOTALS
        if not (first and second):
            return "a term is missing"
        if len(first) > longest or len(second) > longest:
            return f"a cell is longer than the limit of {longest:,} characters for {layout.kind}"
        return None

    return a, b, list(map(fault, table.rows, a, b))


def excerpt(row: Row) -> str:
    return " | ".join(row[:10])[:_SHOWN_CHARACTERS]


def _check_rejected(rejected: list[Rejected], kept: int, expected: bool) -> None:
    example = f" (on line {rejected[0].line}, {rejected[0].reason})" if rejected else ""
    if not kept:
        raise Refusal(f"No row holds two terms and a score{example}.")
    many = len(rejected) > max(_FEW_REJECTED, _FEW_REJECTED_SHARE * (total := kept + len(rejected)))
    if many and not expected:
        cause = f"Read this way, {len(rejected):,} of the {total:,} rows are left out{example}"
        raise Question(cause, "skip_rejected", {"true": f"use the other {kept:,}"})


def _is_remark(extra: Row, layout: Layout) -> bool:
    """Words after a score that follows both terms have pushed nothing along."""
    last = layout.score is not None and layout.score.position > max(layout.a.position, layout.b.position)
    return last and not any(map(is_number, extra))
