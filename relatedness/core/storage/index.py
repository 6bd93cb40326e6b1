"""One build of a wiki, mapped into memory."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import Array, Outcome
from relatedness.core.graph.adjacency import StoredGraph
from relatedness.core.graph.lexicon import Lexicon
from relatedness.core.graph.prefixes import Prefixes
from relatedness.core.graph.record import Record
from relatedness.core.linking.lookup import Queries, look_up
from relatedness.core.storage.manifest import Manifest


class Index:
    """Every array is mapped at once, so an open index stays whole when a newer build replaces its folder."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self.arrays = {path.stem: store.map_array(folder, path.stem) for path in folder.glob("*.npy")}
        self.record = store.assemble(self.arrays.__getitem__, "record", Record)
        self.graph = store.assemble(self.arrays.__getitem__, "graph", StoredGraph).with_links(self.record)
        self.lexicon = store.assemble(self.arrays.__getitem__, "lexicon", Lexicon)
        self.prefixes = store.assemble(self.arrays.__getitem__, "prefixes", Prefixes)
        self.names = self.record.names
        self.categories = self.record.categories
        self._parts: dict[str, Any] = {}

    def part(self, name: str, kind: type[store.Part]) -> store.Part | None:
        """A part that only some builds have."""
        if name not in self._parts:
            present = any(array.startswith(f"{name}.") for array in self.arrays)
            self._parts[name] = store.assemble(self.arrays.__getitem__, name, kind) if present else None
        return self._parts[name]

    def title(self, term: int) -> str:
        return self.names.texts.text(self.names.offsets[term])

    def titles(self, terms: Array) -> list[str]:
        return self.names.texts.take(self.names.offsets[terms]).texts()

    def look_up(self, texts: Sequence[str], lemmas: bool = True) -> Queries:
        return look_up(
            self.lexicon, self.names, self.prefixes, self.manifest.language if lemmas else None, texts
        )


def per_build(work: Callable[[Index], Outcome]) -> Callable[[Index], Outcome]:
    """Like `cache`, but without keeping a deleted build mapped, and so on the disk."""
    known: WeakKeyDictionary[Index, Outcome] = WeakKeyDictionary()

    def remembered(index: Index) -> Outcome:
        if index not in known:
            known[index] = work(index)
        return known[index]

    return remembered
