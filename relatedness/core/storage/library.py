"""The wikis in the data folder. Renaming a wiki's manifest into place is the only commit point."""

import dataclasses
import json
import re
import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage import checksums
from relatedness.core.storage.checksums import Damage
from relatedness.core.storage.files import flush, locked, write_atomically
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import FORMAT, Manifest
from relatedness.core.storage.progress import Report, silent

MANIFEST = "manifest.json"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")

_open: dict[Path, tuple[Index, list]] = {}  # each with the stamps that its files had


class Unreadable(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__(f"The manifest of the wiki {name} is damaged; run `wikirel wikis repair {name}`.")


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise Refusal("A wiki's name is up to 64 letters, digits, dots, hyphens and underscores.")


def wiki_folder(name: str) -> Path:
    check_name(name)
    return home() / "wikis" / name


def build_folder(name: str, build: str) -> Path:
    return wiki_folder(name) / build


def names() -> list[str]:
    return [manifest.name for manifest in manifests()]


def manifests() -> list[Manifest]:
    """Of every loaded wiki, largest first. One whose manifest is unreadable does not hide the others."""
    found = []
    for path in (home() / "wikis").glob(f"*/{MANIFEST}"):
        with suppress(FileNotFoundError, Refusal):
            found.append(_read(path))
    return sorted(found, key=lambda manifest: (-manifest.articles, manifest.name))


def manifest_of(name: str | None) -> Manifest:
    """Of the named wiki, or else the largest."""
    if name and NAME.fullmatch(name):
        with suppress(FileNotFoundError):
            return _read(wiki_folder(name) / MANIFEST)
    if not (loaded := manifests()):
        raise NotFound("No wiki is loaded yet: run `wikirel serve` for the sample, or `wikirel ingest`.")
    if name:
        raise NotFound(f"There is no wiki named {name[:64]!r}; the loaded ones are {', '.join(names())}.")
    return loaded[0]


def open_index(name: str | None = None) -> Index:
    """Its damaged components are refused when they are used, but nothing serves without the graph."""
    release_deleted()
    while True:
        manifest = manifest_of(name)
        try:
            index = _index(manifest)
            index.require("graph")
            return index
        except (Refusal, FileNotFoundError):
            # A newer build may have replaced this one while it was being opened.
            if manifest_of(name) == manifest:
                raise


def release_deleted() -> None:
    """A deleted build takes up the disk for as long as a process has it mapped."""
    for folder in list(_open):
        if not folder.exists():
            _open.pop(folder, None)


def verify(manifest: Manifest, report: Report = silent) -> Damage:
    """Read every file. From then on, every process refuses the components that were found damaged."""
    return checksums.damage(build_folder(manifest.name, manifest.build), manifest, afresh=True, report=report)


def publish(manifest: Manifest) -> Manifest:
    """Make a complete build the one that its wiki serves. The build keeps a spare copy of the manifest."""
    folder = build_folder(manifest.name, manifest.build)
    for path in folder.glob("*/**/*"):
        flush(path)
    for path in folder.glob("*/"):
        flush(path)
    for place in (folder, folder.parent):
        write_atomically(place / MANIFEST, manifest.to_json())
    return manifest


def remove(name: str) -> None:
    (wiki_folder(name) / MANIFEST).unlink(missing_ok=True)
    shutil.rmtree(wiki_folder(name), ignore_errors=True)


def remove_other_builds(name: str) -> None:
    published = manifest_of(name).build
    for folder in wiki_folder(name).iterdir():
        if folder.is_dir() and folder.name != published:
            shutil.rmtree(folder, ignore_errors=True)


def _read(path: Path) -> Manifest:
    # The folder names the wiki, so that a copy of it is a wiki too.
    name = path.parent.name
    try:
        manifest = _parse(name, path.read_text())
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Unreadable(name) from error
    return manifest or _migrate(path)


@lru_cache(maxsize=64)
def _parse(name: str, text: str) -> Manifest | None:
    """None for an older format."""
    found = json.loads(text)["format"]
    if found > FORMAT:
        raise Refusal(f"The wiki {name} was built by a newer wikirel; upgrade to open it.")
    return dataclasses.replace(Manifest.from_json(text), name=name) if found == FORMAT else None


def _migrate(path: Path) -> Manifest:
    """Whoever first reads an older manifest does this, while the others wait."""
    from relatedness.core.storage.migration import from_format_1  # It imports all that builds a wiki.

    name = path.parent.name
    try:
        with locked(path.parent):
            if (fields := json.loads(path.read_text()) | {"name": name})["format"] < FORMAT:
                folder = build_folder(name, fields["build"])
                publish(from_format_1(folder, fields))
                for old in folder.glob("*.npy"):
                    old.unlink()
    except OSError as error:
        raise Refusal(
            f"The wiki {name} is from wikirel 1, and its folder could not be converted: {error.strerror}."
        ) from error
    return _read(path)


def _index(manifest: Manifest) -> Index:
    folder = build_folder(manifest.name, manifest.build)
    stamps = checksums.stamps(folder, manifest)
    index, earlier = _open.get(folder, (None, None))
    if not index or (index.manifest, earlier) != (manifest, stamps):
        _open[folder] = (index := Index(folder, manifest)), stamps
    return index
