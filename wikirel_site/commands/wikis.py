import json
import sys
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path
from typing import TypeVar

import click

import relatedness
from relatedness.core.errors import Refusal
from wikirel_site.commands.common import (
    encoder_option,
    json_option,
    print_either,
    print_json,
    print_table,
    wiki_option,
)

Outcome = TypeVar("Outcome")
NO_WIKI = "No wiki is loaded. Try: wikirel ingest simplewiki"

names_argument = click.argument("names", metavar="[NAME]...", nargs=-1)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def wikis(context: click.Context, as_json: bool) -> None:
    """List, check, change or move the loaded wikis.

    \b
    Example:
      wikirel wikis
    """
    if not context.invoked_subcommand:
        context.invoke(list_wikis, as_json=as_json)


@wikis.command("list")
@json_option
def list_wikis(as_json: bool) -> None:
    """List the loaded wikis, largest first.

    \b
    Example:
      wikirel wikis list --json
    """
    from relatedness.core.storage import library

    loaded = library.manifests()
    problems = {wiki.name: library.problem(wiki.name) for wiki in loaded}
    if as_json:
        print_json([wiki.summary() | {"damage": problems[wiki.name]} for wiki in loaded])
    elif not loaded:
        click.echo(NO_WIKI)
    else:
        rows = [
            (
                w.name,
                w.language,
                f"{w.articles:,}",
                f"{w.links:,}",
                "no" if w.links_only else "yes",
                w.dump_date[:10],
            )
            if w.articles
            else (w.name, *[None] * 5)
            for w in loaded
        ]
        print_table(["name", "language", "articles", "links", "words", "dump date"], rows)
        for problem in filter(None, problems.values()):
            click.echo(problem)


@wikis.command()
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first. Outside a terminal, it never asks.")
@json_option
def delete(name: str, yes: bool, as_json: bool) -> None:
    """Delete a wiki's arrays and its rows. Its benchmark runs stay.

    \b
    Example:
      wikirel wikis delete simplewiki
    """
    from wikirel_site.folders import using_reserve
    from wikirel_site.services import database

    if sys.stdin.isatty() and not yes:
        click.confirm(f"Delete the wiki {name}?", abort=True, err=True)
    with using_reserve(), database():
        from relatedness import jobs
        from relatedness.jobs.delete import draft

        job = jobs.run_here(draft(name))
    print_either(as_json, {"deleted": name}, job.result["summary"])


@wikis.command()
@names_argument
@json_option
def verify(names: tuple[str, ...], as_json: bool) -> None:
    """Check every file of the named wikis, or else of all, against its checksum.

    \b
    Example:
      wikirel wikis verify
    """
    from relatedness.core.storage import library
    from wikirel_site.commands.progress import progress_bar

    with progress_bar() as report:

        def check(name: str) -> str:
            manifest = library.manifest_of(name)
            library.require_whole(manifest, report)
            return f"The {len(manifest.files)} files of {name} are whole."

        done = _for_each(names or library.names(), check)
    print_either(as_json, {"verified": list(done)}, "\n".join(done.values()) or NO_WIKI)


@wikis.command()
@names_argument
@json_option
def repair(names: tuple[str, ...], as_json: bool) -> None:
    """Check the named wikis, or else all, and build their damaged files again.

    \b
    Example:
      wikirel wikis repair
    """
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import database

    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.jobs.repair import damaged, draft

        done = _for_each(names or damaged(report), lambda name: jobs.run_here(draft(name), report).result)
    summary = "\n".join(result["summary"] for result in done.values()) or "No wiki needs repair."
    print_either(as_json, {"repaired": list(done)}, summary)


@wikis.command()
@names_argument
@encoder_option
@json_option
def upgrade(names: tuple[str, ...], encoder: str | None, as_json: bool) -> None:
    """Add the components that need no dump to the named wikis, or else to all.

    \b
    Example:
      wikirel wikis upgrade
    """
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import database

    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.core.embeddings.pretrained import encoder_choice
        from relatedness.core.storage import library
        from relatedness.jobs.upgrade import draft

        choices = encoder_choice(encoder, report)
        done = _for_each(
            names or library.names(), lambda name: jobs.run_here(draft(name, choices=choices), report).result
        )
    added = {name: result["added"] for name, result in done.items()}
    print_either(as_json, {"added": added}, "\n".join(each["summary"] for each in done.values()) or NO_WIKI)


