"""Every title that a dump mentions, and what kind of page it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, Keys, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest import conventions
from relatedness.core.ingest.segment import DISAMBIG, HIDDENCAT, Links, Pages
from relatedness.core.ingest.site import CATEGORY, MAIN, TEMPLATE, Site
from relatedness.core.ingest.titles import Titles, lead_to_other_wikis, read_titles
from relatedness.core.storage.progress import Report

LONGEST_CHAIN_DOUBLINGS = 6


class Kind(IntEnum):
    OTHER = 0
    ARTICLE = 1
    MISSING = 2
    REDIRECT = 3
    DISAMBIGUATION = 4
    CATEGORY = 5
    LIST = 6


class Resolved(NamedTuple):
    """The title of each of a segment's pages (0 for a repeated page), and where each anchor leads."""

    pages: Ids
    anchors: Ids


class ResolvedLinks(NamedTuple):
    """A segment's links from title to title, with redirects followed."""

    written: Links
    resolved: Resolved
    sources: Ids
    targets: Ids


@dataclass(frozen=True)
class AllTitles:
    """Titles are numbered as they were met. Number 0 stands for nothing."""

    segments: Sequence[Path]
    names: Strings
    keys: Keys
    kinds: Array
    redirects: Ids
    redirect_targets: Ids
    anchors: int  # in all segments together

    def links_in(self, segment: Path) -> ResolvedLinks:
        links, resolved = store.load(segment, "links", Links), store.load(segment, "resolved", Resolved)
        sources, targets = resolved.pages.take(links.pages), resolved.anchors.take(links.anchors)
        return ResolvedLinks(links, resolved, sources, targets)

    def each_segment(self, stage: str, report: Report) -> Iterator[Path]:
        return _reporting(self.segments, stage, report)


def read_all_titles(segments: Sequence[Path], site: Site, report: Report) -> AllTitles:
    """Number the titles, follow the redirects, and leave each segment's `Resolved` beside it."""
    table, templates = _TitleTable(), _Templates()
    table.add(read_titles(Strings.of([""]), site))
    page_ids = []
    for segment in _reporting(segments, "Listing pages", report):
        pages = store.load(segment, "pages", Pages)
        ids, fresh = table.add(pages.titles)
        page_ids.append(np.zeros_like(ids))
        page_ids[-1][fresh] = ids[fresh]
        templates.add(pages)
    page_count = table.interner.size

    carriers = templates.carriers_of_disambig(site, table.interner), templates.carriers([HIDDENCAT])
    disambiguates, hidden = marks = np.zeros((2, page_count), np.bool_)
    redirects, targets = [], []
    for segment, ids in zip(_reporting(segments, "Following redirects", report), page_ids, strict=True):
        pages = store.load(segment, "pages", Pages)
        for marked, carrier in zip(marks, carriers, strict=True):
            marked[ids[pages.callers[carrier.find(pages.called) >= 0]]] = True
        followed = (pages.titles.namespaces[pages.redirects] == MAIN) & (ids[pages.redirects] > 0)
        redirects.append(ids[pages.redirects[followed]])
        targets.append(table.add(pages.redirect_targets.take(followed))[0])
    redirect_ids = np.concatenate(redirects)
    leads_to = _ends_of_chains(redirect_ids, np.concatenate(targets), table.interner.size)

    anchor_count = 0
    for segment, ids in zip(_reporting(segments, "Resolving links", report), page_ids, strict=True):
        anchors, _ = table.add(store.load(segment, "links.targets", Titles))
        known = anchors < page_count
        anchors[known] = leads_to[anchors[known]]
        store.save(segment, "resolved", Resolved(ids, anchors))
        anchor_count += len(anchors)

    titles = table.titles()
    kinds = _kinds(titles, site, disambiguates, hidden)
    kinds[redirect_ids] = Kind.REDIRECT
    return AllTitles(
        segments, titles.names, titles.keys, kinds, redirect_ids, leads_to[redirect_ids], anchor_count
    )


