"""Measure wikirel beside its peers, and print the tables of docs/performance.md."""

import os
from pathlib import Path

import click

from bench import ingesting, querying, serving, spreading
from bench.harness import Inputs
from bench.shaped import ENGLISH_ARTICLES
from relatedness.warmup import warm_up

SECTIONS = {
    "links": ingesting.links_only,
    "extractor": ingesting.extractor,
    "words": ingesting.with_words,
    "small": ingesting.small_with_words,
    "languages": ingesting.languages,
    "growth": ingesting.growth,
    "scale": ingesting.scale,
    "stages": ingesting.stages,
    "fwlvsm": querying.link_vectors,
    "paths": querying.paths,
    "vectors": querying.vectors,
    "ensemble": querying.ensemble,
    "latency": serving.latency,
    "features": serving.features,
    "load": serving.load,
    "crowded": serving.crowded,
    "workers": spreading.ingest_on_two_workers,
    "scorers": spreading.benchmark_on_two_workers,
}
DUMP = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option(
    "--folder", type=click.Path(resolve_path=True, path_type=Path), required=True, help="70 GB free."
)
@click.option("--excerpt", type=DUMP, required=True, help="About 100 MB of real wikitext, as .bz2.")
@click.option("--simple", type=DUMP, required=True, help="A small whole wiki, as .bz2.")
@click.option("--articles", default=ENGLISH_ARTICLES, show_default=True, help="Of the made-up graph.")
@click.option("--other", "others", type=DUMP, multiple=True, help="An excerpt in another language.")
@click.option("--wiki", help="A loaded wiki to use as the largest, such as prose-7000000 after `stages`.")
def main(
    sections: tuple[str, ...],
    folder: Path,
    excerpt: Path,
    simple: Path,
    articles: int,
    others: tuple[Path, ...],
    wiki: str | None,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["WIKIREL_HOME"] = str(folder / "home")
    warm_up()
    for section in sections or SECTIONS:
        SECTIONS[section](Inputs(folder, excerpt, simple, articles, others, wiki))


if __name__ == "__main__":
    main()
