"""What `wikirel benchmark` does with files of marked texts."""

from collections.abc import Sequence
from pathlib import Path

import click

import relatedness
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.linking import ERRORS, FIGURES
from relatedness.core.evaluation.parsing.marked_texts import are_marked_texts, read_marked_texts
from relatedness.core.evaluation.reader import read_bytes
from wikirel_site.commands.common import print_json, print_table, printable, with_interval
from wikirel_site.commands.progress import progress_bar
from wikirel_site.services import database

OPTIONS = {"files", "wiki", "seed", "as_json"}


def holds_marked_texts(file: str) -> bool:
    return Path(file).is_file() and are_marked_texts(read_bytes(Path(file)))


def benchmark_linker(files: Sequence[str], wiki: str | None, seed: int, as_json: bool) -> None:
    context = click.get_current_context()
    given = {name for name in context.params if context.get_parameter_source(name).name != "DEFAULT"}  # type: ignore[union-attr]
    if given - OPTIONS or not all(map(holds_marked_texts, files)):
        raise Refusal(
            "Marked texts test the linker: give them with no other files, and only --wiki, --seed or --json."
        )
    read = [(printable(Path(file).stem), read_marked_texts(read_bytes(Path(file)))) for file in files]
    (opened := relatedness.open(wiki)).index.require("linker")
    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.jobs.benchmark import draft
        from relatedness.models.datasets import Dataset

        datasets = [Dataset.objects.store_once(texts, name) for name, texts in read]
        runs = jobs.run_here(draft(None, datasets, [opened.name], seed=seed), report).runs.order_by("pk")
        records = [run.as_json() for run in runs]
    if as_json:
        return print_json(records if len(files) > 1 else records[0])
    results = [(record["dataset"]["name"], record["results"]["link"]) for record in records]
    rows = [[name, *(with_interval(result, each) for each in FIGURES)] for name, result in results]
    print_table(
        ["dataset", *(f"{label} [95%]" for label in FIGURES.values())], rows, f"The linker of {opened.name}"
    )
    click.echo()
    rows = [[kind, *(result["verdicts"][kind] for _, result in results)] for kind in ERRORS]
    print_table(["error", *(name for name, _ in results)], rows)
    for record, (name, result) in zip(records, results, strict=True):
        if absent := result["absent_titles"]:
            click.echo(
                f"{name}: this wiki lacks the titles of {absent:,} mentions, so they count as having none."
            )
        click.echo(f"Kept as run {record['id']}; its page shows the errors in the text.")
