"""What `wikirel benchmark` does with files of marked texts."""

from collections.abc import Sequence

import click

from relatedness.core.evaluation.marked_texts import ERRORS, FIGURES, MarkedText
from relatedness.core.wiki import Wiki
from wikirel_site.commands.common import print_json, print_table, printable, with_interval
from wikirel_site.commands.progress import progress_bar
from wikirel_site.services import database


def benchmark_linker(
    read: Sequence[tuple[str, list[MarkedText]]], wiki: Wiki, seed: int, as_json: bool
) -> None:
    wiki.index.require("linker")
    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.jobs.benchmark import draft
        from relatedness.models.datasets import Dataset

        datasets = [Dataset.objects.store_once(texts, printable(name)) for name, texts in read]
        runs = jobs.run_here(draft(None, datasets, [wiki.name], seed=seed), report).runs.order_by("pk")
        records = [run.as_json() for run in runs]
    if as_json:
        return print_json(records if len(read) > 1 else records[0])
    results = [(record["dataset"]["name"], record["results"]["link"]) for record in records]
    rows = [[name, *(with_interval(result, each) for each in FIGURES)] for name, result in results]
    print_table(
        ["dataset", *(f"{label} [95%]" for label in FIGURES.values())], rows, f"The linker of {wiki.name}"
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
