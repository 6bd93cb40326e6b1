"""The figures of a benchmark run. Each is drawn from a bounded number of points."""

from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

from relatedness.charts.theme import AMBER, GREY, RED, TEAL, figure, plain
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reports.leaderboard import Leaderboard
from relatedness.core.evaluation.runs import STATISTICS, Results, Statistic

SCATTER_POINTS = 2000
CURVES_SHOWN = 4
ALL_NAMED = 6
SYSTEMS_SHOWN = 8


def bars(results: Results, view: str, statistic: Statistic, ceiling: float | None) -> go.Figure:
    """`results` are in order, and all have a correlation in this view."""
    estimates = [result["views"][view] for result in results.values()]
    values = np.array([estimate[statistic] for estimate in estimates])
    intervals = np.array([estimate["intervals"][statistic] for estimate in estimates])
    low, high = intervals.T
    chart = figure(
        go.Bar(
            x=values,
            y=[plain(name) for name in results],
            orientation="h",
            marker_color=_colours(results),
            error_x={"array": (high - values).clip(0), "arrayminus": (values - low).clip(0)},
            customdata=intervals,
            hovertemplate="%{y}: %{x:.3f} [%{customdata[0]:.3f}, %{customdata[1]:.3f}]<extra></extra>",
        ),
        height=_height(results),
        bargap=0.35 if len(results) > 2 else 0.6,
        xaxis={"title": STATISTICS[statistic], "range": [min(0, low.min() - 0.02), 1]},
        yaxis={"type": "category", "autorange": "reversed", "ticklabelstandoff": 6},
    )
    if ceiling is not None:
        line = {"dash": "dot", "color": GREY}
        chart.add_vline(ceiling, line=line, annotation_text="raters", annotation_position="top")
    return chart


