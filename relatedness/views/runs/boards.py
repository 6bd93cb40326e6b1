"""Tables of systems by datasets: a wiki's leaderboard, and the runs of one batch."""

import json
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from relatedness.charts.runs import across_datasets
from relatedness.core.errors import NotFound
from relatedness.core.evaluation.reports.leaderboard import Leaderboard, leaderboard
from relatedness.core.evaluation.runs import STATISTICS, VIEWS, Record
from relatedness.core.storage import library
from relatedness.models.jobs import Job
from relatedness.models.runs import Run
from relatedness.throttle import PAIRS_A_RECORD, charge
from relatedness.views.attachments import attachment
from relatedness.views.chosen_wiki import chosen_name
from relatedness.views.runs.asked import pick

DATASETS_A_PAGE = 50
# Which pairs are common depends on the run, so a table over several runs has no such view.
BOARD_VIEWS = {view: title for view, title in VIEWS.items() if view != "common"}

Context = dict[str, Any]


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    context = _leaderboard(request)
    manifest, board = context["manifest"], context["table"]
    context |= {
        "superseded": manifest and manifest["build"] not in {loaded.build for loaded in library.manifests()},
        "figure": across_datasets(board)
        if any(cell.standing for row in board.rows for cell in row.cells)
        else None,
    }
    return render(request, "runs/leaderboard.html", context | _switches(request))


@require_safe
def download(request: HttpRequest, name: str) -> FileResponse:
    table: Leaderboard = _leaderboard(request)["table"]
    files = {
        "leaderboard.tex": table.latex,
        "leaderboard.md": table.markdown,
        "leaderboard.csv": table.csv,
        "leaderboard.json": lambda: json.dumps(list(table.entries())),
    }
    if name not in files:
        raise Http404
    return attachment(name, [files[name]()])


@require_safe
def batch(request: HttpRequest, pk: int) -> HttpResponse:
    runs = Run.objects.visible_to(request.user).filter(job=pk)
    if not runs.exists():
        raise Http404
    finished = runs.of_pairs()
    charge(request, pairs=finished.count() * PAIRS_A_RECORD)
    by_wiki = {wiki: finished.filter(wiki=wiki).records(finished.datasets()) for wiki in finished.wikis()}
    context = {
        "job": Job.objects.visible_to(request.user).filter(pk=pk).first(),
        "runs": runs.listed().reverse(),
        "tables": {wiki: _table(request, records) for wiki, records in by_wiki.items() if records},
    }
    return render(request, "runs/batch.html", context | _switches(request))


def _leaderboard(request: HttpRequest) -> Context:
    """The table that the address asks for, and what else it could have asked for."""
    runs = Run.objects.visible_to(request.user).of_pairs()
    with_runs = runs.wikis()
    wikis = sorted(dict.fromkeys(library.names() + with_runs), key=lambda name: name not in with_runs)
    if (wiki := chosen_name(request) or next(iter(wikis), "")) and wiki not in wikis:
        raise NotFound(f"There is no wiki named {wiki}, and no run on one.")
    runs = runs.on_latest_build(wiki)
    page = Paginator(runs.datasets(), DATASETS_A_PAGE).get_page(request.GET.get("page"))
    charge(request, pairs=len(page) * PAIRS_A_RECORD)
    records = runs.records(page)
    whole, asked = leaderboard(records), request.GET
    columns = {each.dataset["id"]: each for each in whole.columns}
    # A choice that has since gone is passed over, and with none left everything shows.
    ticked = [each for pk, each in columns.items() if str(pk) in asked.getlist("dataset")] or whole.columns
    systems = [row.label for row in whole.rows if row.label in asked.getlist("system")]
    table = _table(
        request,
        records,
        systems=systems,
        datasets=[each.name for each in ticked],
        intervals=asked.get("intervals") == "yes",
        published=asked.get("published") != "no",
    )
    return {
        "wikis": wikis,
        "wiki": wiki,
        "manifest": runs.values_list("manifest", flat=True).first(),
        "page": page,
        "table": table,
        "columns": [(pk, each.name, each in ticked) for pk, each in columns.items()],
        "systems": [(row.label, row.label in systems or not systems) for row in whole.rows],
    }


def _table(request: HttpRequest, records: list[Record], **choices: Any) -> Leaderboard:
    return leaderboard(
        records, pick(request, "view", BOARD_VIEWS), pick(request, "statistic", STATISTICS), **choices
    )


def _switches(request: HttpRequest) -> Context:
    view, statistic = pick(request, "view", BOARD_VIEWS), pick(request, "statistic", STATISTICS)
    return {"views": BOARD_VIEWS, "view": view, "statistic": statistic, "label": STATISTICS[statistic]}
