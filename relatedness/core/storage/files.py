"""Locking files, and writing them so that a kill or a power cut leaves no half."""

import fcntl
import os
import re
import shutil
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile

from relatedness.core.errors import Refusal

DRAFT = ".wikirel-*.part"
# What zipfile raises for a file that is cut, changed, encrypted or lacks a member.
BROKEN_ZIP = (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)


@contextmanager
def locked(path: Path) -> Iterator[int]:
    """Let one process at a time in, by a file or a folder. The system drops the lock when its holder ends."""
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


def flush(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk."""
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    _remove_abandoned_drafts(path.parent)
    draft = path.with_name(DRAFT.replace("*", uuid.uuid4().hex))
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield file
            file.flush()
            os.fsync(file.fileno())
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    flush(path.parent)


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def check_replaceable(path: Path, first_member: str, kind: str) -> None:
    """An archive may only take the place of an empty file, or of one of its own kind, be that cut short."""
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is no ordinary file; choose another name.")
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            start = file.read(100)
        if not re.match(rb"PK.{28}" + re.escape(first_member.encode()), start, re.DOTALL):
            raise Refusal(f"{path} exists and is not {kind}; choose another name.")


def share(source: Path, target: Path) -> None:
    """Give a file a second name, or a copy where the file system has no hard links."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:
        shutil.copy2(source, target)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A writer locks its draft before it writes a byte, so one that has bytes and no lock was killed."""
    for draft in folder.glob(DRAFT):
        with suppress(OSError), draft.open("rb") as file:
            if draft.stat().st_size:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()
