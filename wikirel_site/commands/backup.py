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
    from wikirel_site.services import database

    with database():
        from wikirel_site import archive

        archive.write(file)
    size = file.stat().st_size
    print_either(as_json, {"file": str(file), "bytes": size}, f"Saved {file} ({size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Fill an empty data folder from a backup that you trust.

    \b
    Example:
      WIKIREL_HOME=/srv/wikirel wikirel restore wikirel.zip
    """
    from wikirel_site.services import migrate, servers

    with servers(with_redis=False):
        from wikirel_site import archive

        archive.restore(file)
        migrate()  # The backup may come from an older version.
    print_either(as_json, {"home": str(home())}, f"Restored {file} into {home()}.")
