"""Results as CSV rows, JSON and LaTeX tables. A `record` is what `Run.as_json` gives."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from relatedness.core.evaluation import latex
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.leaderboard import latex_cell, leaderboard
from relatedness.core.evaluation.results import STATISTICS, VIEWS, Results

Record = dict[str, Any]
Rows = Iterator[list[object]]

SYMBOLS = {"spearman": r"Spearman's $\rho$", "pearson": "Pearson's $r$"}
NDCG = ["ndcg", "ndcg_low", "ndcg_high"]  # for ranked lists


def views_beside(view: str) -> list[str]:
    """A table always has all pairs and the scored ones. The common ones join them on request."""
    return list(VIEWS) if view == "common" else ["all", "scored"]


def result_rows(record: Record) -> Rows:
    """One row for each measure and view."""
    figures = [f"{statistic}{end}" for statistic in STATISTICS for end in ("", "_low", "_high")]
    yield ["dataset", "wiki", "measure", "view", "pairs", *figures, "coverage", "seconds", "note", *NDCG]
    for name, result in record["results"].items():
        for view in VIEWS:
            estimate = result["views"][view]
            row = [record["dataset"]["name"], record["wiki"]["name"], name, view, estimate["pairs"]]
            for statistic in STATISTICS:
                row += [estimate[statistic], *estimate["intervals"].get(statistic, [None, None])]
            yield [
                *row,
                result["coverage"],
                result["seconds"],
                result["unavailable"] or estimate["undefined"] or record.get("language"),
                *[None] * len(NDCG),
            ]
        if lists := result.get("lists"):
            rho, ndcg = (
                [lists[name], *lists["intervals"].get(name, [None, None])] for name in ("spearman", "ndcg")
            )
            rest = [result["coverage"], result["seconds"], record.get("language")]
            yield [*row[:3], "lists", record["dataset"]["pairs"], *rho, None, None, None, *rest, *ndcg]


def pair_rows(judgements: Judgements, scores: dict[str, Floats]) -> Rows:
    yield ["a", "b", "human", *scores]
    for i, (a, b) in enumerate(zip(judgements.a, judgements.b, strict=True)):
        yield [a, b, judgements.human.item(i), *(values.item(i) for values in scores.values())]


def score_rows(scores: dict[str, Floats]) -> Rows:
    """The scores without their pairs, which are only numbered."""
    yield ["pair", *scores]
    for number, row in enumerate(zip(*scores.values(), strict=True), start=1):
        yield [number, *map(float, row)]


def pairs_as_json(judgements: Judgements, scores: dict[str, Floats]) -> Record:
    columns = [np.where(np.isnan(values), np.array(None), values).tolist() for values in scores.values()]
    rows = zip(judgements.a, judgements.b, judgements.human.tolist(), *columns, strict=True)
    pairs = [
        {"a": a, "b": b, "human": human, "scores": dict(zip(scores, found, strict=True))}
        for a, b, human, *found in rows
    ]
    return {"pairs": pairs, "rejected": [line._asdict() for line in judgements.rejected]}


def results_table(record: Record, view: str = "all") -> str:
    """One run in every view. Each interval stands beneath its correlation."""
    views = views_beside(view)
    results: Results = {name: found for name, found in record["results"].items() if not found["unavailable"]}
    places = [(view, statistic) for view in views for statistic in STATISTICS]
    lines = [
        latex.line("", "", *(rf"\multicolumn{{2}}{{c}}{{{VIEWS[view]}}}" for view in views)),
        " ".join(rf"\cmidrule(lr){{{first}-{first + 1}}}" for first in range(3, 3 + len(places), 2)),
        latex.line("Measure", "Scored", *(SYMBOLS[statistic] for _, statistic in places)),
        r"\midrule",
    ]
    tables = [leaderboard([record], *place, systems=list(results), intervals=True) for place in places]
    for at, (name, result) in enumerate(results.items()):
        cells = [table.board.rows[at].cells[0] for table in tables]
        lines += [
            latex.line(latex.escape(name), f"{result['scored']:,}", *map(latex_cell, cells)),
            latex.line("", "", *(latex.interval(cell.interval) for cell in cells)),
        ]
    dataset, wiki = record["dataset"], record["wiki"]
    subject = f"Correlation with human judgements on {dataset['name']} ({dataset['pairs']:,} pairs)"
    notes = dict.fromkeys(note for table in tables for note in table.notes())
    caption = latex.escape(" ".join([f"{subject}, using {wiki['name']}.", *notes]))
    origin = (
        f"% wikirel {record['version']}, run {record['id']}, seed {record['seed']}\n"
        f"% dump {wiki['checksum']}\n% dataset {dataset['checksum']}\n"
    )
    return origin + latex.table("lr" + "c" * len(places), lines, caption)
