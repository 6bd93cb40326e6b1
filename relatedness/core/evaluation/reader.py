"""Read a file of human judgements as its authors saved it.

`read_pairs` does it all. The preview takes the three steps itself, to show what each one found.
"""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import agreement, row_means
from relatedness.core.evaluation.files import other_forms, workbooks
from relatedness.core.evaluation.files.decoding import Source, encoding_of, quoted, read_bytes, read_lines
from relatedness.core.evaluation.files.delimited import read_table
from relatedness.core.evaluation.files.escaping import unescaped
from relatedness.core.evaluation.files.grid import Grid, Row, is_number, numbers
from relatedness.core.evaluation.files.headings import take_header
from relatedness.core.evaluation.files.layout import Layout, choose_layout
from relatedness.core.evaluation.files.options import Options, Question
from relatedness.core.evaluation.judgements import Judgements, Kind, Rejected
from relatedness.core.linking.wikidata import prefixed

_NO_OPTIONS = Options()
_BREAK = re.compile(r"[\t\r\n]+")
_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
_COUNT = re.compile(r"(n ?= ?)?[\d.,]+( pairs| rows)?")
_COMMENTED_OUT = ("# ", "% ", "##", "//")
_TOTALS = "it is a row of totals"
_FEW_REJECTED, _FEW_REJECTED_SHARE = 4, 0.2  # Past both, the file has probably been misread.


def read_pairs(source: Source, options: Options = _NO_OPTIONS, gold: Source | None = None) -> Judgements:
    """`gold` is a second file that holds the scores: one a line, or a matrix over the first's lines.

    >>> read_pairs(b"Word 1;Word 2;Mean\\ncat;dog;7,85\\nsun;moon;7,4").human
    array([7.85, 7.4 ])
    """
    table = read_grid(source, options, gold)
    return collect(table, choose_layout(table, options), options)


def read_grid(source: Source, options: Options, gold: Source | None = None) -> Grid:
    data = read_bytes(source)
    if gold is None:
        if other_forms.is_ranking(table := _cells(data, options)):
            return other_forms.from_ranking(table)
    else:
        scores = _cells(read_bytes(gold), _NO_OPTIONS)
        if max(map(len, scores.rows)) > 2 or len(scores.rows) == len(scores.rows[0]) == 2:
            documents = filter(None, map(str.strip, read_lines(data, options.encoding)))
            return other_forms.from_matrix(list(documents), scores, options.decimal)
        table = other_forms.with_score_list(_cells(data, options), scores)
    if not (table := take_header(table, options.header)).rows:
        raise Refusal("The file has no rows of pairs, only a header or comments.")
    return other_forms.split_column(table, other_forms.joined_column(table))


def _cells(data: bytes, options: Options) -> Grid:
    if data.startswith(workbooks.SIGNATURES):
        table = workbooks.read_workbook(data, options.sheet)
    else:
        encoding = options.encoding or encoding_of(data)
        table = replace(read_table(read_lines(data, encoding), options.separator), encoding=encoding)
    if not table.rows:
        raise Refusal("The file is empty.")
    return table


def collect(table: Grid, layout: Layout, options: Options) -> Judgements:
    pairs, faulty = unscored_pairs(table, layout)
    ratings = np.array([numbers(table.column(rater.position), options.decimal) for rater in layout.raters]).T
    typed = table.column(layout.score.position) if layout.score else [""] * len(pairs)
    human = np.array(numbers(typed, options.decimal)) if layout.score else row_means(ratings)
    for at in np.flatnonzero(np.isnan(human)).tolist():
        reason = f"the score {quoted(typed[at])} is not a number" if typed[at] else "the score is missing"
        faulty.setdefault(at, _rejected(table, at, reason))
    kept = [at for at in range(len(pairs)) if at not in faulty]
    rejected = [line for at, line in sorted(faulty.items()) if (at, line.reason) != (len(pairs) - 1, _TOTALS)]
    _check_rejected(rejected, len(kept), bool(options.skip_rejected or table.partly_rated))
    if layout.kind == Kind.TEXTS and (options.a_wiki or options.b_wiki):
        raise Refusal("Only words and titles can be looked up in another wiki, and this file has texts.")
    a = prefixed(options.a_wiki, [pairs.a[at] for at in kept])
    b = prefixed(options.b_wiki, [pairs.b[at] for at in kept])
    agreed = agreement(ratings[kept]) if len(layout.raters) > 1 else None
    return Judgements(a, b, human[kept], layout.kind, layout.suffixes, rejected, agreed)


def unscored_pairs(table: Grid, layout: Layout) -> tuple[Judgements, dict[int, Rejected]]:
    """The terms of every row; and, by their positions, the rows that cannot be used."""
    # A document may stand in a thousand pairs.
    tidy = cache(lambda cell: unescaped(cell if cell.isprintable() else _BREAK.sub(" ", cell)))
    a, b = (list(map(tidy, table.column(column.position))) for column in (layout.a, layout.b))
    longest = limits.TEXT_CHARACTERS if layout.kind == Kind.TEXTS else limits.TERM_CHARACTERS
    longest -= len("[[]]") * (layout.kind == Kind.TITLES)
    # Words after a score that follows both terms are a remark, and have pushed nothing along.
    remarks = layout.score and layout.score.position > max(layout.a.position, layout.b.position)

    def fault(row: Row, first: str, second: str) -> str | None:
        if row[0].startswith(_COMMENTED_OUT) or (table.separator == " " and row[0] in ("#", "%")):
            return "it starts like a comment"
        if len(row) > layout.width and (not remarks or any(map(is_number, row[layout.width :]))):
            return f"it has {len(row)} cells, not {layout.width}: a separator inside a cell needs quotes"
        no_pair = not (first and second) or _COUNT.fullmatch(second)
        if no_pair and _SUMMARY.fullmatch(next(filter(None, row))):
            return _TOTALS
        if not (first and second):
            return "a term is missing"
        if len(first) > longest or len(second) > longest:
            return f"a cell is longer than the limit of {longest:,} characters for {layout.kind}"
        return None

    faulty = {at: _rejected(table, at, why) for at, why in enumerate(map(fault, table.rows, a, b)) if why}
    return Judgements(a, b, np.full(len(a), np.nan), layout.kind, layout.suffixes), faulty


def _rejected(table: Grid, at: int, reason: str) -> Rejected:
    return Rejected(table.lines[at], reason, " | ".join(table.rows[at][:10])[:120])


def _check_rejected(rejected: list[Rejected], kept: int, expected: bool) -> None:
    example = f" (on line {rejected[0].line}, {rejected[0].reason})" if rejected else ""
    if not kept:
        raise Refusal(f"No row holds two terms and a score{example}.")
    many = len(rejected) > max(_FEW_REJECTED, _FEW_REJECTED_SHARE * (total := kept + len(rejected)))
    if many and not expected:
        cause = f"Read this way, {len(rejected):,} of the {total:,} rows are left out{example}"
        raise Question(cause, "skip_rejected", {"true": f"use the other {kept:,}"})
