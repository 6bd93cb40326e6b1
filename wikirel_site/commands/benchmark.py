"""`wikirel benchmark`: how well the measures agree with a file of human judgements."""

from pathlib import Path
from typing import Any, BinaryIO

import click

import relatedness
from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation import exports, scoring
from relatedness.core.evaluation.bootstrap import SEED
from relatedness.core.evaluation.escaping import csv_chunks
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.evaluation.results import (
    STATISTICS,
    VIEWS,
    Estimate,
    Result,
    Statistic,
    against_others,
    explanations,
)
from wikirel_site.commands.common import (
    json_option,
    measures_option,
    print_json,
    print_table,
    printable,
    wiki_option,
)
from wikirel_site.commands.outputs import OUTPUT, overwrite_option, writing
from wikirel_site.commands.progress import progress_bar
from wikirel_site.commands.reading import options_of, reading_options
from wikirel_site.services import database

REJECTED_LINES_SHOWN = 10


@click.command()
@click.argument("file", type=click.File("rb"))
@wiki_option
@measures_option
@click.option("--all-measures", is_flag=True, help="Use every measure that the wiki offers.")
@click.option("--common", is_flag=True, help="Show the pairs that all measures scored.")
@click.option("--seed", type=click.IntRange(0, limits.SEED), default=SEED, help="For the bootstrap.")
@click.option("--csv", type=OUTPUT, help="Write the results to this file.")
@click.option("--pairs-csv", type=OUTPUT, help="Write each pair's scores to this file.")
@click.option("--latex", type=OUTPUT, help="Write a LaTeX table to this file.")
@overwrite_option
@json_option
@reading_options
def benchmark(
    file: BinaryIO,
    wiki: str | None,
    measures: tuple[str, ...],
    all_measures: bool,
    common: bool,
    seed: int,
    csv: Path | None,
    pairs_csv: Path | None,
    latex: Path | None,
    overwrite: bool,
    as_json: bool,
    gold: BinaryIO | None,
    **reading: Any,
) -> None:
    """Correlate measures with the human judgements in FILE, and keep the run for the dashboard.

    \b
    Examples:
      wikirel benchmark pairs.csv --measure fwlvsm --measure aspl --latex table.tex
      wikirel benchmark lee.cor --gold similarities0-1.txt --measure matching
    """
    inputs = [Path(each.name) for each in (file, gold) if each]
    click.get_current_context().with_resource(writing([csv, pairs_csv, latex], inputs, overwrite))
    judgements, opened = read_pairs(file, options_of(**reading), gold), relatedness.open(wiki)
    texts = judgements.kind == Kind.TEXTS
    every = list(opened.text_measures if texts else opened.measures) if all_measures else []
    chosen = scoring.by_kind(opened.or_default([*measures, *every]), {texts})[texts]
    if all(reasons := [scoring.unavailable(opened, measure, texts) for measure in chosen]):
        raise Refusal(reasons[0])
    with database():
        from relatedness import jobs
        from relatedness.jobs.benchmark import draft
        from relatedness.models.datasets import Dataset

        dataset = Dataset.objects.store_once(judgements, printable(Path(getattr(file, "name", "-")).stem))
        with progress_bar() as report:
            run = jobs.run_here(draft(None, [dataset], [opened.name], chosen, seed), report).runs.get()
        record, scores = run.as_json(pairs=False), run.scores()
    view = "common" if common else "all"
    for path, chunks in [
        (csv, csv_chunks(exports.result_rows(record))),
        (pairs_csv, csv_chunks(exports.pair_rows(judgements, scores))),
        (latex, [exports.results_table(record, view)]),
    ]:
        if path:
            with path.open("w", encoding="utf-8", newline="") as output:
                output.writelines(chunks)
    if as_json:
        print_json(record | exports.pairs_as_json(judgements, scores))
    else:
        _print_results(record, view)
        _print_tests(record, view)
        _print_notes(record, view, judgements)


def _print_results(record: exports.Record, view: str) -> None:
    for shown in exports.views_beside(view):
        rows = [_row(name, result, shown) for name, result in record["results"].items()]
        size = f"{record['dataset']['pairs']:,} on {record['wiki']['name']}"
        title = VIEWS[shown] + (f" ({size}; one with no score gets the median)" if shown == "all" else "")
        print_table(["measure", "scored", "Spearman [95%]", "Pearson [95%]", "seconds"], rows, title)
        click.echo()


def _row(name: str, result: Result, view: str) -> list[object]:
    figures = (_figure(result["views"][view], statistic) for statistic in STATISTICS)
    return [name, f"{result['coverage']:.1%}", *figures, result["seconds"]]


def _figure(estimate: Estimate, statistic: Statistic) -> str:
    if (value := estimate[statistic]) is None:
        return "undefined"
    return "{:.3f} [{:.3f}, {:.3f}]".format(value, *estimate["intervals"][statistic])


def _print_tests(record: exports.Record, view: str) -> None:
    tests, best = record["tests"][view]["spearman"], next(iter(record["results"]))
    rows = [
        [
            test["b"],
            "{:+.3f} [{:+.3f}, {:+.3f}]".format(test["difference"], *test["interval"]),
            "< 0.001" if test["p"] < 0.001 else test["p"],
            "yes" if test["significant"] else "no",
        ]
        for test in against_others(best, tests)
    ]
    if rows:
        title = f"{best} against the others ({VIEWS[view].lower()}; Bonferroni over {len(tests)})"
        print_table(["measure", "Spearman difference [95%]", "p", "significant"], rows, title)
        click.echo()


def _print_notes(record: exports.Record, view: str, judgements: Judgements) -> None:
    results = record["results"]
    notes = [result["unavailable"] for result in results.values() if result["unavailable"]]
    explained = explanations(results, exports.views_beside(view))
    notes += [f"{', '.join(names)}: {note}" for note, names in explained.items()]
    if raters := judgements.agreement:
        notes.append(
            f"The {raters.raters} raters reach Spearman {raters.with_others:.3f} with each other's mean."
        )
    notes += [
        f"Line {line.line} was left out: {line.reason}" for line in judgements.rejected[:REJECTED_LINES_SHOWN]
    ]
    if (more := len(judgements.rejected) - REJECTED_LINES_SHOWN) > 0:
        notes.append(f"{more:,} more lines were left out; --json lists them.")
    for note in [*notes, f"Kept as run {record['id']}."]:
        click.echo(printable(note))
