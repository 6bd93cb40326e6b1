"""A run's page. htmx asks for one section of it at a time, and gets only that worked out."""

from collections import Counter
from typing import Any

import numpy as np
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from relatedness.charts import runs as charts
from relatedness.core.evaluation.reports import exports
from relatedness.core.evaluation.runs import (
    CAUSES,
    READINGS,
    STATISTICS,
    VIEWS,
    Results,
    Statistic,
    against_others,
    best_first,
    explanations,
    views_beside,
)
from relatedness.core.evaluation.statistics import disagreements
from relatedness.core.storage import library
from relatedness.models.jobs import Job
from relatedness.models.runs import Run
from relatedness.throttle import charge
from relatedness.views import marked_texts
from relatedness.views.runs.asked import pick, run_with_pairs, visible_run

PAIRS_A_PAGE = 25
LISTS_SHOWN = 100
UNKNOWN_TERMS_SHOWN = 300
LONGEST_ADDRESS = 2000
HEADINGS = {"line": "No.", "a": "First", "b": "Second", "human": "People", "score": "Score", "gap": "Gap"}
SORTS = ["-gap", *(sign + column for column in HEADINGS for sign in ("", "-"))]

Context = dict[str, Any]


@require_safe
@vary_on_headers("HX-Target")
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    run = visible_run(request, pk)
    charge(request, pairs=run.dataset.reading_cost)
    build = next((wiki.build for wiki in library.manifests() if wiki.name == run.wiki), None)
    context: Context = {
        "run": run,
        "dataset": run.about_dataset(),
        "editable": Run.objects.editable_by(request.user).contains(run),
        "wiki_loaded": build is not None,
        "same_build": build == run.manifest["build"],
    }
    if not run.finished:
        context["job"] = Job.objects.visible_to(request.user).filter(runs=run).first()
    if run.dataset.is_marked:
        return marked_texts.run_page(request, run, context)
    if not run.finished:
        return render(request, "runs/detail.html", context)
    view, statistic = pick(request, "view", VIEWS), pick(request, "statistic", STATISTICS)
    results = best_first(run.results, view, statistic)
    context |= {"view": view, "statistic": statistic, "results": results, "label": STATISTICS[statistic]}
    section = request.headers.get("HX-Target")
    if section in ("errors", "pairs") and run.shows_pairs:
        return render(request, f"runs/_{section}.html", context | _errors(request, run, results))
    context |= _tests(request, run, results, view, statistic)
    if section == "tests":
        return render(request, "runs/_tests.html", context)
    context |= _overview(run, results, view, statistic)
    if run.shows_pairs:
        context |= _errors(request, run, results)
    return render(request, "runs/detail.html", context)


