"""The short leaderboard that other pages include, and the ways in which benchmark figures are written."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import template

from relatedness.core.evaluation.reports.leaderboard import leaderboard
from relatedness.models.runs import Run

register = template.Library()


@register.inclusion_tag("runs/_short_board.html", takes_context=True, name="leaderboard")
def short_leaderboard(
    context: template.RequestContext, wiki: str, rows: int = 6, width: int = 3
) -> dict[str, Any]:
    runs = Run.objects.visible_to(context.request.user).on_latest_build(wiki)
    board = leaderboard(runs.records(runs.datasets()[:width]))
    return {"wiki": wiki, "table": replace(board, rows=board.rows[:rows]), "short": True}


@register.filter
def at(mapping: Mapping[str, Any], key: str) -> Any:
    return mapping.get(key)


@register.filter
def rows(mapping: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """In a template, `.items` would find a system or a wiki that someone has named "items"."""
    return list(mapping.items())


@register.filter
def figure(value: float | None, sign: str = "") -> str:
    """Three decimals, and a real minus sign."""
    return "–" if value is None else f"{value:{sign}z.3f}".replace("-", "−")


@register.filter
def interval(bounds: list[float], sign: str = "") -> str:
    return f"[{figure(bounds[0], sign)}, {figure(bounds[1], sign)}]"


@register.filter
def share(value: float) -> str:
    """A percentage that says 0 or 100 only if it is so."""
    return f"{min(max(value, 0.01), 0.99) if 0 < value < 1 else value:.0%}"


@register.filter
def seconds(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value * 1000:.3g} ms" if value < 0.999 else f"{value:,.1f} s"
