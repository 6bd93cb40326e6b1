import sys

import click

from wikirel_site.commands.common import json_option, print_either, print_json, print_table, wiki_option


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def wikis(context: click.Context, as_json: bool) -> None:
    """List, delete or repair the loaded wikis.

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
    if as_json:
        print_json([wiki.summary() for wiki in loaded])
    elif not loaded:
        click.echo("No wiki is loaded. Try: wikirel ingest simplewiki")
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
            for w in loaded
        ]
        print_table(["name", "language", "articles", "links", "words", "dump date"], rows)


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
    from wikirel_site.services import database

    with database():
        from relatedness import jobs
        from relatedness.jobs.delete import draft

        job = draft(name)
        if sys.stdin.isatty() and not yes:
            click.confirm(f"Delete the wiki {name}?", abort=True, err=True)
        jobs.run_here(job)
    print_either(as_json, {"deleted": name}, job.result["summary"])


@wikis.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@json_option
def repair(names: tuple[str, ...], as_json: bool) -> None:
    """Rebuild arrays from PostgreSQL: those of the named wikis, or else of all that have lost some.

    \b
    Example:
      wikirel wikis repair
    """
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import database

    with database(), progress_bar() as report:
        from relatedness import jobs
        from relatedness.jobs.repair import damaged, draft

        done = {name: jobs.run_here(draft(name), report).result["summary"] for name in names or damaged()}
    summary = "\n".join(done.values()) or "No wiki that PostgreSQL has a record of needs repair."
    print_either(as_json, {"repaired": list(done)}, summary)


@click.group()
def export() -> None:
    """Write a wiki's data to standard output.

    \b
    Example:
      wikirel export links > links.tsv
    """


@export.command()
@wiki_option
def links(wiki: str | None) -> None:
    """Every link from article to article, as `source<TAB>target` lines.

    \b
    Example:
      wikirel export links --wiki sample > links.tsv
    """
    from relatedness.core.graph.edge_list import edge_list
    from relatedness.core.storage import library

    for lines in edge_list(library.open_index(wiki)):
        sys.stdout.buffer.write(lines.data)
    sys.stdout.buffer.flush()
