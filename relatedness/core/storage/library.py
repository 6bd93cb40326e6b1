"""The wikis in the data folder. Renaming a wiki's manifest into place is the only commit point."""

import dataclasses
import gc
import json
import os
import re
import shutil
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage import checksums
from relatedness.core.storage.checksums import Damage, Damaged
from relatedness.core.storage.files import flush, write_atomically
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import CONVERTERS, FORMAT, Manifest
from relatedness.core.storage.progress import Report, silent

MANIFEST = "manifest.json"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")
BUILD = re.compile(r"\d{8}-\d{6}-[\w-]+|repair-\d+")
SECONDS_BETWEEN_RELEASES = 1
MALFORMED = (ValueError, KeyError, TypeError, AttributeError)
# A process that serves several requests at once sets this, to look at the files once for all of them.
TRUSTED_SECONDS = ContextVar("TRUSTED_SECONDS", default=0.0)

_open: dict[Path, Index] = {}
_last_opened: WeakValueDictionary[str | None, Index] = WeakValueDictionary()


class Unreadable(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__(f"The manifest of the wiki {name} is damaged; run `wikirel wikis repair {name}`.")


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise Refusal("A wiki's name is up to 64 letters, digits, dots, hyphens and underscores.")


def spelling(name: str) -> str:
    """Letter case does not tell wikis apart, so this is the name as the loaded wiki has it."""
    alike = [each for each in _folder_names(home()) if each.lower() == name.lower()]
    return name if name in alike else min(alike, default=name)


def wiki_folder(name: str) -> Path:
    check_name(name)
    return home() / "wikis" / name


def build_folder(name: str, build: str) -> Path:
    return wiki_folder(name) / build


def builds_in(wiki: Path) -> list[Path]:
    """The folders that wikirel made there, published or not. Nothing else is ever deleted."""
    folders = (folder for folder in wiki.glob("*/") if folder.is_dir())
    return [each for each in folders if BUILD.fullmatch(each.name) or (each / checksums.FOUND).exists()]


def names() -> list[str]:
    return [manifest.name for manifest in manifests()]


def manifests(data_folder: Path | None = None) -> list[Manifest]:
    """Of every loaded wiki, largest first. One whose manifest cannot be read has a stand-in."""
    found = []
    for name in _folder_names(data_folder := data_folder or home()):
        try:
            found.append(read(wiki := data_folder / "wikis" / name))
        except NotFound:
            pass
        except Refusal:
            found.append(spare_manifest(wiki) or Manifest.unknown(name))
    # A wiki of unknown size may be the largest, so no other takes its place as the default.
    return sorted(found, key=lambda manifest: (bool(manifest.articles), -manifest.articles, manifest.name))


def manifest_of(name: str | None) -> Manifest:
    """Of the named wiki, or else the largest."""
    if name and NAME.fullmatch(name):
        with suppress(NotFound):
            return read(wiki_folder(spelling(name)))
    if not (loaded := names()):
        raise NotFound("No wiki is loaded yet: run `wikirel serve` for the sample, or `wikirel ingest`.")
    if name:
        raise NotFound(f"There is no wiki named {name[:64]!r}; the loaded ones are {', '.join(loaded)}.")
    return read(wiki_folder(loaded[0]))


def read(wiki: Path) -> Manifest:
    """The published manifest in a wiki's folder. The folder names the wiki, so a copy is a wiki too."""
    try:
        while isinstance(found := _parse(wiki.name, (wiki / MANIFEST).read_text()), int):
            CONVERTERS[found](wiki)
        return found
    except (FileNotFoundError, NotADirectoryError):
        is_wiki = bool(spare_manifest(wiki))
    except MALFORMED:
        is_wiki = bool(builds_in(wiki))
    raise Unreadable(wiki.name) if is_wiki else NotFound(f"There is no wiki in {wiki}.")


def spare_manifest(wiki: Path) -> Manifest | None:
    """The copy that the latest published build keeps."""
    for folder in sorted(builds_in(wiki), reverse=True):
        with suppress(OSError, Refusal, *MALFORMED):
            found = _parse(wiki.name, (folder / MANIFEST).read_text())
            return found if isinstance(found, Manifest) else None
    return None


def open_index(name: str | None = None) -> Index:
    """Its files are looked at again, unless that was done within the caller's `TRUSTED_SECONDS`."""
    index = _last_opened.get(name)
    if not index or time.monotonic() - index.checked >= TRUSTED_SECONDS.get():
        manifest = manifest_of(name)
        _last_opened[name] = index = open_folder(wiki_folder(manifest.name), manifest)
    return index


def open_folder(wiki: Path, manifest: Manifest | None = None) -> Index:
    """Its damaged components are refused when they are used, but nothing serves without the graph."""
    manifest = manifest or read(wiki)
    try:
        index = _open.get(folder := wiki / manifest.build)
        if not (index and index.manifest == manifest and index.is_current()):
            release_deleted()
            _open[folder] = index = Index(folder, manifest)
        index.require("graph")
    except (Refusal, FileNotFoundError):
        if read(wiki) == manifest:
            raise
        return open_folder(wiki)  # A newer build has replaced this one while it was being opened.
    return index


def release_deleted() -> None:
    """A deleted file takes up the disk for as long as a process has it mapped."""
    for folder in [folder for folder, index in _open.copy().items() if not index.is_current()]:
        _open.pop(folder, None)
        gc.collect()


def keep_releasing() -> None:
    """For a process that may sit idle for long. A forked child has to call it again."""

    def release() -> None:
        while True:
            time.sleep(SECONDS_BETWEEN_RELEASES)
            release_deleted()

    threading.Thread(target=release, daemon=True).start()


def damage(manifest: Manifest) -> Damage:
    """What is known so far. Only files that have changed since they were last checked are read."""
    return checksums.damage(build_folder(manifest.name, manifest.build), manifest)


def verify(manifest: Manifest, report: Report = silent) -> Damage:
    """Read every file. From then on, every process refuses the components that were found damaged."""
    return checksums.damage(build_folder(manifest.name, manifest.build), manifest, afresh=True, report=report)


def require_whole(manifest: Manifest, report: Report = silent) -> None:
    checksums.require_whole(build_folder(manifest.name, manifest.build), manifest, report)


def problem(name: str) -> str | None:
    """What is known to be wrong with a wiki, as a sentence."""
    try:
        found = damage(manifest_of(name))
    except Refusal as refusal:
        return str(refusal)
    return str(Damaged(name, found)) if found else None


def publish(manifest: Manifest, wiki: Path | None = None) -> Manifest:
    """Make a complete build the one that its wiki serves."""
    wiki = wiki or wiki_folder(manifest.name)
    folder = wiki / manifest.build
    for path in (*folder.rglob("*/*"), *folder.glob("*/"), folder):
        flush(path)
    for place in (wiki, folder):
        write_atomically(place / MANIFEST, manifest.to_json())
    return manifest


def remove(name: str) -> None:
    builds = builds_in(wiki := wiki_folder(name))
    if builds or name in names():
        for place in (*builds, wiki):
            (place / MANIFEST).unlink(missing_ok=True)
    for folder in builds:
        shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        wiki.rmdir()


def remove_other_builds(name: str) -> None:
    for folder in set(builds_in(wiki_folder(name))) - {build_folder(name, manifest_of(name).build)}:
        shutil.rmtree(folder, ignore_errors=True)


def _folder_names(data_folder: Path) -> list[str]:
    try:
        return list(filter(NAME.fullmatch, os.listdir(f"{data_folder}/wikis")))  # noqa: PTH208  As in `stamp`.
    except (FileNotFoundError, NotADirectoryError):
        return []


@lru_cache(maxsize=64)
def _parse(name: str, text: str) -> Manifest | int:
    """Of an older format, only its number."""
    if (found := json.loads(text)["format"]) > FORMAT:
        raise Refusal(f"The wiki {name} was built by a newer wikirel; upgrade to open it.")
    return dataclasses.replace(Manifest.from_json(text), name=name) if found == FORMAT else found