@wikis.command("export")
@click.argument("name")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def export_wiki(name: str, file: Path, as_json: bool) -> None:
    """Write a wiki to one file, which holds no datasets, runs or accounts.

    \b
    Example:
      wikirel wikis export simplewiki simplewiki.wikirel
    """
    from relatedness.core.storage import library, transfer
    from wikirel_site.commands.progress import progress_bar

    with progress_bar() as report:
        transfer.save(library.open_index(name), file, report)
    size = file.stat().st_size
    print_either(as_json, {"file": str(file), "bytes": size}, f"Saved {file} ({size / 1e6:,.1f} MB).")


@wikis.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", help="The name to give it.  [default: the one that it had]")
@click.option("--replace", is_flag=True, help="Replace a loaded wiki of that name.")
@json_option
def import_wiki(file: Path, name: str | None, replace: bool, as_json: bool) -> None:
    """Load a wiki that `wikis export` wrote.

    \b
    Example:
      wikirel wikis import simplewiki.wikirel
    """
    from relatedness.core.storage import transfer
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import database

    exported = transfer.described(file)
    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.jobs import importing, sources

        job = importing.draft(name or exported.name, sources.Source(file.resolve()), replace)
        name, result = job.params["name"], jobs.run_here(job, report).result
    counts = {key: result[key] for key in ("articles", "links")}
    print_either(as_json, {"name": name} | counts, f"{name}: {result['summary']}")


def _for_each(names: Iterable[str], work: Callable[[str], Outcome]) -> dict[str, Outcome]:
    """A wiki that is refused does not stop the work on the others."""
    done, refusals = {}, []
    for name in names:
        try:
            done[name] = work(name)
        except Refusal as refusal:
            refusals.append(str(refusal))
    if refusals:
        raise Refusal(" ".join(refusals))
    return done


@click.group()
def export() -> None:
    """Write a wiki's data to standard output.

    \b
    Example:
      wikirel export links > links.tsv
    """


@export.command()
@wiki_option
@click.option("--counts", is_flag=True, help="Add a column: how often the source links to the target.")
def links(wiki: str | None, counts: bool) -> None:
    """Every link from article to article, as `source<TAB>target` lines.

    \b
    Example:
      wikirel export links --wiki sample > links.tsv
    """
    from relatedness.core.storage.listing import edge_list

    for lines in edge_list(relatedness.open(wiki).index, counts):
        sys.stdout.buffer.write(lines.data)
    sys.stdout.buffer.flush()


@export.command()
@wiki_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object on each line.")
def terms(wiki: str | None, as_json: bool) -> None:
    """Every article with its ids and categories, as tab-separated lines under a header.

    A title cannot hold a `|`, which joins the categories.

    \b
    Example:
      wikirel export terms --wiki sample > terms.tsv
    """
    from relatedness.core.results import Article

    def as_row(article: Article) -> str:
        cells = article._asdict() | {"categories": "|".join(article.categories)}
        return "\t".join("" if cell is None else str(cell) for cell in cells.values())

    articles = relatedness.open(wiki).articles()
    if as_json:
        lines: Iterable[str] = (json.dumps(article._asdict()) for article in articles)
    else:
        lines = chain(["\t".join(Article._fields)], map(as_row, articles))
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()


@export.command()
@wiki_option
@click.option("--articles", is_flag=True, help="Give the articles, as ENTITY/Some_title, and not the words.")
def vectors(wiki: str | None, articles: bool) -> None:
    """The vectors that the wiki learnt, in word2vec's text format.

    \b
    Example:
      wikirel export vectors > words.txt
    """
    sys.stdout.buffer.writelines(relatedness.open(wiki).word2vec(articles))
    sys.stdout.buffer.flush()
