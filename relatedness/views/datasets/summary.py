"""What the preview and a dataset's page show of the pairs."""

from typing import Any

from relatedness.core.evaluation.files.grid import Grid
from relatedness.core.evaluation.files.layout import Layout
from relatedness.core.evaluation.judgements import Judgements

SHOWN_ROWS = 8
SHOWN_COLUMNS = 30
SHOWN_DUPLICATES = 10
SHOWN_REJECTED = 1_000


def summarise(judgements: Judgements) -> dict[str, Any]:
    duplicates = judgements.duplicates()
    return {
        "judgements": judgements,
        "lowest": judgements.human.min(),
        "highest": judgements.human.max(),
        "duplicate_count": len(duplicates),
        "duplicates": [(judgements.a[at], judgements.b[at]) for at in duplicates[:SHOWN_DUPLICATES]],
        "rejected": judgements.rejected[:SHOWN_REJECTED],
        "rejected_count": len(judgements.rejected),
    }


def sample_of(table: Grid, layout: Layout | None) -> dict[str, Any]:
    """The first rows of the file, and the part that each column plays."""
    roles = {}
    if layout:
        roles = {rater.position: "rater" for rater in layout.raters}
        chosen = [(layout.a, "first term"), (layout.b, "second term"), (layout.score, "score")]
        roles |= {column.position: role for column, role in chosen if column}
    rows = [table.headings, *table.rows[:SHOWN_ROWS]]
    width = min(max(map(len, rows)), SHOWN_COLUMNS)
    headings, *cells = [(row + [""] * width)[:width] for row in rows]
    return {
        "columns": [(heading, roles.get(position)) for position, heading in enumerate(headings)],
        "rows": list(zip(table.lines, cells, strict=False)),
    }
