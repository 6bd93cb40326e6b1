"""Every title that a dump mentions, and what kind of page it is."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Array, Ids, Keys, Mask, Outcome, on_all_cores
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest import conventions
from relatedness.core.ingest.companions import PageProperties
from relatedness.core.ingest.resolution.templates import Templates
from relatedness.core.ingest.scan import Links, Pages
from relatedness.core.ingest.site import CATEGORY, MAIN, Site
from relatedness.core.ingest.titles import Titles, lead_to_other_wikis, read_titles
from relatedness.core.storage.progress import Report
from relatedness.core.text.alphabet import HAVE_TWO_SCRIPTS, in_one_script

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
    page_ids: Array  # as the wiki numbers the titles that have pages, which come first
    redirects: Ids
    redirect_targets: Ids
    anchors: int  # in all segments together

    def links_in(self, segment: Path) -> ResolvedLinks:
        links, resolved = store.load(segment, "links", Links), store.load(segment, "resolved", Resolved)
        sources, targets = resolved.pages.take(links.pages), resolved.anchors.take(links.anchors)
        return ResolvedLinks(links, resolved, sources, targets)

    def map_links(
        self, work: Callable[[ResolvedLinks], Outcome], stage: str, report: Report
    ) -> Iterator[Outcome]:
        return on_all_cores(lambda each: work(self.links_in(each)), _reporting(self.segments, stage, report))


class _Marks(NamedTuple):
    """For each title that has a page."""

    page_ids: Array
    are_lists: Mask
    disambiguate: Mask
    are_hidden: Mask


def read_all_titles(
    segments: Sequence[Path], site: Site, report: Report, said: PageProperties | None = None
) -> AllTitles:
    """Number the titles, follow the redirects, and leave each segment's `Resolved` beside it."""
    table, templates = _TitleTable(site.language), Templates()
    table.add(read_titles(Strings.of([""]), site))
    page_titles = []
    for segment in _reporting(segments, "Listing pages", report):
        pages = store.load(segment, "pages", Pages)
        ids, fresh = table.add(pages.titles)
        page_titles.append(np.zeros_like(ids))
        page_titles[-1][fresh] = ids[fresh]
        templates.add(pages)
    page_count = table.close_pages()

    carriers = templates.carriers(site, table.interner)
    marks = _Marks(np.zeros(page_count, np.int64), *np.zeros((3, page_count), np.bool_))
    redirects, targets = [], []
    for segment, ids in zip(_reporting(segments, "Following redirects", report), page_titles, strict=True):
        pages = store.load(segment, "pages", Pages)
        for column, values in zip(
            marks, (pages.ids, pages.are_lists, *carriers.mark(pages, site)), strict=True
        ):
            column[ids] = values
        followed = (pages.titles.namespaces[pages.redirects] == MAIN) & (ids[pages.redirects] > 0)
        redirects.append(ids[pages.redirects[followed]])
        targets.append(table.add(pages.redirect_targets.take(followed))[0])
    if said:
        marks.disambiguate[:] = np.isin(marks.page_ids, said.disambiguation_pages)
        marks.are_hidden[:] = np.isin(marks.page_ids, said.hidden_categories)
    redirect_ids = np.concatenate(redirects)
    leads_to = _ends_of_chains(redirect_ids, np.concatenate(targets), table.interner.size)

    anchor_count = 0
    for segment, ids in zip(_reporting(segments, "Resolving links", report), page_titles, strict=True):
        anchors, _ = table.add(store.load(segment, "links.targets", Titles))
        known = anchors < page_count
        anchors[known] = leads_to[anchors[known]]
        store.save(segment, "resolved", Resolved(ids, anchors))
        anchor_count += len(anchors)

    titles = table.titles()
    kinds = _kinds(titles, site, marks, is_exact=said is not None)
    kinds[redirect_ids] = Kind.REDIRECT
    ends = leads_to[redirect_ids]
    return AllTitles(
        segments, titles.names, titles.keys, kinds, marks.page_ids, redirect_ids, ends, anchor_count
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


def _kinds(titles: Titles, site: Site, marks: _Marks, is_exact: bool) -> Array:
    pages = len(marks.page_ids)
    is_main, missing = titles.namespaces == MAIN, titles.names.between(pages, len(titles.keys))
    is_no_article = (
        lead_to_other_wikis(missing)
        | conventions.are_named_lists(missing, site.language)
        | conventions.are_named_disambiguation(missing, site.language)
    )
    of_pages = np.select(
        [marks.disambiguate, marks.are_lists], [Kind.DISAMBIGUATION, Kind.LIST], Kind.ARTICLE
    )
    kinds = np.append(
        of_pages.astype(np.uint8), np.where(is_no_article, np.uint8(Kind.OTHER), np.uint8(Kind.MISSING))
    )
    kinds[~is_main] = Kind.OTHER
    is_category = titles.namespaces == CATEGORY
    is_category[:pages] &= ~marks.are_hidden
    names = site.alphabet.folded(titles.names.take(is_category))
    is_category[is_category] = ~conventions.are_housekeeping(names, only_stubs=is_exact)
    kinds[is_category] = Kind.CATEGORY
    return kinds


class _TitleTable:
    """On a wiki with two scripts, a title that has no page means the page that has it in the other script."""

    def __init__(self, language: str) -> None:
        self.interner = Interner()
        self._language = language
        self._names: list[Strings] = []
        self._namespaces: list[Array] = []
        self._converted = Interner()
        self._converted_pages = np.empty(0, np.uint64)

    def add(self, titles: Titles) -> tuple[Ids, Array]:
        keys = titles.keys
        if self._converted.size:
            pages = self._converted.find(self._in_one_script(titles))
            keys = np.where((pages >= 0) & (self.interner.find(keys) < 0), self._converted_pages[pages], keys)
        ids, fresh = self.interner.add(keys)
        self._names.append(titles.names.take(fresh))
        self._namespaces.append(titles.namespaces[fresh])
        return ids, fresh

    def close_pages(self) -> int:
        """The titles so far are those that have pages. Returns their number."""
        if self._language in HAVE_TWO_SCRIPTS:
            pages = self.titles()
            self._converted_pages = pages.keys[self._converted.add(self._in_one_script(pages))[1]]
        return self.interner.size

    def titles(self) -> Titles:
        return Titles(Strings.joined(self._names), np.concatenate(self._namespaces), self.interner.keys)

    def _in_one_script(self, titles: Titles) -> Keys:
        return combined(in_one_script(titles.names, self._language).hashes(), titles.namespaces)
