"""Benchmarks that are not one table of scored pairs, turned into one."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.grid import Grid, numbers
from relatedness.core.evaluation.files.headings import names_terms
from relatedness.core.evaluation.files.layout import describe_columns

_JOINT = re.compile(r"[\n\t]+|\\n")


def is_ranking(table: Grid) -> bool:
    """KORE's form: a term alone on a line, then its related terms indented by a tab, closest first."""
    indented = sum(len(row) == 2 and not row[0] for row in table.rows)
    seeds = sum(len(row) == 1 for row in table.rows)
    return table.separator == "\t" and seeds + indented == len(table.rows) and 0 < 2 * seeds <= indented


def from_ranking(table: Grid) -> Grid:
    """The last of a list scores 1, the one before it 2, and so on."""
    rows, lines, seed = [], [], ""
    for indented, group in groupby(zip(table.rows, table.lines, strict=True), lambda item: not item[0][0]):
        listed = list(group)
        if not indented:
            seed = listed[-1][0][0]
            continue
        rows += [[seed, row[1], str(len(listed) - rank)] for rank, (row, _) in enumerate(listed)]
        lines += [line for _, line in listed]
    return replace(table, rows=rows, lines=lines, headings=["term 1", "term 2", "score"])


def joined_column(table: Grid) -> int | None:
    """SemRel's form: one column holds both texts, each on a line of its own."""
    columns = describe_columns(table)
    joined = [
        c for c in columns if sum(len(_JOINT.split(cell)) == 2 for cell in c.cells) > 0.8 * len(c.cells)
    ]
    terms = [c for c in columns if c not in joined and (c.long or (c.named_term and not c.ids))]
    return joined[0].position if len(joined) == 1 and not terms else None


def split_column(table: Grid, at: int | None) -> Grid:
    """A cell that does not hold two lines leaves the second text missing."""
    if at is None:
        return table
    halves = ([part.strip() for part in _JOINT.split(cell)] for cell in table.column(at))
    both = (parts if len(parts) == 2 else [" ".join(parts), ""] for parts in halves)
    rows = [[*row[:at], *texts, *row[at + 1 :]] for row, texts in zip(table.rows, both, strict=True)]
    named = table.headings and [*table.headings[:at], "sentence 1", "sentence 2", *table.headings[at + 1 :]]
    return replace(table, rows=rows, headings=named)


def with_score_list(pairs: Grid, scores: Grid) -> Grid:
    """SemEval's form: line n of the second file scores line n of the first, or is blank."""
    cells = scores.column(0)
    if len(cells) == len(pairs.rows) - 1 and names_terms(pairs.rows[0]):
        cells.insert(0, "score")
    if len(cells) != len(pairs.rows):
        if scores.lines[-1] == len(cells) or not set(scores.lines) <= set(pairs.lines):  # No gap explains it.
            raise Refusal(f"The first file has {len(pairs.rows):,} rows, but the second has {len(cells):,}.")
        by_line = dict(zip(scores.lines, cells, strict=True))
        cells = [by_line.get(line, "") for line in pairs.lines]
    width = max(map(len, pairs.rows))
    rows = [[*row, *[""] * (width - len(row)), cell] for row, cell in zip(pairs.rows, cells, strict=True)]
    return replace(pairs, rows=rows, partly_rated=not all(cells))


def from_matrix(documents: list[str], matrix: Grid, decimal: str | None) -> Grid:
    """Lee's form: every two documents are a pair. The matrix may be whole, or either triangle."""
    if (count := len(documents)) < 2:
        raise Refusal("The first file needs two documents or more, one a line.")
    limits.check(count * (count - 1) // 2, limits.DATASET_ROWS, "pairs of documents")
    limits.check((count - 1) * sum(map(len, documents)), limits.PAIRED_CHARACTERS, "characters in all pairs")
    rows = matrix.rows[len(matrix.rows) == count + 1 :]  # without labels above, and then without those beside
    if (width := max(map(len, rows))) == count + 1:
        rows, width = [row[1:] for row in rows], count
    if not len(rows) == width == count:
        size = f"{len(rows):,} by {width:,}"
        raise Refusal(f"The first file has {count:,} documents, one a line, but the matrix is {size}.")
    upper = len(rows[-1]) == 1
    padded = [[""] * (count - len(row)) + row if upper else row + [""] * (count - len(row)) for row in rows]
    scores = np.reshape(numbers([cell for row in padded for cell in row], decimal), (count, count))
    first, second = np.triu_indices(count, 1)
    halves = [half for half in (scores[first, second], scores[second, first]) if np.nan_to_num(half).any()]
    values = np.mean(halves, axis=0) if halves else scores[first, second]
    cells = zip(first.tolist(), second.tolist(), values.tolist(), strict=True)
    rows = [[documents[a], documents[b], repr(value)] for a, b, value in cells]
    lines = np.array(matrix.lines[-count:])[first].tolist()
    return Grid(rows, lines, headings=["document 1", "document 2", "score"])
