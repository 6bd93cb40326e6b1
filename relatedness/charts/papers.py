"""The figures of the two papers."""

import numpy as np
import plotly.graph_objects as go

from relatedness.charts.theme import AMBER, GREY, TEAL, figure
from relatedness.core.evaluation.papers.experiments import BASELINES, Findings
from relatedness.core.evaluation.papers.tables import PUBLISHED_MEAN_PATH
from relatedness.core.wiki import measure_named

HEIGHT = 260


def times(seconds: Findings) -> go.Figure:
    milliseconds = [1000 * seconds[name] for name in BASELINES]
    bars = go.Bar(
        x=[measure_named(name).title for name in BASELINES],
        y=milliseconds,
        texttemplate="%{y:,.2f}",
        hovertemplate="%{x}: %{y:,.2f} ms<extra></extra>",
    )
    return figure(bars, height=HEIGHT, yaxis_title="Milliseconds")


def sorted_scores(curves: Findings, name: str) -> go.Figure:
    """One of the three curves. A measured one is drawn over the human one."""
    lines = [_curve(curves, "human", {"color": AMBER if name == "human" else GREY, "dash": "dot"})]
    if name != "human":
        lines.append(_curve(curves, name, {"color": TEAL}))
    return figure(
        *lines,
        height=HEIGHT,
        showlegend=False,
        xaxis_title="Pairs, from lowest to highest",
        yaxis={"title": "Score", "range": [-0.03, 1.03]},
    )


def path_lengths(paths: Findings) -> go.Figure:
    shares = np.array(paths["counts"][1:]) / paths["sampled"]
    bars = go.Bar(
        x=list(range(1, len(shares) + 1)),
        y=shares.tolist(),
        hovertemplate="%{x} links: %{y:.1%} of pairs<extra></extra>",
    )
    drawn = figure(
        bars,
        height=300,
        xaxis={"title": "Links on the shortest path", "dtick": len(shares) // 16 + 1},
        yaxis={"title": "Share of sampled pairs", "tickformat": ".0%"},
    )
    line = {"color": AMBER, "dash": "dash", "width": 2}
    return drawn.add_shape(
        type="line", x0=PUBLISHED_MEAN_PATH, x1=PUBLISHED_MEAN_PATH, yref="paper", y0=0, y1=1, line=line
    )


def _curve(curves: Findings, name: str, line: dict[str, str]) -> go.Scatter:
    points = curves[name]["points"]
    return go.Scatter(
        x=np.linspace(1, curves["pairs"], len(points)).round().tolist(),
        y=points,
        mode="lines",
        line=line,
        hovertemplate=f"{name}: %{{y:.3f}}<extra></extra>",
    )
