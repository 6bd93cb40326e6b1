"""Repairing and upgrading a published wiki, as a new build that shares the unchanged files."""

import dataclasses
import shutil
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from relatedness.core.arrays import store
from relatedness.core.errors import Refusal
from relatedness.core.ingest import pipeline
from relatedness.core.ingest.indexing import PAGES, RECORD
from relatedness.core.storage import checksums, components, library
from relatedness.core.storage.components import Choices
from relatedness.core.storage.files import share
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent

IN_DATABASE = (RECORD, PAGES)
FROM_DUMP = {each.name for each in pipeline.COMPONENTS if each.needs_dump and each not in IN_DATABASE}


def upgrades(index: Index) -> list[str]:
    """The components that an upgrade would build."""
    return [
        component.name
        for component in pipeline.COMPONENTS
        if components.can_build(component, index, parameters := component.parameters(index.manifest))
        and components.is_due(component, index, parameters)
    ]


def upgrade(manifest: Manifest, build: str, choices: Choices, report: Report = silent) -> Manifest:
    """Add the components that need no dump, and publish the result as `build`."""
    library.require_whole(manifest, report)
    folder, draft = _shared_copy(manifest, build)
    return _publish(manifest, pipeline.complete(folder, draft, choices, report=report))


def build_apart(source: Index | Sequence[Path], wiki: Path, links_only: bool, choices: Choices) -> Index:
    """A wiki in a new folder of the user's own, from a dump or as a variant of another wiki."""
    if wiki.exists():
        raise Refusal(f"{wiki} exists already; name a new folder.")
    folder = wiki / uuid.uuid4().hex
    try:
        if isinstance(source, Index):
            stored = source.manifest
            if needing := [name for name in FROM_DUMP if choices.get(name)]:
                raise Refusal(f"The parameters of {needing[0]} can change only when building from the dump.")
            _share_files(stored, source.folder, folder)
            draft = dataclasses.replace(stored, name=wiki.name, build=folder.name)
            for name in [name for name, choice in choices.items() if choice is None]:
                draft = _without(name, draft)
            manifest = pipeline.complete(folder, draft, {**pipeline.nothing_more(stored), **choices})
        else:
            manifest = pipeline.build(source, folder, wiki.name, links_only, choices=choices)
        library.publish(manifest, wiki)
    except BaseException:
        shutil.rmtree(wiki, ignore_errors=True)
        raise
    return library.open_folder(wiki)


def can_mend(manifest: Manifest) -> bool:
    """Whether a repair would change anything."""
    damage = library.damage(manifest)
    return any(name not in FROM_DUMP or _is_gone(name, manifest) for name in damage)


def repair(
    manifest: Manifest, build: str, from_database: Callable[[str], tuple[Any, ...]], report: Report = silent
) -> Manifest:
    """Build the damaged components again. One that needs the dump keeps its files, and stays refused."""
    damage = library.verify(manifest, report)
    folder, draft = _shared_copy(manifest, build)
    for name in damage.keys() & FROM_DUMP:
        if _is_gone(name, manifest):
            draft = _without(name, draft)
    for component in (component for component in IN_DATABASE if component.name in damage):
        shutil.rmtree(own := folder / component.name, ignore_errors=True)
        own.mkdir()
        store.save(own, component.name, from_database(component.name))
        draft = components.recorded(component, folder, draft)
    return _publish(
        manifest, pipeline.complete(folder, draft, pipeline.nothing_more(manifest), report=report)
    )


def _shared_copy(manifest: Manifest, build: str) -> tuple[Path, Manifest]:
    # A step that runs again may find that it has published already.
    build += "-again" * (build == manifest.build)
    source, folder = (library.build_folder(manifest.name, key) for key in (manifest.build, build))
    shutil.rmtree(folder, ignore_errors=True)
    _share_files(manifest, source, folder)
    return folder, dataclasses.replace(manifest, build=build)


def _share_files(manifest: Manifest, source: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for file in (checksums.FOUND, *manifest.files):
        if (source / file).is_file():
            share(source / file, folder / file)


def _is_gone(name: str, manifest: Manifest) -> bool:
    """Only then can a component be dropped with no loss."""
    return not any(library.build_folder(manifest.name, manifest.build).glob(f"{name}/*"))


def _without(name: str, manifest: Manifest) -> Manifest:
    """Nor those that were built from it, which are then built again."""
    stale = {name} | {each.name for each in pipeline.COMPONENTS if name in (*each.needs, *each.uses)}
    kept = {key: each for key, each in manifest.components.items() if key not in stale}
    return dataclasses.replace(manifest, components=kept, links_only=manifest.links_only or name == "words")


def _publish(old: Manifest, new: Manifest) -> Manifest:
    """If it came out the same, it stays the same build, to which runs refer."""
    if new.components == old.components:
        source, folder = (library.build_folder(old.name, each.build) for each in (new, old))
        remaining = checksums.damage(source, new)
        for component, files in checksums.damage(folder, old).items():
            for file in set(files) - set(remaining.get(component, ())):
                share(source / component / file, folder / component / file)
        new = dataclasses.replace(new, build=old.build)
    return library.publish(new)
