"""The scores of terms with terms, as heat maps."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from relatedness.charts.theme import AMBER, GREY, figure, plain

LABEL_CHARACTERS = 24
MOST_WITH_FIGURES = 20


class Heading(NamedTuple):
    """Of a row or a column."""

    name: str
    term: str  # what to compare, to get the same score


def grouped(terms: list[Heading], scores: np.ndarray, sizes: Sequence[int]) -> go.Figure:
    """The terms come group by group, and each group's square gets a frame."""
    edges = np.cumsum([0, *sizes]) - 0.5
    frames = [
        {"type": "rect", "x0": start, "x1": end, "y0": start, "y1": end, "line": {"color": GREY, "width": 2}}
        for start, end in pairwise(edges.tolist())
    ]
    return _heat_map(terms, terms, scores).update_layout(shapes=frames)


def matched(
    first: Sequence[Heading],
    second: Sequence[Heading],
    scores: np.ndarray,
    matches: Sequence[tuple[int, int]],
    limit: int,
) -> go.Figure:
    """Up to `limit` terms of each text. The matched pairs come first, so they lie on the diagonal."""
    rows = list(dict.fromkeys([*(row for row, _ in matches), *range(len(first))]))[:limit]
    columns = list(dict.fromkeys([*(column for _, column in matches), *range(len(second))]))[:limit]
    drawn = _heat_map(
        [first[at] for at in rows], [second[at] for at in columns], scores[np.ix_(rows, columns)]
    )
    x, y = drawn.data[0].x[: len(matches)], drawn.data[0].y[: len(matches)]
    marker = {"color": AMBER, "size": 9, "line": {"color": "white", "width": 1.5}}
    return drawn.add_trace(go.Scatter(x=x, y=y, mode="markers", marker=marker, hoverinfo="skip"))


def _heat_map(rows: list[Heading], columns: list[Heading], scores: np.ndarray) -> go.Figure:
    """heat_map.js reads a cell out from `meta` and from the scores, which plotly sends as bytes."""
    gap = 1 if len(rows) <= 60 else 0
    cells = go.Heatmap(
        x=_labels(columns),
        y=_labels(rows),
        z=scores.astype(np.float32),
        zmin=0,
        zmax=1,
        xgap=gap,
        ygap=gap,
        hoverongaps=False,
        hovertemplate="%{y} and %{x}: <b>%{z:.2f}</b><extra></extra>",
        texttemplate="%{z:.2f}" if rows is columns and len(rows) <= MOST_WITH_FIGURES else None,
        textfont={"size": 11},
    )
    axis = {"type": "category", "showgrid": False, "zeroline": False}
    return figure(
        cells,
        height=min(200 + 26 * len(rows), 900),
        showlegend=False,
        meta={"rows": list(map(list, rows)), "columns": list(map(list, columns))},
        xaxis=axis | {"range": [-0.5, len(columns) - 0.5]},
        yaxis=axis | {"range": [len(rows) - 0.5, -0.5]},
    )


def _labels(headings: Sequence[Heading]) -> list[str]:
    """Plotly merges equal labels, so those that shortening makes equal get a number."""
    seen: Counter[str] = Counter()
    labels = []
    for label in (plain(heading.name, LABEL_CHARACTERS) for heading in headings):
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return labels
