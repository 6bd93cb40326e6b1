"""A command writes over no file but those that wikirel wrote, unless it is asked to."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from relatedness.core.config import home
from relatedness.core.errors import Refusal

OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)

overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Write over files that wikirel did not write."
)


@contextmanager
def writing(outputs: Iterable[Path | None], inputs: Iterable[Path], overwrite: bool) -> Iterator[None]:
    """Refuse before the work starts, and remember afterwards what was written. An input is always refused.

    The data folder keeps each written file's checksum, so one that has been edited since is the user's.
    """
    paths = [path for path in outputs if path and (path.is_file() or not path.exists())]  # not pipes
    ledger, inputs = home() / "written", [path for path in inputs if path.exists()]
    ours = ledger.read_text().split() if ledger.exists() else []
    for at, path in enumerate(paths):
        if not path.parent.is_dir():
            raise Refusal(f"There is no folder {path.parent} to write {path.name} in.")
        if path.resolve() in map(Path.resolve, paths[:at]):
            raise Refusal(f"{path} is named for two outputs; give each a file of its own.")
        if path.exists() and any(map(path.samefile, inputs)):
            raise Refusal(f"{path} is an input of this command; write to another file.")
        if path.exists() and path.stat().st_size and not overwrite and _checksum(path) not in ours:
            raise Refusal(
                f"{path} exists, and is not as wikirel wrote it; choose another name, or give --overwrite."
            )
    yield
    with suppress(OSError), ledger.open("a") as file:  # Without it, the next run asks for --overwrite.
        file.writelines(f"{_checksum(path)}\n" for path in paths if path.exists())


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
