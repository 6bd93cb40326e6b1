"""`wikirel benchmark`: how well measures and other systems agree with human judgements."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.benchmark import Trial, prepare, tests_linker
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.datasets import read_datasets
from relatedness.core.evaluation.files.escaping import csv_chunks
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.reports import exports
from relatedness.core.evaluation.runs import (
    READINGS,
    STATISTICS,
    VIEWS,
    Record,
    Result,
    against_others,
    explanations,
    failures,
    pairs_as_json,
    views_beside,
)
from relatedness.core.evaluation.statistics.bootstrap import SEED
from relatedness.core.evaluation.systems.outside import System
from relatedness.core.wiki import Wiki, open_wiki
from wikirel_site.commands.common import (
    json_option,
    measures_option,
    print_json,
    print_table,
    printable,
    wiki_option,
    with_interval,
)
from wikirel_site.commands.leaderboard import TableOptions, print_leaderboard, table_options
from wikirel_site.commands.marked_texts import benchmark_linker
from wikirel_site.commands.outputs import OUTPUT, overwrite_option, writing
from wikirel_site.commands.progress import progress_bar
from wikirel_site.commands.reading import options_of, reading_options
from wikirel_site.services import database

REJECTED_LINES_SHOWN = 10
LINKER_OPTIONS = {"files", "wiki", "seed", "as_json"}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@wiki_option
@measures_option
@click.option("--all-measures", is_flag=True, help="Use every measure that the wiki offers.")
@click.option("--no-measures", is_flag=True, help="Use only your own systems, without the default measure.")
@click.option(
    "--scorer", metavar="MODULE:FUNCTION", multiple=True, help="It takes pairs, and gives their scores."
)
@click.option(
    "--vectors", metavar="FILE", multiple=True, help="Word vectors: word2vec, GloVe or fastText's .vec."
)
@click.option("--encoder", metavar="NAME_OR_FOLDER", multiple=True, help="An ONNX sentence encoder.")
@click.option("--scores", metavar="FILE", multiple=True, help="A system's scores for the pairs.")
@click.option("--scores-column", metavar="COLUMN", help="The column of those files that holds the scores.")
@click.option("--common", is_flag=True, help="Show the pairs that all measures scored.")
@click.option("--seed", type=click.IntRange(0, limits.SEED), default=SEED, help="For the bootstrap.")
@click.option("--csv", type=OUTPUT, help="Write the results to this file.")
@click.option("--pairs-csv", type=OUTPUT, help="Write each pair's scores to this file.")
@click.option("--latex", type=OUTPUT, help="Write a LaTeX table to this file.")
@table_options
@overwrite_option
@json_option
@reading_options
def benchmark(
    files: tuple[str, ...],
    wiki: str | None,
    measures: tuple[str, ...],
    all_measures: bool,
    no_measures: bool,
    scores_column: str | None,
    common: bool,
    seed: int,
    csv: Path | None,
    pairs_csv: Path | None,
    latex: Path | None,
    table: TableOptions,
    overwrite: bool,
    as_json: bool,
    gold: tuple[Path, ...],
    **options: Any,
) -> None:
    """Correlate measures and your own systems with human judgements, and keep the runs for the dashboard.

    Each FILE is a dataset, or the name of a well-known one such as ws353. The options that add a system can
    be repeated, and NAME= before a value names its row. Files of marked texts test the linker instead.

    \b
    Examples:
      wikirel benchmark pairs.csv --measure fwlvsm --measure aspl --latex table.tex
      wikirel benchmark ws353 simlex999 --scorer mine:score --vectors GloVe=glove.txt --table results.tex
      wikirel benchmark lee.cor --gold similarities0-1.txt --measure matching
      wikirel benchmark marked-texts.jsonl
    """
    systems = [
        _system(kind, given)
        for kind in ("scorer", "vectors", "encoder", "scores")
        for given in options.pop(kind)
    ]
    inputs: list[Any] = [
        *("/dev/stdin" if file == "-" else file for file in files),
        *gold,
        *(each.given for each in systems),
    ]
    with writing([csv, pairs_csv, latex, *table.paths], map(Path, inputs), overwrite):
        sources = [sys.stdin.buffer if file == "-" else file for file in files]
        datasets, opened = read_datasets(sources, options_of(**options), gold), open_wiki(wiki)
        if tests_linker(datasets, _options_given() - LINKER_OPTIONS):
            return benchmark_linker(datasets, opened, seed, as_json)
        asked = [*measures, *(_every_measure(opened, datasets) if all_measures else [])]
        with progress_bar() as report:
            trials = prepare(
                datasets, opened, asked or ([] if no_measures else None), systems, scores_column, report
            )
        records, scores = _kept(trials, opened, seed)
        view = "common" if common else "all"
        board = table.write(records, view) if len(files) > 1 or table.paths else None
        for path, chunks in [
            (csv, csv_chunks(exports.result_rows(records))),
            (pairs_csv, csv_chunks(_pair_rows(trials, scores))),
            (latex, [board.latex() if board and len(files) > 1 else exports.results_table(records[0], view)]),
        ]:
            if path:
                with path.open("w", encoding="utf-8", newline="") as output:
                    output.writelines(chunks)
    if as_json:
        runs = [
            record | pairs_as_json(trial.judgements, found)
            for record, trial, found in zip(records, trials, scores, strict=True)
        ]
        print_json(runs if len(files) > 1 else runs[0])
    else:
        for record, trial in zip(records, trials, strict=True):
            _print_run(record, view, trial.judgements, several=len(files) > 1)
        if board:
            click.echo()
            print_leaderboard(board)
    if failed := failures(records):
        raise Refusal(" ".join(failed))


def _options_given() -> set[str]:
    context = click.get_current_context()
    return {name for name in context.params if context.get_parameter_source(name) != ParameterSource.DEFAULT}


def _system(kind: Any, typed: str) -> System:
    name, named, given = typed.partition("=")
    return System(kind, given, name) if named and not Path(typed).exists() else System(kind, typed)


def _every_measure(wiki: Wiki, datasets: list[tuple[str, Judgements]]) -> Iterator[str]:
    for _, judgements in datasets:
        yield from wiki.text_measures if judgements.kind == Kind.TEXTS else wiki.measures


def _kept(trials: list[Trial], wiki: Wiki, seed: int) -> tuple[list[Record], list[dict[str, Floats]]]:
    """Each run's record and scores."""
    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.jobs.benchmark import draft_trials

        named = [trial._replace(name=printable(trial.name)) for trial in trials]
        runs = jobs.run_here(draft_trials(named, wiki.manifest, seed), report).runs.order_by("pk")
        return [run.as_json(pairs=False) for run in runs], [run.scores() for run in runs]


