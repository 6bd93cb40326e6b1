"""Claiming the data folder, and its private parts."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.storage.files import locked

MARK = ".wikirel"
RESTORING = "restore-unfinished"  # a file that is there while the data is half restored
RESERVE, RESERVE_BYTES = "reserve", 16_000_000
MARKS = (MARK, "locks/initdb", "locks/secret-key", "uploading")  # Version 1 left one of the others.
# What may precede the first start: dumps to load, what commands with no server keep, and the system's own.
EXPECTED = {MARK, "dumps", "catalogue", "lemmas", "locks", "written", "lost+found", ".DS_Store"}


def private_folder(name: str) -> Path:
    """A folder in the data folder that other users of the machine cannot enter."""
    folder = home() / name
    try:
        _claim(home())
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"The data folder {home()} cannot be used ({error.strerror}): set WIKIREL_HOME to another."
        ) from error
    # Root would leave files behind that the owner cannot change.
    if os.geteuid() == 0 and folder.stat().st_uid != 0:
        raise Refusal(f"The data folder {home()} belongs to another user: run wikirel as that user.")
    return folder


def secret_key() -> str:
    """The site's key, made on first use."""
    path = home() / "secret-key"
    with locked(private_folder("locks") / "secret-key"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def keep_reserve(leaving: int = 2 * RESERVE_BYTES) -> None:
    """Set some disk space aside, since PostgreSQL can neither start nor record a deletion without any."""
    with suppress(OSError), (home() / RESERVE).open("ab") as reserve:
        if (size := min(RESERVE_BYTES - reserve.tell(), shutil.disk_usage(home()).free - leaving)) > 0:
            reserve.write(os.urandom(size))  # Some file systems would not store zeros.


@contextmanager
def using_reserve() -> Iterator[None]:
    """For work that frees space. Whether it is done or refused, the reserve is then taken back."""
    reserve = private_folder("locks").with_name(RESERVE)
    if shutil.disk_usage(home()).free < RESERVE_BYTES:
        reserve.unlink(missing_ok=True)
    try:
        yield
    finally:
        keep_reserve(leaving=0)


def socket_home() -> Path:
    """The data folder, by a path that is short and plain enough for the address of a Unix socket."""
    if re.fullmatch(r"[\w./-]{1,75}", str(home()), re.ASCII):
        return home()
    links = Path(f"/tmp/wikirel-{os.geteuid()}")
    links.mkdir(mode=0o700, exist_ok=True)
    if links.lstat().st_uid != os.geteuid() or links.lstat().st_mode & 0o077:
        raise Refusal(f"Other users can change {links}: remove it, or set WIKIREL_HOME to a shorter path.")
    link = links / hashlib.sha256(bytes(home())).hexdigest()[:16]
    with locked(links / "lock"):
        if not link.is_symlink():
            link.symlink_to(home())
    return link


def _claim(folder: Path) -> None:
    """wikirel deletes and overwrites files in its data folder, so it shares that with nobody."""
    folder.mkdir(mode=0o711, parents=True, exist_ok=True)
    entries = list(folder.iterdir())  # Before the marks are looked for, as another start may be making one.
    if any((folder / mark).exists() for mark in MARKS):
        return
    if foreign := [path.name for path in entries if path.name not in EXPECTED and not _holds_wikis(path)]:
        raise Refusal(
            f"The data folder {folder} holds things that are not wikirel's, such as {min(foreign)}: "
            "set WIKIREL_HOME to a new or empty folder."
        )
    (folder / MARK).touch()


def _holds_wikis(folder: Path) -> bool:
    """Such as were copied from another data folder."""
    return folder.name == "wikis" and all((wiki / "manifest.json").exists() for wiki in folder.iterdir())
