"""A build is a set of components, each in a folder of its own. One runner ingests, repairs and upgrades."""

import dataclasses
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import Array
from relatedness.core.errors import Refusal
from relatedness.core.storage.checksums import checksums
from relatedness.core.storage.index import ADDED_BY_UPGRADE, Index
from relatedness.core.storage.manifest import Manifest, StoredComponent
from relatedness.core.storage.offers import NO_OFFERS, Offers, take
from relatedness.core.storage.progress import Report, silent

Parameters = TypeVar("Parameters")
# By the name of a component: its parameters, a dictionary of those to change, or None to leave it out.
Choices = Mapping[str, Any]


@dataclass(frozen=True)
class NoParameters:
    pass


@dataclass(frozen=True)
class Work(Generic[Parameters]):
    """What a component is built from, and the empty folder for its files."""

    index: Index  # the components so far
    folder: Path
    parameters: Parameters
    scanned: Sequence[Path]  # a folder for each scanned chunk of the dump; none after the ingest
    report: Report
    offers: Offers

    def offer(self, *pieces: "Piece") -> None:
        """Let others begin on pieces whose inputs are saved."""
        order = {"parameters": _as_dict(self.parameters), "scanned": list(map(str, self.scanned))}
        for piece in pieces:
            self.offers.make(piece.name, order | {"manifest": self.index.manifest.to_json()})

    def save(self, name: str, part: tuple[Any, ...] | Array) -> None:
        """For `Index.part` or `Index.array`, so the name must differ from those of other components."""
        store.save(self.folder, name, part)


@dataclass(frozen=True)
class Piece(Generic[Parameters, store.Part]):
    """Some of a component's work, which another thread or worker may do meanwhile."""

    name: str
    compute: Callable[[Work[Parameters]], store.Part]
    kind: type[store.Part]
    after: str = ""  # the last component that it reads, if it can begin before its own

    def result(self, work: Work[Parameters]) -> store.Part:
        return work.offers.collect(self.name, self.kind) or self.compute(work)


@dataclass(frozen=True)
class Component(Generic[Parameters]):
    name: str
    version: int  # `wikis upgrade` builds an older one again
    build: Callable[[Work[Parameters]], None]
    defaults: Parameters  # a frozen dataclass of numbers, strings, booleans and None
    needs: tuple[str, ...] = ("graph",)  # those of these that the wiki has must be whole for it to serve
    uses: tuple[str, ...] = ()  # read only while it is built
    suits: Callable[[Manifest, Parameters], bool] = lambda manifest, parameters: True
    needs_dump: bool = False
    optional: bool = False  # if building it raises a Refusal, the build goes on without it
    missing: str = ADDED_BY_UPGRADE  # for those who ask for it on a wiki that lacks it
    pieces: tuple[Piece, ...] = ()

    def parameters(self, manifest: Manifest, choice: Any = None) -> Parameters:
        """Those that it was built with, or else the defaults, with the chosen changes."""
        stored = manifest.components.get(self.name)
        changes = _as_dict(choice) if dataclasses.is_dataclass(choice) else choice or {}
        known = _as_dict(self.defaults)
        if unknown := changes.keys() - known.keys():
            raise Refusal(f"The component {self.name} has no parameter {min(unknown)}.")
        values = (stored.parameters if stored else {}) | changes
        return type(self.defaults)(**{name: values.get(name, default) for name, default in known.items()})


