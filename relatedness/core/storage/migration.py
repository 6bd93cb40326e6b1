"""From format 1, whose arrays lay in one folder without checksums, to components.

The old files are only given second names, so the build stays whole until its new manifest is published.
"""

import dataclasses
import shutil
from pathlib import Path
from typing import Any

from relatedness.core.arrays import store
from relatedness.core.embeddings.learning import WORDS
from relatedness.core.embeddings.nearest import BinaryCodes
from relatedness.core.embeddings.vocabulary import Embeddings
from relatedness.core.graph.building import RECORD
from relatedness.core.ingest import pipeline
from relatedness.core.storage.components import Component, recorded
from relatedness.core.storage.files import share
from relatedness.core.storage.manifest import FORMAT, Manifest

CARRIED_OVER = (
    (RECORD, {"record"}),
    (WORDS, {"vocabulary", "inflections", "passages", "meanings"}),
)
LOST = "lost"  # in place of the checksum of an array that was missing or cut


def from_format_1(folder: Path, fields: dict[str, Any]) -> Manifest:
    """What only the dump can give is carried over, and the rest is built again."""
    arrays = fields.pop("arrays")
    manifest = dataclasses.replace(Manifest(**fields), format=FORMAT)
    for component, parts in CARRIED_OVER:
        if component.suits(manifest, component.defaults):
            own = [array for array in arrays if array.partition(".")[0] in parts]
            manifest = _adopt(component, own, folder, manifest)
    return pipeline.complete(folder, manifest, pipeline.nothing_more(manifest))


def _adopt(component: Component, arrays: list[str], folder: Path, manifest: Manifest) -> Manifest:
    own = folder / component.name
    shutil.rmtree(own, ignore_errors=True)
    own.mkdir(parents=True)
    lost = {}
    for array in arrays:
        try:
            store.map_array(folder, array)
        except (FileNotFoundError, ValueError):
            lost[f"{array}.npy"] = LOST
        else:
            share(folder / f"{array}.npy", own / f"{array}.npy")
    if component is WORDS and not lost:
        _complete_words(own)
    manifest = recorded(component, folder, manifest)
    stored = manifest.components[component.name]
    stored = dataclasses.replace(stored, files=stored.files | lost)
    return dataclasses.replace(manifest, components=manifest.components | {component.name: stored})


def _complete_words(folder: Path) -> None:
    """Version 1.0 stored no signs."""
    embeddings = store.load(folder, "meanings", Embeddings)
    store.save(folder, "signs", BinaryCodes.of(embeddings.articles))
