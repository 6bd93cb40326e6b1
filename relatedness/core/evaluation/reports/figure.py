"""A leaderboard as a figure for a paper."""

from itertools import cycle
from textwrap import fill

import numpy as np
from matplotlib.figure import Figure

from relatedness.core.evaluation.reports.standings import Row

COLUMN_INCHES = 3.5
# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers do so in black and white.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
MARKERS = "osD^vPX<>*"


def dot_plot(datasets: list[str], rows: list[Row], label: str, intervals: bool) -> Figure:
    count, places, dots = len(rows), np.arange(len(datasets)), []
    height = 0.7 + 0.08 * count + len(datasets) * max(0.3, 0.075 * (count + 2))
    figure = Figure((COLUMN_INCHES, min(height, 100)), layout="constrained", facecolor="white")
    axes = figure.subplots()
    for at, (row, colour, marker) in enumerate(zip(rows, cycle(COLOURS), cycle(MARKERS))):
        y = places + (at - (count - 1) / 2) / (count + 2)
        values = np.array([cell.value for cell in row.cells], float)
        dots += axes.plot(values, y, marker, color=colour, markersize=3.5)
        if intervals:
            low, high = np.array([cell.interval or [np.nan, np.nan] for cell in row.cells], float).T
            axes.hlines(y, low, high, colour, linewidth=0.8)
    for place in places[1::2]:
        axes.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
    axes.set_yticks(places, [_wrapped(name, 16) for name in datasets])
    axes.set(ylim=(len(places) - 0.5, -0.5), axisbelow=True)
    axes.set_xlabel(label, fontsize=8)
    axes.tick_params(labelsize=7, left=False)
    axes.grid(axis="x", color="#d9d9d9", linewidth=0.5)
    axes.spines[["top", "right", "left"]].set_visible(False)
    names = [_wrapped(row.label, 24) for row in rows]
    across = 3 if max(map(len, names), default=0) <= 15 else 2
    compact = {"fontsize": 7, "frameon": False, "handletextpad": 0.1, "columnspacing": 1}
    figure.legend(dots, names, loc="outside upper center", ncols=across, **compact)
    return figure


def _wrapped(name: str, width: int) -> str:
    """matplotlib would read what stands between dollar signs as mathematics."""
    return fill(name, width).replace("$", r"\$")