def across_datasets(board: Leaderboard) -> go.Figure:
    """A dot for each system on each dataset. Only the first few systems show until the legend is clicked."""
    names = ["<br>".join(map(plain, wrap(dataset.name, 18))) for dataset in board.columns]
    places, shown, traces = np.arange(len(names)), min(len(board.rows), SYSTEMS_SHOWN), []
    for at, row in enumerate(board.rows):
        values = np.array([cell.value for cell in row.cells], float)
        low, high = np.array([cell.interval or [np.nan, np.nan] for cell in row.cells], float).T
        errors = {
            "array": (high - values).clip(0),
            "arrayminus": (values - low).clip(0),
            "width": 0,
            "thickness": 1,
        }
        traces.append(
            go.Scatter(
                x=values,
                y=places + (at % shown - (shown - 1) / 2) / (shown + 2),
                name=plain(row.label),
                text=names,
                mode="markers",
                marker={"size": 8, "symbol": at % SYSTEMS_SHOWN},
                error_x=errors | {"visible": board.intervals},
                visible=at < shown or "legendonly",
                hovertemplate="%{fullData.name} on %{text}: %{x:.3f}<extra></extra>",
            )
        )
    band = {
        "type": "rect",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "fillcolor": GREY,
        "opacity": 0.1,
        "line_width": 0,
    }
    return figure(
        *traces,
        height=140 + len(names) * max(44, 11 * (shown + 2)),
        showlegend=True,
        xaxis_title=STATISTICS[board.statistic],
        yaxis={
            "tickvals": places,
            "ticktext": names,
            "range": [len(names) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
            "ticklabelstandoff": 6,
        },
        shapes=[band | {"y0": place - 0.5, "y1": place + 0.5} for place in range(1, len(names), 2)],
    )


def time_against_accuracy(results: Results, view: str, statistic: Statistic) -> go.Figure:
    """Of many measures, only those that no faster one beats are named, so that labels do not pile up."""
    points = sorted(
        (result["seconds"], result["views"][view][statistic], name) for name, result in results.items()
    )
    seconds, values, names = (np.array(column) for column in zip(*points, strict=True))
    unbeaten = values > np.maximum.accumulate(np.r_[-np.inf, values[:-1]])
    hover = "%{text}: %{y:.3f} in %{x:.3~r} s<extra></extra>"

    def trace(chosen: np.ndarray, mode: str, colour: str) -> go.Scatter:
        return go.Scatter(
            x=seconds[chosen],
            y=values[chosen],
            text=names[chosen],
            mode=mode,
            marker={"size": 10, "color": colour},
            line={"width": 1, "dash": "dot"},
            textposition=np.resize(["top center", "bottom center"], len(names))[chosen],
            cliponaxis=False,
            hovertemplate=hover,
        )

    span = np.log10(seconds[[0, -1]]) + np.array([-0.5, 0.5])
    return figure(
        trace(~unbeaten, "markers+text" if len(results) <= ALL_NAMED else "markers", GREY),
        trace(unbeaten, "lines+markers+text", TEAL),
        height=_height(results),
        showlegend=False,
        xaxis={"title": "Seconds for all pairs", "type": "log", "range": span, "dtick": 1},
        yaxis_title=STATISTICS[statistic],
    )


def distributions(human: list[float], curves: dict[str, list[float]], results: Results) -> go.Figure:
    """Human scores, and uploaded ones outside it, are stretched to the measures' range of 0 to 1."""

    def line(name: str, values: list[float], stretch: bool, **style: object) -> go.Scatter:
        y = np.array(values)
        if stretch:
            y = y / (np.abs(y).max() or 1)
            y = (y - y[0]) / (y[-1] - y[0] or 1)
        return go.Scatter(x=np.linspace(0, 1, len(y)), y=y, name=plain(name, 24), mode="lines", **style)

    lines = [
        line(name, values, values[0] < 0 or values[-1] > 1, visible=place < CURVES_SHOWN or "legendonly")
        for place, name in enumerate(results)
        if (values := curves[name])
    ]
    return figure(
        *lines,
        line("people", human, True, legendrank=0, line={"color": GREY, "width": 3, "dash": "dot"}),
        height=440,
        xaxis={"title": "Scored pairs, lowest first", "tickformat": ".0%"},
        yaxis={"title": "Score", "hoverformat": ".3f"},
        legend={"font": {"size": 11}, "maxheight": 0.35},
    )


def agreement(found: dict[str, list], results: Results) -> go.Figure:
    names = [name for name in results if name in found["measures"]]
    crowded = len(names) > 8
    order = [found["measures"].index(name) for name in names]
    matrix, labels = np.array(found["spearman"])[np.ix_(order, order)], [plain(name) for name in names]
    return figure(
        go.Heatmap(
            z=matrix,
            x=labels,
            y=labels,
            zmin=min(0, matrix.min()),
            zmax=1,
            xgap=2,
            ygap=2,
            texttemplate="" if crowded else "%{z:.2f}",
            hovertemplate="%{y} and %{x}: ρ = %{z:.3f}<extra></extra>",
        ),
        height=440,
        xaxis={"type": "category", "showgrid": False, "dtick": 1, "tickangle": -90 if crowded else -45},
        yaxis={"type": "category", "showgrid": False, "dtick": 1, "autorange": "reversed"},
    )


def scatter(judgements: Judgements, scores: Floats, gaps: Floats, measure: str) -> go.Figure:
    """The scored pairs, or a fixed sample of them, coloured by how far the measure is from people."""
    shown = np.flatnonzero(~np.isnan(scores))
    if len(shown) > SCATTER_POINTS:
        shown = np.random.default_rng(0).choice(shown, SCATTER_POINTS, replace=False)
    return figure(
        go.Scatter(
            x=judgements.human[shown],
            y=scores[shown],
            text=[f"{plain(judgements.a[pair], 50)} – {plain(judgements.b[pair], 50)}" for pair in shown],
            mode="markers",
            marker={
                "size": 7 if len(shown) < 500 else 5,
                "opacity": 0.75,
                "color": np.abs(gaps[shown]).round(),
                "colorscale": [[0, TEAL], [0.4, TEAL], [0.7, AMBER], [1, RED]],
                "cmin": 0,
                "cmax": 75,
            },
            hovertemplate="%{text}<br>people %{x:.4~g}, measure %{y:.3f}<extra></extra>",
        ),
        xaxis_title="Human score",
        yaxis_title=plain(measure),
    )


def _height(results: Results) -> int:
    return max(220, 110 + 30 * len(results))


def _colours(results: Results) -> list[str]:
    return [AMBER if result["outside"] else TEAL for result in results.values()]
