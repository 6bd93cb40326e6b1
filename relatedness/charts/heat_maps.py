"""The scores of terms with terms, as heat maps."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from relatedness.charts.clusters import cluster
from relatedness.charts.theme import AMBER, figure, plain
from relatedness.core.measures.matching import Match

LABEL_CHARACTERS = 24


def clustered(terms: Sequence[str], scores: np.ndarray) -> go.Figure:
    order, _ = cluster(scores)
    labels = _labels([terms[at] for at in order])
    return _heat_map(labels, labels, scores[np.ix_(order, order)])


def matched(
    first: Sequence[str], second: Sequence[str], scores: np.ndarray, matches: Sequence[Match], limit: int
) -> go.Figure:
    """Up to `limit` terms of each text. The matched pairs come first, so they lie on the diagonal."""
    rows = list(dict.fromkeys([*(match.row for match in matches), *range(len(first))]))[:limit]
    columns = list(dict.fromkeys([*(match.column for match in matches), *range(len(second))]))[:limit]
    y, x = _labels([first[at] for at in rows]), _labels([second[at] for at in columns])
    marker = {"color": AMBER, "size": 9, "line": {"color": "white", "width": 1.5}}
    dots = go.Scatter(
        x=x[: len(matches)], y=y[: len(matches)], mode="markers", marker=marker, hoverinfo="skip"
    )
    return _heat_map(y, x, scores[np.ix_(rows, columns)]).add_trace(dots)


def _heat_map(rows: list[str], columns: list[str], scores: np.ndarray) -> go.Figure:
    gap = 1 if len(rows) <= 60 else 0
    cells = go.Heatmap(
        x=columns,
        y=rows,
        z=scores.astype(np.float32),
        zmin=0,
        zmax=1,
        xgap=gap,
        ygap=gap,
        hoverongaps=False,
        hovertemplate="%{y} and %{x}: <b>%{z:.2f}</b><extra></extra>",
    )
    axis = {"type": "category", "showgrid": False, "zeroline": False}
    return figure(
        cells,
        height=min(220 + 22 * len(rows), 900),
        showlegend=False,
        xaxis=axis | {"range": [-0.5, len(columns) - 0.5]},
        yaxis=axis | {"range": [len(rows) - 0.5, -0.5]},
    )


def _labels(terms: Sequence[str]) -> list[str]:
    """Plotly merges equal labels, so those that shortening makes equal get a number."""
    seen: Counter[str] = Counter()
    labels = []
    for label in (plain(term, LABEL_CHARACTERS) for term in terms):
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return labels
