"""The wikis in the data folder. Renaming a wiki's manifest into place is the only commit point."""

import dataclasses
import json
import re
import shutil
from contextlib import suppress
from pathlib import Path

from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage.files import flush
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import FORMAT, Manifest

MANIFEST = "manifest.json"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")

_open: dict[Path, Index] = {}


class Damaged(Refusal):
    def __init__(self, name: str) -> None:
        super().__init__(f"Files of the wiki {name} are missing or damaged; run `wikirel wikis repair`.")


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
    for folder in list(_open):
        if not folder.exists():
            _open.pop(folder, None)
    while True:
        manifest = manifest_of(name)
        folder = build_folder(manifest.name, manifest.build)
        if (index := _open.get(folder)) and index.manifest == manifest:
            return index
        try:
            _open[folder] = index = _whole_index(folder, manifest)
            return index
        except Damaged:
            # A newer build may have replaced this one while it was being opened.
            if manifest_of(name) == manifest:
                raise


def publish(manifest: Manifest) -> Manifest:
    """Make a complete build the one that its wiki serves."""
    folder = build_folder(manifest.name, manifest.build)
    arrays = sorted(folder.glob("*.npy"))
    manifest = dataclasses.replace(manifest, arrays=tuple(path.stem for path in arrays))
    (folder / MANIFEST).write_text(manifest.to_json())
    for path in (*arrays, folder / MANIFEST, folder):
        flush(path)
    (folder / MANIFEST).replace(folder.parent / MANIFEST)
    flush(folder.parent)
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
        text = path.read_text()
        if json.loads(text)["format"] > FORMAT:
            raise Refusal(f"The wiki {name} was built by a newer wikirel; upgrade to open it.")
        return dataclasses.replace(Manifest.from_json(text), name=name)
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged(name) from error


def _whole_index(folder: Path, manifest: Manifest) -> Index:
    with suppress(FileNotFoundError, KeyError, ValueError):
        index = Index(folder, manifest)
        if index.arrays.keys() >= set(manifest.arrays):
            return index
    raise Damaged(manifest.name)
