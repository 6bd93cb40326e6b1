"""Where an ingest's files come from, and the folder in which it works on them."""

import hashlib
import math
import os
import re
import shutil
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files import File

from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest.companions import is_companion
from relatedness.core.ingest.download import Downloader, RemoteFile
from relatedness.core.ingest.mirror import newest_dump
from relatedness.core.ingest.parts import DATE, in_part_order, pattern_of, wiki_and_date
from relatedness.core.ingest.reader import site_of
from relatedness.core.storage import library, transfer
from relatedness.core.storage.progress import Report, silent
from relatedness.jobs import contact

DUMP_SUFFIXES = (".xml", ".bz2", ".gz")
LONGEST_NAME_BYTES = 200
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

    @property
    def date(self) -> str:
        """Of the dump, if the file's name gives it."""
        found = DATE.search(self.name)
        return "-".join(found.groups()) if found else ""

    @property
    def is_upload(self) -> bool:
        return self.path.match("?" * 32 + "/*") and self.path.parent.parent.parent == home() / "work"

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


def files(paths: Iterable[Path]) -> list[Source]:
    return [Source(path) for path in dict.fromkeys(path.resolve() for path in paths)]


def from_mirror(wiki: str, report: Report = silent, patience: float = math.inf) -> list[Source]:
    site = Downloader(settings.DUMP_MIRROR, contact.required(), report, patience)
    return [Source(settings.DUMPS_FOLDER / file.name, file, site.address) for file in newest_dump(site, wiki)]


def in_dumps_folder(is_wanted: Callable[[Path], bool]) -> dict[str, Path]:
    """The files that staff may pick, by their names. No link leads out of the folder."""
    folder = settings.DUMPS_FOLDER.resolve()
    return {
        name: path.resolve()
        for path in sorted(folder.rglob("*"), key=lambda path: in_part_order(str(path)))
        if (name := str(path.relative_to(folder))).isprintable()
        and is_wanted(path)
        and path.is_file()
        and path.resolve().is_relative_to(folder)
    }


def exports_on_offer() -> dict[str, Path]:
    return in_dumps_folder(lambda path: path.suffix == transfer.SUFFIX)


def dumps_on_offer() -> dict[str, list[Path]]:
    """Each file of a dump, and all its files at once."""
    found = in_dumps_folder(lambda path: path.suffix.lower() in DUMP_SUFFIXES or is_companion(path.name))
    companions = [name for name in found if is_companion(Path(name).name)]
    dumps: dict[str, list[str]] = defaultdict(list)
    for name in found:
        if name not in companions:
            dumps[pattern_of(name)].append(name)
    wholes = {}
    for pattern, parts in dumps.items():
        beside = [name for name in companions if wiki_and_date(name) == wiki_and_date(pattern) != ""]
        if beside or len(parts) > 1:
            wholes[pattern + " and its companions" * bool(beside)] = [found[name] for name in parts + beside]
    return wholes | {name: [path] for name, path in found.items()}


def dumps_among(sources: Sequence[Source]) -> list[Source]:
    """The files that hold pages."""
    if not (dumps := [source for source in sources if not is_companion(source.name)]):
        raise Refusal(f"{sources[0].name} only accompanies a dump; give its pages-articles file too.")
    return dumps


def name_for(sources: Sequence[Source]) -> str:
    """The wiki's own name, such as simplewiki. Where the dump does not give it, its file's first word."""
    first = dumps_among(sources)[0]
    dbname = "" if first.remote else site_of(first.path).dbname
    word = re.search(r"[A-Za-z0-9]\w{0,63}", f"{dbname} {first.name}", re.ASCII)
    return library.spelling(word[0] if word else "wiki")


def work_folder(name: str) -> Path:
    """Holds a wiki's uploads, unfinished downloads and scanned parts until its ingest succeeds."""
    library.check_name(name)
    return home() / "work" / name


def keep_uploads(uploads: Sequence[File]) -> list[Source]:
    """They wait in a work folder of their own until their wiki has its name."""
    folder, kept = work_folder(f"upload-{uuid.uuid4().hex}"), []
    for upload in uploads:
        name = Path(upload.name or "dump").name.encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore")
        path = folder / uuid.uuid4().hex / name
        path.parent.mkdir(parents=True)
        if hasattr(upload, "temporary_file_path"):
            shutil.move(upload.temporary_file_path(), path)
        else:
            path.write_bytes(upload.read())
        kept.append(Source(path))
    return kept


def hand_over(source: Source, name: str) -> Source:
    """Move an upload into the wiki's work folder, with which it will be deleted."""
    if not source.is_upload:
        return source
    work_folder(name).mkdir(parents=True, exist_ok=True)
    folder = source.path.parent.rename(work_folder(name) / source.path.parent.name)
    with suppress(OSError):
        source.path.parents[1].rmdir()
    return Source(folder / source.path.name)


def discard_uploads(sources: Sequence[Source]) -> None:
    for folder in (source.path.parent for source in sources if source.is_upload):
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.parent.rmdir()


def work_in_progress(name: str) -> list[Path]:
    """The folders that ingests made there: one for each file or upload, and one for the lock of the build."""
    return [
        folder
        for folder in work_folder(name).glob("*/")
        if re.fullmatch("[0-9a-f]{16}|[0-9a-f]{32}", folder.name)
        or (folder.name == "build" and list(folder.glob("*")) == [folder / "lock"])
    ]


def clear_work(name: str, but: Collection[Path] = ()) -> None:
    if not (folders := work_in_progress(name)):
        return
    for folder in folders:
        if folder not in but:
            shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        work_folder(name).rmdir()


def forgotten_work() -> list[str]:
    """The wikis whose failed ingests nobody has come back to."""
    folders = (folder for folder in home().glob("work/*/") if library.NAME.fullmatch(folder.name))
    return [folder.name for folder in folders if folder.stat().st_mtime < time.time() - KEPT_SECONDS]
