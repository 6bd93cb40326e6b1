from pathlib import Path

import click

from relatedness.core.config import home
from wikirel_site.commands.common import json_option, print_either


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Save the wikis, datasets, runs and accounts in one file. The site may be running.

    \b
    Example:
      wikirel backup wikirel.zip
    """
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import database

    with database(), progress_bar() as report:
        from wikirel_site import archive

        archive.write(file, report)
    size = file.stat().st_size
    print_either(as_json, {"file": str(file), "bytes": size}, f"Saved {file} ({size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--allow-damage", is_flag=True, help="Restore it even if a wiki in it is damaged.")
@json_option
def restore(file: Path, allow_damage: bool, as_json: bool) -> None:
    """Fill an empty data folder from a backup that you trust.

    \b
    Example:
      WIKIREL_HOME=/srv/wikirel wikirel restore wikirel.zip
    """
    from wikirel_site.commands.progress import progress_bar
    from wikirel_site.services import servers

    with servers(with_redis=False), progress_bar() as report:
        from wikirel_site import archive

        archive.restore(file, allow_damage, report)
    print_either(as_json, {"home": str(home())}, f"Restored {file} into {home()}.")
