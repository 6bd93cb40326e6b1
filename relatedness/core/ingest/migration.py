"""From format 1, whose arrays lay in one folder without checksums, to components.

The old files are only given second names, so the build stays whole until its new manifest is published.
"""

import dataclasses
import json
import logging
from pathlib import Path
from typing import Any

from relatedness.core.arrays import store
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.learning import WORDS
from relatedness.core.errors import Refusal
from relatedness.core.ingest import pipeline
from relatedness.core.ingest.indexing import RECORD
from relatedness.core.storage import library
from relatedness.core.storage.components import Component, recorded
from relatedness.core.storage.files import locked, share
from relatedness.core.storage.manifest import FORMAT, Manifest

# For each component that only the dump can give, the old and the new start of its arrays' names.
CARRIED_OVER: tuple[tuple[Component, dict[str, str]], ...] = (
    (RECORD, {"record": "record"}),
    (
        WORDS,
        {f"vocabulary.{part}": f"vocabulary.{part}" for part in ("spellings", "affixes", "postings")}
        | {f"meanings.{part}": f"embeddings.{part}" for part in ("words", "descriptions", "latent")}
        | {"vocabulary.rarities": "vocabulary.idf"},
    ),
)
LOST = "lost"  # in place of the checksum of an array that was missing or cut
SLOW_ARTICLES = 100_000

log = logging.getLogger(__name__)


def convert(wiki: Path) -> None:
    """Whoever first reads an older manifest does this, while the others wait."""
    try:
        with locked(wiki):
            if (fields := json.loads((wiki / library.MANIFEST).read_text()))["format"] < FORMAT:
                if fields["articles"] > SLOW_ARTICLES:
                    log.warning("Converting the wiki %s to the new format. This happens once.", wiki.name)
                folder = wiki / fields["build"]
                library.publish(from_format_1(folder, fields | {"name": wiki.name}), wiki)
                for old in folder.glob("*.npy"):
                    old.unlink()
    except OSError as error:
        raise Refusal(
            f"The wiki {wiki.name} is from wikirel 1, and could not be converted: {error.strerror}."
        ) from error


def from_format_1(folder: Path, fields: dict[str, Any]) -> Manifest:
    """What only the dump can give is carried over, and the rest is built again."""
    arrays = fields.pop("arrays")
    manifest = dataclasses.replace(Manifest(**fields), format=FORMAT, knows_scripts=fields["links_only"])
    for component, parts in CARRIED_OVER:
        if component.suits(manifest, component.defaults):
            own = {
                array: array.replace(old, new)
                for array in arrays
                for old, new in parts.items()
                if array.startswith(old)
            }
            manifest = _adopt(component, own, folder, manifest)
    return pipeline.complete(folder, manifest, pipeline.nothing_more(manifest))


def _adopt(component: Component, arrays: dict[str, str], folder: Path, manifest: Manifest) -> Manifest:
    own = folder / component.name
    own.mkdir(parents=True, exist_ok=True)
    lost = {}
    for array, name in arrays.items():
        # The old names are gone if a repair has brought back the old manifest of a migrated build.
        if (folder / f"{array}.npy").exists():
            share(folder / f"{array}.npy", own / f"{name}.npy")
        try:
            store.map_array(own, name)
        except (FileNotFoundError, ValueError):
            lost[f"{name}.npy"] = LOST
    if component is WORDS and len(lost) < len(arrays):
        store.save(own, "vocabulary.written", Strings.of([]))  # Format 1 kept only the words' hashes.
    manifest = recorded(component, folder, manifest)
    stored = manifest.components[component.name]
    stored = dataclasses.replace(stored, files=stored.files | lost)
    return dataclasses.replace(manifest, components=manifest.components | {component.name: stored})