@require_safe
def comparison(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """Leads to the page that explains one pair, numbered from 1."""
    run = run_with_pairs(request, pk)
    charge(request, pairs=run.dataset.reading_cost)
    if not 1 <= number <= run.dataset.size:
        raise Http404
    judgements = run.dataset.judgements()
    items = judgements.a[number - 1], judgements.b[number - 1]
    a, b = map(judgements.query, items)
    page = "explore:texts" if run.dataset.texts else "explore:compare"
    address = reverse(page, query={"a": a, "b": b, "wiki": run.wiki})
    if run.dataset.texts and len(address) > LONGEST_ADDRESS:
        return render(request, "runs/long_pair.html", {"run": run, "number": number, "a": a, "b": b})
    return redirect(address)


def _overview(run: Run, results: Results, view: str, statistic: Statistic) -> Context:
    defined = {name: result for name, result in results.items() if not result["views"][view]["undefined"]}
    timed = {name: result for name, result in defined.items() if result["seconds"]}
    raters, analysis = run.dataset.agreement, run.analysis
    ceiling = raters["with_others"] if raters and statistic == "spearman" else None
    return {
        "lists": _lists(run),
        "readings": READINGS.items(),
        "views": VIEWS,
        "statistics": STATISTICS,
        "columns": views_beside(view),
        "leader": next(iter(defined.items()), None),
        "notes": explanations(results, views_beside(view)),
        "bars": defined and charts.bars(defined, view, statistic, ceiling),
        "speed": timed and charts.time_against_accuracy(timed, view, statistic),
        "distributions": charts.distributions(analysis["human_curve"], analysis["curves"], results),
        "agreement": analysis["agreement"]["spearman"] and charts.agreement(analysis["agreement"], results),
        "latex": exports.results_table(run.as_json(pairs=False), view),
    }


def _lists(run: Run) -> Context | None:
    """For ranked lists. Whoever may not see the pairs gets numbers in place of the lists' terms."""
    means = [(name, result["lists"]) for name, result in run.results.items() if "lists" in result]
    if not means:
        return None
    means.sort(key=lambda row: -row[1]["spearman"])
    each = list(zip(*(found["each"][:LISTS_SHOWN] for _, found in means), strict=True))
    seeds = run.dataset.judgements().a if run.shows_pairs else None
    rows = [
        (seeds[cells[0]["start"]] if seeds else str(number), cells) for number, cells in enumerate(each, 1)
    ]
    return {"means": means, "rows": rows, "count": len(means[0][1]["each"])}


def _tests(request: HttpRequest, run: Run, results: Results, view: str, statistic: Statistic) -> Context:
    """A paired test needs the same pairs for both measures, so for scored pairs it takes the common ones."""
    tested_view = "all" if view == "all" else "common"
    tests = run.analysis["tests"][tested_view][statistic]
    tested = [name for name in results if any(name in (test["a"], test["b"]) for test in tests)]
    baseline = pick(request, "baseline", tested or [""])
    rows = against_others(baseline, tests)
    return {
        "tested": tested,
        "tested_view": VIEWS[tested_view].lower(),
        "baseline": baseline,
        "tests": rows,
        "comparisons": len(tests),
        "beaten": sum(row["significant"] and row["difference"] > 0 for row in rows),
    }


def _errors(request: HttpRequest, run: Run, results: Results) -> Context:
    inspectable = [name for name, result in results.items() if not result["unavailable"]] or list(results)
    measure, sort = pick(request, "measure", inspectable), pick(request, "sort", SORTS)
    judgements, column = run.dataset.judgements(), run.column(measure)
    gaps = disagreements.gaps(judgements.human, column.values)
    order = disagreements.ordered(judgements, column.values, gaps, sort)
    used = column.used()
    if request.GET.get("only") == "unscored":
        order = order[np.isnan(column.values[order])]
    if search := request.GET.get("q", "").strip():
        order = order[disagreements.containing(search, judgements.a, judgements.b, *used)[order]]
    page = Paginator(order, PAIRS_A_PAGE).get_page(request.GET.get("page"))

    def row(pair: int) -> Context:
        scored, typed = not np.isnan(column.values[pair]), (judgements.a[pair], judgements.b[pair])
        return {
            "number": pair + 1,
            "sides": [
                {"text": item, "used": titles[pair], "cause": None if scored else column.unknown.get(item)}
                for item, titles in zip(typed, used, strict=True)
            ],
            "human": judgements.human.item(pair),
            "score": column.values.item(pair) if scored else None,
            "gap": round(gaps[pair]) if scored else None,
        }

    return {
        "inspectable": inspectable,
        "measure": measure,
        "inspected": results[measure],
        "causes": {
            CAUSES[cause]: count for cause, count in Counter(results[measure]["unscored"]).most_common()
        },
        "unknown": sorted(column.unknown, key=str.casefold)[:UNKNOWN_TERMS_SHOWN],
        "unknown_count": len(column.unknown),
        "scatter": lambda: charts.scatter(judgements, column.values, gaps, measure),  # drawn only if shown
        "scatter_points": charts.SCATTER_POINTS,
        "headings": HEADINGS.items(),
        "sort": sort,
        "page": page,
        "rows": [row(int(pair)) for pair in page],
    }
