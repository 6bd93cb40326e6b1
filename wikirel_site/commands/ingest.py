import signal
import sys
from pathlib import Path

import click

from relatedness.core.errors import NotFound, Refusal
from wikirel_site.commands.common import encoder_option, json_option, print_either


@click.command()
@click.argument("dumps", metavar="DUMP...", nargs=-1, required=True)
@click.option("--name", help="What to call the wiki.  [default: its name in the dump]")
@click.option("--links-only", is_flag=True, help="Skip the articles' words, and the measures that need them.")
@encoder_option
@click.option("--no-encoder", is_flag=True, help="Leave the encoder out, as --links-only does.")
@click.option(
    "--replace",
    is_flag=True,
    help="Let even another site's dump, an older or a smaller one replace the wiki.",
)
@json_option
def ingest(
    dumps: tuple[str, ...],
    name: str | None,
    links_only: bool,
    encoder: str | None,
    no_encoder: bool,
    replace: bool,
    as_json: bool,
) -> None:
    """Load a wiki from the files of a dump, or by its name on Wikimedia's dump site.

    The files may include the dump's page_props.sql.gz and siteinfo json.gz, which a download brings along.
    A wiki of the same name keeps serving until the new build is complete. After a failure or Ctrl-C, the same
    command carries on from the parts that were finished.

    \b
    Examples:
      wikirel ingest simplewiki
      wikirel ingest enwiki-*-pages-articles*.xml*.bz2 --name english --links-only
    """
    from relatedness.core.embeddings.pretrained import encoder_choice
    from relatedness.core.ingest.mirror import WIKI_NAME
    from relatedness.core.storage import library
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import database

    missing = [dump for dump in dumps if not Path(dump).is_file()]
    is_remote = bool(missing) and len(dumps) == 1 and bool(WIKI_NAME.fullmatch(dumps[0]))
    if missing and not is_remote:
        if Path(missing[0]).is_dir():
            raise Refusal(
                f"{missing[0]} is a folder; give the dump's files, as in {Path(missing[0], '*.bz2')}."
            )
        if WIKI_NAME.fullmatch(missing[0]):
            raise Refusal(f"There is no file {missing[0]}; to download that wiki, give its name alone.")
        raise NotFound(f"{missing[0]} is neither a file nor the name of a wiki, such as simplewiki.")
    if name is not None:
        library.check_name(name)

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Clean up as after Ctrl-C.
    with database():
        from relatedness import jobs
        from relatedness.jobs import ingest, sources

        if is_remote:
            _ask_for_contact()
        with progress_bar() as report:
            chosen = sources.from_mirror(dumps[0], report) if is_remote else sources.files(map(Path, dumps))
            choices = {"encoder": None} if no_encoder and not encoder else encoder_choice(encoder, report)
            job = ingest.draft(name or sources.name_for(chosen), chosen, links_only, None, choices, replace)
            result, name = jobs.run_here(job, report).result, job.params["name"]
    if as_json:
        click.echo(result["summary"], err=True)
    print_either(
        as_json,
        {"name": name, "articles": result["articles"], "links": result["links"]},
        f"{result['summary']} Try: wikirel compare A B --wiki {name}",
    )


def _ask_for_contact() -> None:
    from relatedness.jobs import contact

    while sys.stdin.isatty() and not contact.known():
        click.echo(
            "Wikimedia asks everyone who downloads for a contact. It is sent only to the dump site.", err=True
        )
        try:
            contact.remember(click.prompt("Your e-mail or web address", err=True))
        except Refusal as refusal:
            click.echo(refusal, err=True)
