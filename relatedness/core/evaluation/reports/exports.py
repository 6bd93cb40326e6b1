"""Runs as rows of CSV, and one run as a LaTeX table."""

from collections.abc import Iterable, Iterator
from itertools import product

from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reports import latex
from relatedness.core.evaluation.reports.leaderboard import leaderboard
from relatedness.core.evaluation.runs import STATISTICS, VIEWS, Record, views_beside

Rows = Iterator[list[object]]

SYMBOLS = {"spearman": r"Spearman's $\rho$", "pearson": "Pearson's $r$"}


def result_rows(records: Iterable[Record]) -> Rows:
    """One row for each system and view, and one for its means over ranked lists."""
    rho, r, ndcg = ([name, f"{name}_low", f"{name}_high"] for name in (*STATISTICS, "ndcg"))
    yield ["dataset", "wiki", "measure", "view", "pairs", *rho, *r, "coverage", "seconds", "note", *ndcg]

    def figure(found: Record, name: str) -> list[object]:
        return [found.get(name), *found["intervals"].get(name, [None, None])]

    for record in records:
        dataset, wiki = record["dataset"], record["wiki"]
        for name, result in record["results"].items():
            views = {view: result["views"][view] for view in VIEWS} | {"lists": result.get("lists")}
            for view, found in filter(all, views.items()):
                row = [dataset["name"], wiki["name"], name, view, found.get("pairs", dataset["pairs"])]
                note = result["unavailable"] or found.get("undefined") or record.get("language")
                row += figure(found, "spearman") + figure(found, "pearson")
                yield [*row, result["coverage"], result["seconds"], note, *figure(found, "ndcg")]


def pair_rows(judgements: Judgements, scores: dict[str, Floats]) -> Rows:
    yield ["a", "b", "human", *scores]
    for at, row in enumerate(judgements.rows()):
        yield [*row, *(values.item(at) for values in scores.values())]


def score_rows(scores: dict[str, Floats]) -> Rows:
    """The scores without their pairs, which are only numbered."""
    yield ["pair", *scores]
    for number, row in enumerate(zip(*scores.values(), strict=True), start=1):
        yield [number, *map(float, row)]


def results_table(record: Record, view: str = "all") -> str:
    """One run in every view. Each interval stands beneath its correlation."""
    views, dataset, wiki = views_beside(view), record["dataset"], record["wiki"]
    results = {name: result for name, result in record["results"].items() if not result["unavailable"]}
    places = product(views, STATISTICS)
    tables = [leaderboard([record], *place, systems=list(results), intervals=True) for place in places]
    lines = [
        latex.line("", "", *(rf"\multicolumn{{2}}{{c}}{{{VIEWS[view]}}}" for view in views)),
        " ".join(rf"\cmidrule(lr){{{first}-{first + 1}}}" for first in range(3, 3 + len(tables), 2)),
        latex.line("Measure", "Scored", *(SYMBOLS[table.statistic] for table in tables)),
        r"\midrule",
    ]
    for at, (name, result) in enumerate(results.items()):
        cells = [table.rows[at].cells[0] for table in tables]
        lines += latex.lines_of([latex.escape(name), f"{result['scored']:,}"], cells, intervals=True)
    subject = f"Correlation with human judgements on {dataset['name']} ({dataset['pairs']:,} pairs)"
    notes = dict.fromkeys(note for table in tables for note in table.notes())
    return (
        f"% wikirel {record['version']}, run {record['id']}, seed {record['seed']}\n"
        f"% dump {wiki['checksum']}\n% dataset {dataset['checksum']}\n"
    ) + latex.table("lr" + "c" * len(tables), lines, " ".join([f"{subject}, using {wiki['name']}.", *notes]))