def run(
    components: Sequence[Component],
    folder: Path,
    manifest: Manifest,
    choices: Choices,
    scanned: Sequence[Path] = (),
    report: Report = silent,
    begin: Callable[[str], None] = silent,
    offers: Offers = NO_OFFERS,
) -> Manifest:
    """Build each component that an unpublished build lacks, or has damaged or out of date, if it can be."""
    if unknown := choices.keys() - {component.name for component in components}:
        raise Refusal(f"There is no component named {min(unknown)}.")
    before = manifest.components
    manifest = dataclasses.replace(manifest, absent={}, notices=[])
    index = Index(folder, manifest)

    def work_on(component: Component) -> Work:
        parameters = component.parameters(index.manifest, choices.get(component.name))
        return Work(index, _draft(folder, component), parameters, scanned, report, offers)

    for component in components:
        work = work_on(component)
        changed = {name for name, stored in index.manifest.components.items() if stored != before.get(name)}
        if (
            choices.get(component.name, {}) is not None
            and can_build(component, index, work.parameters, bool(scanned))
            and (is_due(component, index, work.parameters) or changed & {*component.needs, *component.uses})
        ):
            begin(component.name)
            index = Index(folder, _build(component, work))
            for later in (each for each in components if choices.get(each.name, {}) is not None):
                work_on(later).offer(*(piece for piece in later.pieces if piece.after == component.name))
        if not index.has(component.name):
            index.manifest.absent[component.name] = _why_blocked(component, index) or component.missing
    return index.manifest


def help_with(offer: Path, components: Sequence[Component]) -> None:
    """Do a piece that a runner has offered, unless someone has taken it."""
    folder = offer.parents[1]
    component, piece = next((c, piece) for c in components for piece in c.pieces if piece.name == offer.name)

    def compute(order: dict[str, Any], report: Report) -> tuple[Any, ...]:
        index, scanned = Index(folder, Manifest.from_json(order["manifest"])), [*map(Path, order["scanned"])]
        parameters = component.parameters(index.manifest, order["parameters"])
        return piece.compute(Work(index, _draft(folder, component), parameters, scanned, report, NO_OFFERS))

    take(offer, compute)


def can_build(component: Component, index: Index, parameters: Any, with_dump: bool = False) -> bool:
    return (
        component.suits(index.manifest, parameters)
        and (with_dump or not component.needs_dump)
        and not _why_blocked(component, index)
    )


def is_due(component: Component, index: Index, parameters: Any) -> bool:
    stored = index.manifest.components.get(component.name)
    return (
        stored is None
        or component.name in index.damage
        or (stored.version, stored.parameters) != (component.version, _as_dict(parameters))
    )


def recorded(component: Component, folder: Path, manifest: Manifest, parameters: Any = None) -> Manifest:
    """The manifest with a component whose files are in place."""
    own = folder / component.name
    paths = sorted(path.relative_to(folder).as_posix() for path in own.rglob("*") if path.is_file())
    stored = StoredComponent(
        version=component.version,
        needs=[name for name in component.needs if name in manifest.components],
        parameters=_as_dict(parameters or component.defaults),
        files={path.partition("/")[2]: checksum for path, checksum in checksums(folder, paths).items()},
    )
    return dataclasses.replace(manifest, components=manifest.components | {component.name: stored})


def _draft(folder: Path, component: Component) -> Path:
    return folder / f"{component.name}.draft"


def _why_blocked(component: Component, index: Index) -> str | None:
    read = (*component.needs, *component.uses)
    return index.why_missing(*(name for name in read if name == "graph" or index.has(name)))


def _build(component: Component, work: Work) -> Manifest:
    """The component's earlier files stay until the new ones are whole."""
    folder, manifest = work.index.folder, work.index.manifest
    shutil.rmtree(work.folder, ignore_errors=True)
    work.folder.mkdir()
    try:
        component.build(work)
    except Refusal as refusal:
        if not component.optional:
            raise
        shutil.rmtree(work.folder)
        notice = f"The {component.name} was not built. {refusal}"
        return dataclasses.replace(manifest, notices=[*manifest.notices, notice])
    shutil.rmtree(folder / component.name, ignore_errors=True)
    work.folder.rename(folder / component.name)
    return recorded(component, folder, manifest, work.parameters)


def _as_dict(parameters: Any) -> dict[str, Any]:
    return dataclasses.asdict(parameters)