def _pair_rows(trials: list[Trial], scores: list[dict[str, Floats]]) -> exports.Rows:
    """Several datasets get a column that names them."""
    if len(trials) == 1:
        yield from exports.pair_rows(trials[0].judgements, scores[0])
        return
    names = list(dict.fromkeys(chain.from_iterable(scores)))
    yield ["dataset", "a", "b", "human", *names]
    for trial, found in zip(trials, scores, strict=True):
        for at, row in enumerate(trial.judgements.rows()):
            yield [trial.name, *row, *(found[name].item(at) if name in found else None for name in names)]


def _print_run(record: Record, view: str, judgements: Judgements, several: bool) -> None:
    results: dict[str, Result] = record["results"]
    if several:
        click.secho("\n" + printable(f"== {record['dataset']['name']} =="), bold=True)
    if record["language"]:
        click.secho(record["language"], fg="yellow")
    if lists := {name: result["lists"] for name, result in results.items() if "lists" in result}:
        rows = [
            [name, with_interval(found, "spearman"), with_interval(found, "ndcg")]
            for name, found in lists.items()
        ]
        title = f"Ranked lists (the mean over {len(next(iter(lists.values()))['each']):,}; --json has each)"
        _print(["measure", "Spearman [95%]", "nDCG [95%]"], rows, title)
    for shown in views_beside(view):
        size = f"{record['dataset']['pairs']:,} on {record['wiki']['name']}"
        title = VIEWS[shown] + (f" ({size}; one with no score gets the median)" if shown == "all" else "")
        table = [_row(name, result, shown) for name, result in results.items()]
        _print(["measure", "scored", "Spearman [95%]", "Pearson [95%]", "seconds"], table, title)
    if readings := [
        [name, *(f"{found['read_as'][way]:,}" for way in READINGS)]
        for name, found in results.items()
        if found["read_as"]
    ]:
        _print(["measure", *READINGS.values()], readings, "How the scored pairs were read")
    best = max(lists, key=lambda name: lists[name]["spearman"]) if lists else next(iter(results))
    _print_tests(record, "lists" if lists else view, best)
    _print_notes(record, view, judgements)


def _print(headers: list[str], rows: Iterable[list[Any]], title: str) -> None:
    print_table(headers, rows, title)
    click.echo()


def _row(name: str, result: Result, view: str) -> list[object]:
    figures = (with_interval(result["views"][view], statistic) for statistic in STATISTICS)
    return [name, f"{result['coverage']:.1%}", *figures, result["seconds"]]


def _print_tests(record: Record, view: str, best: str) -> None:
    tests = record["tests"][view]["spearman"]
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
        over = VIEWS.get(view, "ranked lists").lower()
        title = f"{best} against the others ({over}; Bonferroni over {len(tests)})"
        _print(["measure", "Spearman difference [95%]", "p", "significant"], rows, title)


def _print_notes(record: Record, view: str, judgements: Judgements) -> None:
    results = record["results"]
    notes = [result["unavailable"] for result in results.values() if result["unavailable"]]
    notes += [
        f"{name}: From {result['source']}."
        for name, result in results.items()
        if result["source"] and result["scored"]
    ]
    explained = explanations(results, views_beside(view))
    notes += [f"{', '.join(names)}: {note}" for note, names in explained.items()]
    if record["resampled"] == "items":
        notes.append("A few items make up these pairs, so intervals and tests resample the items too.")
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
