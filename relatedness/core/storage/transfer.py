"""One wiki in one zip file: its manifest, a note on its origin and licence, and its components' files."""

import dataclasses
import io
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.storage import checksums, library
from relatedness.core.storage.files import BROKEN_ZIP, check_replaceable, replacing
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import FORMAT, Manifest
from relatedness.core.storage.progress import Report, silent

README = "README.txt"
SUFFIX = ".wikirel"
BLOCK = 1 << 20
MOST_UNPACKED_FOR_PACKED = 50  # Real wikis stay under 6.

NOTE = """\
This is the wiki "{name}", exported by wikirel. To load it, run: wikirel wikis import FILE

Source:     {sitename} ({language}), {base}
Dump:       last edited {dump_date}, SHA-256 {checksum}
Ingested:   {built}
Components: {listed}

manifest.json has the parameters of each component, and the SHA-256 of each file.

Licence: the titles, links and text are the work of the source's contributors, and remain under its
licence. For Wikipedia that is Creative Commons Attribution-ShareAlike (before June 2009, the GFDL).
Credit the source when you pass this file on. An encoder remains under the licence of its model.
"""


def save(index: Index, path: Path, report: Report = silent) -> None:
    check_replaceable(path, library.MANIFEST, "an exported wiki")
    with replacing(path) as file:
        file.writelines(packed(index, report))


def packed(index: Index, report: Report = silent) -> Iterator[bytes]:
    """The file in blocks. A damaged wiki is refused before the first."""
    checksums.require_whole(index.folder, index.manifest, report)
    return _blocks(index.folder, _public(index.manifest), report)


def described(file: Path | IO[bytes]) -> Manifest:
    """The manifest of an exported wiki, once all that can be checked without unpacking it has been."""
    with _opened(file) as archive:
        return _checked_manifest(archive)


def unpack(path: Path, folder: Path, name: str, report: Report = silent) -> Manifest:
    """Into a new build's folder, with every checksum verified."""
    with _opened(path) as archive:
        manifest = dataclasses.replace(_checked_manifest(archive), name=name, build=folder.name)
        done, total = 0, sum(archive.getinfo(file).file_size for file in manifest.files)
        folder.mkdir(parents=True)
        if total > (free := shutil.disk_usage(folder).free):
            raise Refusal(
                f"There is not enough disk space: this wiki unpacks to {total / limits.MB:,.0f} MB, "
                f"and {free / limits.MB:,.0f} MB are free."
            )
        for file in manifest.files:
            report("Unpacking", done, total, "bytes")
            archive.extract(file, folder)
            done += archive.getinfo(file).file_size
        if damage := checksums.damage(folder, manifest, report=report):
            raise Refusal(f"The exported wiki has {checksums.describe(damage)}; export it again.")
        if Index(folder, manifest).record.links.size != manifest.terms:
            raise ValueError("its manifest is that of another wiki")
    return manifest


def is_path(name: str) -> bool:
    """A loaded wiki goes before a file or folder of the same name."""
    return "/" in name or (os.access(name, os.F_OK) and name not in library.names())


def open_path(path: Path) -> Index:
    """A wiki's folder, a data folder's largest wiki, or an exported file."""
    if path.is_file():
        wiki, _ = _unpacked(path, *checksums.stamp(str(path)) or ())
        return library.open_folder(wiki)
    if loaded := library.manifests(path):
        return library.open_folder(path / "wikis" / loaded[0].name)
    return library.open_folder(path)


@cache
def _unpacked(path: Path, *stamp: int) -> tuple[Path, TemporaryDirectory[str]]:
    """The folder goes when the program ends."""
    exported, temporary = described(path), TemporaryDirectory(prefix="wikirel-")
    wiki = Path(temporary.name, exported.name)
    library.publish(unpack(path, wiki / exported.build, exported.name), wiki)
    return wiki, temporary


def _public(manifest: Manifest) -> Manifest:
    """Without the paths of this machine, which notices and parameters may hold."""

    def last_part(value: object) -> object:
        return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value

    components = {
        name: dataclasses.replace(each, parameters={k: last_part(v) for k, v in each.parameters.items()})
        for name, each in manifest.components.items()
    }
    return dataclasses.replace(manifest, components=components, notices=[])


class _Pipe(io.RawIOBase):
    """Keeps what is written until it is taken. It cannot seek, so ZipFile never goes back."""

    def __init__(self) -> None:
        self.blocks: list[bytes] = []

    def write(self, block: bytes) -> int:  # type: ignore[override]
        self.blocks.append(bytes(block))
        return len(block)

    def take(self) -> bytes:
        taken, self.blocks = b"".join(self.blocks), []
        return taken


def _blocks(folder: Path, manifest: Manifest, report: Report) -> Iterator[bytes]:
    pipe, done, total = _Pipe(), 0, sum((folder / file).stat().st_size for file in manifest.files)
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(library.MANIFEST, manifest.to_json())
        archive.writestr(README, NOTE.format(**manifest.summary(), listed=", ".join(manifest.components)))
        for file in manifest.files:
            with (folder / file).open("rb") as source, archive.open(file, "w", force_zip64=True) as member:
                while block := source.read(BLOCK):
                    member.write(block)
                    report("Packing", done := done + len(block), total, "bytes")
                    yield pipe.take()
    yield pipe.take()


@contextmanager
def _opened(file: Path | IO[bytes]) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            yield archive
    except (*BROKEN_ZIP, TypeError) as error:
        raise Refusal("This is not a whole file made by `wikirel wikis export`.") from error


def _checked_manifest(archive: ZipFile) -> Manifest:
    from pydantic import TypeAdapter

    for member in archive.namelist():
        if PurePosixPath(member).is_absolute() or ".." in PurePosixPath(member).parts:
            raise Refusal(f"The file holds a path that leads outside the wiki's folder: {member[:100]!r}.")
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > MOST_UNPACKED_FOR_PACKED * (archive.start_dir + BLOCK):
        raise Refusal(f"The file would unpack to {unpacked / limits.MB:,.0f} MB, far too much for its size.")
    with archive.open(library.MANIFEST) as file:
        text = file.read(BLOCK)
    if json.loads(text)["format"] > FORMAT:
        raise Refusal("This wiki was exported by a newer wikirel; upgrade to open it.")
    manifest = TypeAdapter(Manifest).validate_json(text, strict=True)
    if not (library.NAME.fullmatch(manifest.name) and library.NAME.fullmatch(manifest.build)):
        raise ValueError("its names are not those of folders")
    if manifest.files.keys() - set(archive.namelist()) or {"record", "graph"} - manifest.components.keys():
        raise ValueError("it lacks files")
    return manifest