def _reporting(segments: Sequence[Path], stage: str, report: Report) -> Iterator[Path]:
    for done, segment in enumerate(segments):
        report(stage, done, len(segments), "chunks")
        yield segment


def _ends_of_chains(redirects: Ids, targets: Ids, size: int) -> Ids:
    """Where each title leads. A loop ends at a redirect, and so at nothing that can be linked."""
    leads_to = np.arange(size, dtype=np.int32)
    leads_to[redirects] = targets
    for _ in range(LONGEST_CHAIN_DOUBLINGS):
        further = leads_to[leads_to[redirects]]
        moving = further != leads_to[redirects]
        redirects = redirects[moving]
        leads_to[redirects] = further[moving]
    return leads_to


def _kinds(titles: Titles, site: Site, disambiguates: Mask, hidden: Mask) -> Array:
    """The two masks cover the titles that have pages, which come first."""
    pages = len(disambiguates)
    is_main = titles.namespaces == MAIN
    named_disambiguation = conventions.are_named_disambiguation(titles.names)
    kinds = np.where(is_main & ~named_disambiguation, np.uint8(Kind.MISSING), np.uint8(Kind.OTHER))
    kinds[:pages][is_main[:pages]] = Kind.ARTICLE
    kinds[pages:][lead_to_other_wikis(titles.names.between(pages, len(kinds)))] = Kind.OTHER
    is_list = conventions.are_lists(titles.names, site.language)
    kinds[is_list] = np.where(kinds[is_list] == Kind.ARTICLE, Kind.LIST, Kind.OTHER)
    kinds[:pages][is_main[:pages] & (disambiguates | named_disambiguation[:pages])] = Kind.DISAMBIGUATION
    is_category = titles.namespaces == CATEGORY
    is_category[:pages] &= ~hidden
    is_category[is_category] = ~conventions.are_housekeeping(
        site.alphabet.folded(titles.names.take(is_category))
    )
    kinds[is_category] = Kind.CATEGORY
    return kinds


class _TitleTable:
    def __init__(self) -> None:
        self.interner = Interner()
        self._names: list[Strings] = []
        self._namespaces: list[Array] = []

    def add(self, titles: Titles) -> tuple[Ids, Array]:
        ids, fresh = self.interner.add(titles.keys)
        self._names.append(titles.names.take(fresh))
        self._namespaces.append(titles.namespaces[fresh])
        return ids, fresh

    def titles(self) -> Titles:
        return Titles(Strings.joined(self._names), np.concatenate(self._namespaces), self.interner.keys)


class _Templates:
    """Which template calls, or redirects to, which."""

    def __init__(self) -> None:
        self._callers: list[Keys] = []
        self._called: list[Keys] = []
        self._has_magic_word = False

    def add(self, pages: Pages) -> None:
        self._has_magic_word |= bool((pages.called == DISAMBIG).any())
        callers = np.concatenate([pages.callers, pages.redirects])
        called = np.concatenate([pages.called, pages.redirect_targets.keys])
        by_template = pages.titles.namespaces[callers] == TEMPLATE
        self._callers.append(pages.titles.keys[callers[by_template]])
        self._called.append(called[by_template])

    def carriers(self, marks: Sequence[int]) -> Interner:
        """The marks, and all templates that bring one of them into a page."""
        callers, called = np.concatenate(self._callers), np.concatenate(self._called)
        found, adding = Interner(), np.array(marks, np.uint64)
        while len(found.add(adding)[1]):
            adding = callers[found.find(called) >= 0]
        return found

    def carriers_of_disambig(self, site: Site, pages: Interner) -> Interner:
        """The usual names stand in for templates that the dump lacks, or that predate the magic word."""
        usual = read_titles(Strings.of(conventions.DISAMBIGUATION_TEMPLATES), site, TEMPLATE).keys
        if self._has_magic_word:
            usual = usual[pages.find(usual) < 0]
        return self.carriers([DISAMBIG, *usual.tolist()])
