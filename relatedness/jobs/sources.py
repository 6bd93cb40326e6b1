"""Where an ingest's files come from, and the folder in which it works on them."""

import hashlib
import math
import os
import re
import shutil
import time
import uuid
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files import File

from relatedness.core.config import home
from relatedness.core.errors import NotFound
from relatedness.core.ingest.download import Downloader, RemoteFile
from relatedness.core.ingest.mirror import newest_dump
from relatedness.core.ingest.parts import in_part_order
from relatedness.core.storage import library
from relatedness.core.storage.progress import Report, silent
from relatedness.jobs import contact

DUMP_SUFFIXES = (".xml", ".bz2", ".gz")
KEPT_SECONDS = 7 * 24 * 3600


class Source(NamedTuple):
    """One file of a dump. If it is remote, `path` is where its download will be."""

    path: Path
    remote: RemoteFile | None = None
    mirror: str = ""

    @staticmethod
    def from_json(value: list) -> "Source":
        path, remote, mirror = value
        return Source(Path(os.fsdecode(bytes.fromhex(path))), remote and RemoteFile(*remote), mirror)

    def as_json(self) -> list:
        # A path is bytes, which need not be text that PostgreSQL accepts.
        return [bytes(self.path).hex(), self.remote, self.mirror]

    @property
    def name(self) -> str:
        return bytes(self.path).rpartition(b"/")[2].decode(errors="replace")

    @property
    def size(self) -> int:
        return self.remote.size if self.remote else self._stat().st_size

    def fingerprint(self) -> str:
        """Changes with the file, so that work on it can be reused and is never stale."""
        facts = self.remote or (self.path, self.size, self._stat().st_mtime_ns)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]

    def fetch(self, growing: Path, report: Report) -> None:
        """Have the file at its path."""
        if self.remote:
            Downloader(self.mirror, contact.known(), report).download(self.remote, self.path, growing)

    def _stat(self) -> os.stat_result:
        if not self.path.is_file():
            raise NotFound(f"There is no file {self.name} where the dump should be.")
        return self.path.stat()


def files(paths: Sequence[Path]) -> list[Source]:
    return [Source(path) for path in dict.fromkeys(path.resolve() for path in paths)]


def from_mirror(wiki: str, report: Report = silent, patience: float = math.inf) -> list[Source]:
    site = Downloader(settings.DUMP_MIRROR, contact.required(), report, patience)
    articles = [file for file in newest_dump(site, wiki) if file.name.endswith(".bz2")]
    return [Source(settings.DUMPS_FOLDER / file.name, file, site.address) for file in articles]


def in_dumps_folder() -> dict[str, Path]:
    """What the admin may pick, by its name in the folder. A link that leads out of it is not offered."""
    folder = settings.DUMPS_FOLDER.resolve()
    found = {
        str(path.relative_to(folder)): path.resolve()
        for path in folder.rglob("*")
        if path.suffix.lower() in DUMP_SUFFIXES and path.is_file() and path.resolve().is_relative_to(folder)
    }
    return {name: found[name] for name in sorted(found, key=in_part_order) if name.isprintable()}


def name_for(dump: str) -> str:
    """The name that a wiki gets by default: simplewiki, for simplewiki-20260101-pages-articles.xml.bz2."""
    word = re.search(r"[A-Za-z0-9]\w{0,63}", Path(dump).name, re.ASCII)
    return word[0] if word else "wiki"


def work_folder(name: str) -> Path:
    """Holds a wiki's uploads, unfinished downloads and scanned parts until its ingest succeeds."""
    library.check_name(name)
    return home() / "work" / name


def keep_upload(name: str, upload: File) -> Source:
    path = work_folder(name) / uuid.uuid4().hex / Path(upload.name or "dump").name[-60:]
    path.parent.mkdir(parents=True)
    if hasattr(upload, "temporary_file_path"):
        shutil.move(upload.temporary_file_path(), path)
    else:
        path.write_bytes(upload.read())
    return Source(path)


def clear_work(name: str, but: Collection[Path] = ()) -> None:
    for folder in work_folder(name).glob("*"):
        if folder not in but:
            shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        work_folder(name).rmdir()


def forgotten_work() -> list[str]:
    """The wikis whose failed ingests nobody has come back to."""
    folders = (folder for folder in home().glob("work/*/") if library.NAME.fullmatch(folder.name))
    return [folder.name for folder in folders if folder.stat().st_mtime < time.time() - KEPT_SECONDS]
