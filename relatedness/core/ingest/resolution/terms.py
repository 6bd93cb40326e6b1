"""Choosing which titles are terms, and gathering the links and categories of those."""

from dataclasses import dataclass

import numpy as np

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, Mask
from relatedness.core.arrays.ragged import Ragged, count_pairs, numbering, offsets_of, spans, stable_order
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.pages import PageFacts
from relatedness.core.graph.record import MOST_COUNTED, Categories
from relatedness.core.ingest.companions import PageProperties
from relatedness.core.ingest.resolution.pages import AllTitles, Kind, ResolvedLinks
from relatedness.core.ingest.site import CATEGORY
from relatedness.core.storage.progress import Report

WANTED_BY = 2  # articles


@dataclass(frozen=True)
class Terms:
    titles: Ids  # of each term
    of_title: Ids  # -1 for a title that is no term
    articles: int

    @property
    def size(self) -> int:
        return len(self.titles)


def from_articles(titles: AllTitles, links: ResolvedLinks) -> Mask:
    return (titles.kinds.take(links.sources) == np.uint8(Kind.ARTICLE)) & (links.sources != links.targets)


def choose_terms(titles: AllTitles, report: Report) -> Terms:
    def linked(links: ResolvedLinks) -> Ids:
        counted = from_articles(titles, links)
        return count_pairs(links.sources[counted], links.targets[counted])[1]

    in_links = np.zeros(len(titles.kinds), np.int32)
    for targets in titles.map_links(linked, "Counting links", report):
        np.add.at(in_links, targets, np.int32(1))

    def most_linked_first(chosen: Mask) -> Ids:
        # Ties go by key, so that the numbers do not depend on how the dump is cut into parts.
        ids = np.flatnonzero(chosen).astype(np.int32)
        ids = ids[np.argsort(titles.keys[ids])]
        return ids[stable_order(-in_links[ids])]

    articles = most_linked_first(titles.kinds == Kind.ARTICLE)
    wanted = most_linked_first((titles.kinds == Kind.MISSING) & (in_links >= WANTED_BY))
    chosen = np.concatenate([articles, wanted])
    return Terms(chosen, numbering(chosen, len(in_links)), len(articles))


def number_texts(titles: AllTitles, terms: Terms) -> Ids:
    """For each title the number of its prose, or -1: the articles, then lists and disambiguation pages."""
    others = np.flatnonzero((titles.kinds == Kind.LIST) | (titles.kinds == Kind.DISAMBIGUATION))
    chosen = np.concatenate([terms.titles[: terms.articles], others[np.argsort(titles.keys[others])]])
    return numbering(chosen, len(titles.kinds))


def gather_links(titles: AllTitles, terms: Terms, report: Report) -> tuple[Ragged, Array]:
    """The out-links of each term, and how often each is repeated."""

    def rows_in(links: ResolvedLinks) -> tuple[Ids, Array, Ids, Array]:
        targets = terms.of_title[links.resolved.anchors][links.written.anchors]
        kept = from_articles(titles, links) & (targets >= 0)
        pages, targets, counts = count_pairs(links.written.pages[kept], targets[kept])
        lengths = np.bincount(pages)
        sources = terms.of_title[links.resolved.pages[np.flatnonzero(lengths)]]
        return sources, lengths[lengths > 0], targets, np.minimum(counts, MOST_COUNTED).astype(np.int16)

    pieces = list(titles.map_links(rows_in, "Gathering links", report))
    all_lengths = np.zeros(terms.size, np.int64)
    for sources, lengths, _, _ in pieces:
        all_lengths[sources] = lengths
    offsets = offsets_of(all_lengths)
    ids, counts = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int16)
    while pieces:
        sources, lengths, targets, repeats = pieces.pop()
        places = spans(offsets[sources], lengths)
        ids[places], counts[places] = targets, repeats
    return Ragged.packed(offsets, ids), counts


def gather_categories(titles: AllTitles, terms: Terms, report: Report) -> Categories:
    def memberships(links: ResolvedLinks) -> tuple[Ids, Ids]:
        categorise = (links.written.targets.namespaces == CATEGORY)[links.written.anchors]
        members, categories = links.sources[categorise], links.targets[categorise]
        kept = (titles.kinds[categories] == Kind.CATEGORY) & (members != categories)
        return members[kept], categories[kept]

    pieces = list(titles.map_links(memberships, "Gathering categories", report))
    members, categories = (np.concatenate(column) for column in zip(*pieces, strict=True))
    chosen = np.flatnonzero(titles.kinds == Kind.CATEGORY)
    chosen = chosen[np.argsort(titles.keys[chosen])]
    numbers = numbering(chosen, len(titles.kinds))

    def rows(owners: Ids, size: int) -> Ragged:
        return Ragged.of_pairs(owners[owners >= 0], numbers[categories[owners >= 0]], size)

    return Categories(
        titles.names.take(chosen),
        rows(terms.of_title[members], terms.size),
        rows(numbers[members], len(chosen)),
    )


def gather_facts(titles: AllTitles, terms: Terms, said: PageProperties | None) -> PageFacts:
    page_ids = titles.page_ids[terms.titles[: terms.articles]]

    def places_in(pages: Array) -> Array:
        """Where each article is among some pages, or -1."""
        known = Interner()
        return np.append(known.add(pages.view(np.uint64))[1], -1)[known.find(page_ids.view(np.uint64))]

    items, descriptions = np.zeros(terms.articles, np.int32), Strings.of([])
    if said:
        items[:] = np.append(said.items, 0)[places_in(said.pages_with_items)]
        described = Strings.joined([said.descriptions, Strings.of([""])])
        descriptions = described.take(places_in(said.described_pages))
    return PageFacts(page_ids, items, stable_order(items), descriptions)
