"""The checksums of a build's files. A file is read again only once its size, time or inode has changed."""

import hashlib
import json
import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from relatedness.core.errors import Refusal
from relatedness.core.storage.files import write_atomically
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent

# What each file's checksum was found to be. Through it, every process learns of damage that one has found.
FOUND = "found.json"

Stamp = list[int]
Damage = dict[str, list[str]]  # for each damaged component, the files that are missing or changed


class Damaged(Refusal):
    def __init__(self, wiki: str, damage: Damage) -> None:
        super().__init__(f"The wiki {wiki} has {describe(damage)}; run `wikirel wikis repair {wiki}`.")


def describe(damage: Damage) -> str:
    """
    >>> describe({"words": ["a.npy", "b.npy", "c.npy"], "graph": ["d.npy"]})
    'missing or damaged files in its words (a.npy and 2 more) and graph (d.npy)'
    """
    named = (
        f"{component} ({first}{f' and {len(more)} more' if more else ''})"
        for component, (first, *more) in damage.items()
    )
    return f"missing or damaged files in its {' and '.join(named)}"


def stamp(path: str) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116  Each request takes these, and a Path would triple the time.
    except (FileNotFoundError, NotADirectoryError):
        return None
    return [status.st_size, status.st_mtime_ns, status.st_ino]


def checksums(
    folder: Path, files: Collection[str], afresh: bool = False, report: Report = silent
) -> dict[str, str]:
    """The SHA-256 of each file that exists. With `afresh`, all are read, which also finds a failing disk."""
    present = {file: now for file in files if (now := stamp(f"{folder}/{file}"))}
    found = _found(folder)
    unread = [file for file in present if afresh or found.get(file, [])[1:] != present[file]]
    read, done, total = {}, 0, sum(present[file][0] for file in unread)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for file, checksum in zip(unread, pool.map(sha256, (folder / file for file in unread)), strict=True):
            read[file] = [checksum, *present[file]]
            report("Checking files", done := done + present[file][0], total, "bytes")
    if not read.items() <= found.items():
        found |= read
        with suppress(OSError, Refusal):  # A reader may lack the right to write, or the space.
            write_atomically(folder / FOUND, json.dumps(found))
    return {file: found[file][0] for file in present}


def damage(folder: Path, manifest: Manifest, afresh: bool = False, report: Report = silent) -> Damage:
    found, damaged = checksums(folder, manifest.files, afresh, report), Damage()
    for file, checksum in manifest.files.items():
        if found.get(file) != checksum:
            component, _, name = file.partition("/")
            damaged.setdefault(component, []).append(name)
    return damaged


def require_whole(folder: Path, manifest: Manifest, report: Report = silent) -> None:
    if found := damage(folder, manifest, afresh=True, report=report):
        raise Damaged(manifest.name, found)


def _found(folder: Path) -> dict[str, list]:
    try:
        return json.loads((folder / FOUND).read_bytes())
    except (OSError, ValueError):
        return {}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
