"""Tables of measures by datasets: a wiki's leaderboard, and the runs of one batch."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from relatedness.charts.runs import LABELS
from relatedness.core.evaluation.leaderboard import Leaderboard, leaderboard
from relatedness.core.evaluation.results import STATISTICS, VIEWS
from relatedness.core.storage import library
from relatedness.models.jobs import Job
from relatedness.models.runs import Run, RunQuerySet
from relatedness.views.runs.asked import pick

DATASETS_SHOWN = 12
# Which pairs are common depends on the run, so a table over several runs has no such view.
BOARD_VIEWS = {view: title for view, title in VIEWS.items() if view != "common"}


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    wikis, wiki, runs = leaderboard_runs(request)
    board = board_of(request, runs, DATASETS_SHOWN)
    manifest = runs.values_list("manifest", flat=True).first()
    context = {
        "wikis": wikis,
        "wiki": wiki,
        "board": board,
        "manifest": manifest,
        "superseded": manifest and manifest["build"] not in {loaded.build for loaded in library.manifests()},
    }
    return render(request, "runs/leaderboard.html", context | _switches(board))


@require_safe
def batch(request: HttpRequest, pk: int) -> HttpResponse:
    runs = Run.objects.visible_to(request.user).filter(job=pk)
    if not runs.exists():
        raise Http404
    boards = {wiki: board_of(request, runs.finished().filter(wiki=wiki)) for wiki in runs.wikis()}
    context = {
        "job": Job.objects.visible_to(request.user).filter(pk=pk).first(),
        "runs": runs.listed().reverse(),
        "boards": {wiki: board for wiki, board in boards.items() if board.rows},
    }
    return render(request, "runs/batch.html", context | _switches(next(iter(boards.values()))))


def leaderboard_runs(request: HttpRequest) -> tuple[list[str], str, RunQuerySet]:
    """The wikis on offer, those with runs first; the one asked for; and its runs."""
    runs = Run.objects.visible_to(request.user).finished()
    loaded, with_runs = library.names(), runs.wikis()
    wikis = sorted(dict.fromkeys(loaded + with_runs), key=lambda name: name not in with_runs)
    wiki = pick(request, "wiki", wikis or [""])
    return wikis, wiki, runs.on_latest_build(wiki)


def board_of(request: HttpRequest, runs: RunQuerySet, width: int | None = None) -> Leaderboard:
    view, statistic = pick(request, "view", BOARD_VIEWS), pick(request, "statistic", STATISTICS)
    return leaderboard(runs.entries(), view, statistic, width)


def _switches(board: Leaderboard) -> dict[str, Any]:
    return {
        "views": BOARD_VIEWS,
        "view": board.view,
        "statistic": board.statistic,
        "label": LABELS[board.statistic],
    }
