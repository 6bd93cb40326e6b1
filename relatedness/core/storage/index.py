"""One build of a wiki, mapped into memory."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, ParamSpec
from weakref import WeakKeyDictionary

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import Array, Outcome
from relatedness.core.errors import Refusal
from relatedness.core.graph.adjacency import Graph, StoredGraph
from relatedness.core.graph.lexicon import Lexicon
from relatedness.core.graph.pages import PageFacts
from relatedness.core.graph.prefixes import Prefixes
from relatedness.core.graph.record import Categories, Names, Record
from relatedness.core.storage import checksums
from relatedness.core.storage.checksums import Damaged
from relatedness.core.storage.manifest import Manifest
from relatedness.core.text.articles import ArticleTexts

Arguments = ParamSpec("Arguments")
ADDED_BY_UPGRADE = "The wiki {wiki} has no {component} yet; run `wikirel wikis upgrade {wiki}`."


class Index:
    """Every array is mapped at once, so an open index stays whole when a newer build replaces its folder.

    The files of a damaged component are never read: asking for one raises `Damaged`.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        self._paths = [f"{folder}/{file}" for file in (checksums.FOUND, *manifest.files)]
        self.checked, self._stamps = time.monotonic(), list(map(checksums.stamp, self._paths))
        self.damage = checksums.damage(folder, manifest)
        self._owners = {
            file.removesuffix(".npy"): name
            for name, component in manifest.components.items()
            for file in component.files
            if file.endswith(".npy")
        }
        self.arrays = {
            array: store.map_array(folder / owner, array)
            for array, owner in self._owners.items()
            if owner not in self.damage
        }
        self._parts: dict[str, Any] = {}

    def is_current(self) -> bool:
        """Whether its files, and what any process has found out about them, are as they were."""
        now = time.monotonic()
        if is_current := list(map(checksums.stamp, self._paths)) == self._stamps:
            self.checked = now
        return is_current

    def has(self, component: str) -> bool:
        """Whether it was built. Damage does not change the answer, lest a caller fall back in silence."""
        return component in self.manifest.components

    def why_missing(self, *components: str) -> str | None:
        """What to tell the user, if one of these, or one that it needs, is absent or damaged."""
        for name in components:
            if name in self.damage:
                return str(Damaged(self.manifest.name, {name: self.damage[name]}))
            if not self.has(name):
                reason = self.manifest.absent.get(name, ADDED_BY_UPGRADE)
                return reason.replace("{wiki}", self.manifest.name).replace("{component}", name)
            if cause := self.why_missing(*self.manifest.components[name].needs):
                return cause
        return None

    def require(self, *components: str) -> None:
        if reason := self.why_missing(*components):
            raise Refusal(reason)

    def part(self, name: str, kind: type[store.Part]) -> store.Part | None:
        """The arrays that some component saved under this name, if any did."""
        if name not in self._parts:
            present = any(array.startswith(f"{name}.") for array in self._owners)
            self._parts[name] = store.assemble(self.array, name, kind) if present else None
        return self._parts[name]

    def array(self, name: str) -> Array:
        if (component := self._owners[name]) in self.damage:
            raise Damaged(self.manifest.name, {component: self.damage[component]})
        return self.arrays[name]

    @cached_property
    def record(self) -> Record:
        return store.assemble(self.array, "record", Record)

    @cached_property
    def names(self) -> Names:
        return self.record.names

    @cached_property
    def categories(self) -> Categories:
        return self.record.categories

    @cached_property
    def graph(self) -> Graph:
        return store.assemble(self.array, "graph", StoredGraph).with_links(self.record)

    @cached_property
    def lexicon(self) -> Lexicon:
        return store.assemble(self.array, "lexicon", Lexicon)

    @cached_property
    def prefixes(self) -> Prefixes:
        return store.assemble(self.array, "prefixes", Prefixes)

    @cached_property
    def texts(self) -> ArticleTexts | None:
        return self.part("text", ArticleTexts)

    @cached_property
    def pages(self) -> PageFacts | None:
        """None also if damaged, since most answers only mention these facts."""
        return None if self.why_missing("pages") else self.part("pages", PageFacts)

    def title(self, term: int) -> str:
        return self.names.texts.text(self.names.offsets[term])

    def titles(self, terms: Array) -> list[str]:
        return self.names.texts.take(self.names.offsets[terms]).texts()

    def definition(self, term: int) -> str | None:
        """One line that says what an article is about."""
        if self.pages and (description := self.pages.description(term)):
            return description
        return self.texts.definition(term) if not self.why_missing("text") and self.texts else None

    def wikidata(self, term: int) -> str | None:
        return self.pages.wikidata(term) if self.pages else None


def weakly_cached(work: Callable[Arguments, Outcome]) -> Callable[Arguments, Outcome]:
    """Like `cache`, but only while its last argument lives, so that a deleted build does not stay mapped."""
    known: WeakKeyDictionary[Any, Outcome] = WeakKeyDictionary()

    def remembered(*arguments: Arguments.args, **named: Arguments.kwargs) -> Outcome:
        if (key := arguments[-1]) not in known:
            known[key] = work(*arguments, **named)
        return known[key]

    return remembered
