"""Scanning a dump file, chunk by chunk, into segments. Titles are not resolved yet, so each stands alone."""

import dataclasses
import json
import re
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Bytes, Ids, Keys, Mask, keep_freed_memory, on_all_cores
from relatedness.core.arrays.ragged import numbering
from relatedness.core.arrays.strings import Strings
from relatedness.core.errors import Refusal
from relatedness.core.ingest.companions import informed
from relatedness.core.ingest.conventions import are_lists
from relatedness.core.ingest.hidden import without_hidden
from relatedness.core.ingest.paragraphs import blank_notes, readable
from relatedness.core.ingest.plain_text import plain_text
from relatedness.core.ingest.reader import chunks, site_of, unpacked
from relatedness.core.ingest.site import (
    CATEGORY,
    DISAMBIG,
    ELSEWHERE,
    MAIN,
    MODULE,
    PERHAPS_DISAMBIG,
    TEMPLATE,
    Site,
)
from relatedness.core.ingest.titles import Titles, read_titles, split_prefixes
from relatedness.core.ingest.wikitext import WrittenLinks, find_calls, find_links, start_as_redirects
from relatedness.core.ingest.xml_parser import Corrupt, ExportedPages, read_pages
from relatedness.core.storage.checksums import sha256
from relatedness.core.storage.progress import Report, silent
from relatedness.core.text.articles import ArticleTexts
from relatedness.core.text.prose import Prose, read_prose
from relatedness.core.text.titles import decoded

INVOKE = "#invoke:"
# English Wikipedia's box has the switch for disambiguation pages, and not for pages about a surname.
SWITCHING_ARGUMENT = re.compile(r"\|\s*type\s*=\s*disambig\s*[|}]")


class Pages(NamedTuple):
    titles: Titles
    ids: Array  # as the wiki numbers them
    are_lists: Mask
    have_entries: Mask  # many of its links open a line
    redirects: Ids  # the pages that are redirects
    redirect_targets: Titles
    callers: Ids  # with `called`: which page calls which template
    called: Keys


class Links(NamedTuple):
    """An anchor is a distinct (target, label). Each link is a page and an anchor."""

    pages: Ids
    anchors: Ids
    are_entries: Mask
    targets: Titles
    labels: Strings


class Segment(NamedTuple):
    pages: Pages
    links: Links
    last_edit: str
    text_bytes: int
    prose: Prose | None = None  # this and the next have one text for each page
    readable: ArticleTexts | None = None


def scan_chunk(chunk: Bytes, site: Site, links_only: bool) -> Segment:
    exported = read_pages(chunk)
    titles = read_titles(exported.titles, site, prefixed=~exported.in_main_namespace)
    titles.namespaces[
        exported.states_namespace & ~exported.in_main_namespace & (titles.namespaces == MAIN)
    ] = ELSEWHERE
    is_redirect = exported.marked_as_redirect | start_as_redirects(exported.texts, ~exported.states_namespace)
    texts = without_hidden(exported.texts, titles.namespaces == TEMPLATE)
    redirects, redirect_targets = _redirects(exported, is_redirect, texts, site)
    is_content = ~is_redirect & (titles.namespaces == MAIN)
    sources = is_content | (~is_redirect & (titles.namespaces == CATEGORY))
    links = _links(find_links(texts, sources, site.trail), texts, site)
    entries, linked = (
        np.bincount(of, minlength=texts.size) for of in (links.pages[links.are_entries], links.pages)
    )
    shapes = are_lists(titles.names, texts, site.language), (entries > 0) & (4 * entries >= linked)
    calls = _calls(texts, titles.namespaces, site)
    pages = Pages(titles, exported.ids, *shapes, redirects, redirect_targets, *calls)
    segment = Segment(pages, links, exported.last_edit, exported.text_bytes)
    if links_only:
        return segment
    plain = plain_text(texts, is_content, site)
    kept = ArticleTexts.of(readable(plain))
    blank_notes(plain)
    return segment._replace(prose=read_prose(plain, site.alphabet), readable=kept)


def _redirects(exported: ExportedPages, is_redirect: Mask, texts: Strings, site: Site) -> tuple[Ids, Titles]:
    """A redirect leads where the export says, or in older schemas to its first link."""
    written = find_links(texts, is_redirect & (exported.redirects.lengths() == 0))
    first_links = written.take(np.diff(written.pages, prepend=-1) > 0)
    is_stated = is_redirect.copy()
    is_stated[first_links.pages] = False
    pages = np.concatenate([np.flatnonzero(is_stated), first_links.pages]).astype(np.int32)
    targets = Strings.joined([exported.redirects.take(is_stated), first_links.targets(texts)])
    return pages, read_titles(targets, site)


def _calls(texts: Strings, namespaces: Array, site: Site) -> tuple[Ids, Keys]:
    pages, names = find_calls(texts)
    name_ids, distinct = Interner().add(names.hashes())
    names = names.take(distinct)
    keys = read_titles(names, site, TEMPLATE).keys
    invoking = np.flatnonzero(names.start_with(INVOKE))
    modules = Strings.cut(names.data, names.offsets[invoking] + len(INVOKE), names.offsets[invoking + 1])
    keys[invoking] = read_titles(modules, site, MODULE).keys
    switching, switches = np.array(list(_switches(texts, namespaces, site)), np.uint64).reshape(-1, 2).T
    return np.concatenate([pages, switching], dtype=np.int32, casting="unsafe"), np.append(
        keys[name_ids], switches
    )


def _switches(texts: Strings, namespaces: Array, site: Site) -> Iterator[tuple[int, int]]:
    """Each page with a behaviour switch. In a module, or inside a template's braces, it may not apply."""
    for spelling, switch in site.switches.items():
        for page in np.flatnonzero(texts.contains(spelling) & (namespaces != ELSEWHERE)).tolist():
            before = texts.text(page).partition(spelling)[0]
            in_braces = namespaces[page] == TEMPLATE and before.count("{{") > before.count("}}")
            yield (
                page,
                PERHAPS_DISAMBIG
                if switch == DISAMBIG and (in_braces or namespaces[page] == MODULE)
                else switch,
            )
    templates = np.flatnonzero(namespaces == TEMPLATE)
    for page in templates[texts.take(templates).contains("disambig")].tolist():
        if SWITCHING_ARGUMENT.search(texts.text(page)):
            yield page, DISAMBIG


def _links(written: WrittenLinks, texts: Strings, site: Site) -> Links:
    anchors, distinct = Interner().add(written.hashes.view(np.uint64))
    typed = written.take(distinct).targets(texts)
    # Links to files and other languages have most of the escapes, which are slow to read.
    chosen = np.flatnonzero(split_prefixes(typed, site)[0] != ELSEWHERE)
    targets = read_titles(typed.take(chosen), site)
    # [[:Category:X]] points at a category; only [[Category:X]] puts a page in it.
    is_member = (targets.namespaces == CATEGORY) & ~typed.start_with(":")[chosen]
    chosen = chosen[kept := (targets.namespaces == MAIN) | is_member]
    labels = site.alphabet.normalise_space(decoded(written.take(distinct[chosen]).labels(texts)))
    anchors = numbering(chosen, len(distinct)).take(anchors)
    used = np.flatnonzero(anchors >= 0)
    pages = written.pages[used].astype(np.int32)
    return Links(pages, anchors[used], written.are_entries[used] > 0, targets.take(kept), labels)


SUMMARY = "scanned.json"


@dataclass(frozen=True)
class ScannedPart:
    folder: Path
    site: Site
    segment_count: int
    links_only: bool
    checksum: str
    last_edit: str
    text_bytes: int

    @classmethod
    def read(cls, folder: Path) -> Self:
        summary = json.loads((folder / SUMMARY).read_text())
        return cls(folder, Site(**summary.pop("site")), **summary)

    @property
    def segments(self) -> list[Path]:
        return [self.folder / str(number) for number in range(self.segment_count)]


def scan_part(
    path: Path, scratch: Path, links_only: bool, report: Report = silent, companions: Sequence[Path] = ()
) -> None:
    """Scan a file on all cores, unless `scratch` already holds its finished scan."""
    keep_freed_memory()
    if (scratch / SUMMARY).exists():
        return
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    site = informed(site_of(path), companions)
    with unpacked(path) as dump, ThreadPoolExecutor(1) as background:
        checksum = background.submit(sha256, path)

        def scan(numbered: tuple[int, Bytes]) -> tuple[str, int]:
            segment = scan_chunk(numbered[1], site, links_only)
            folder = scratch / str(numbered[0])
            folder.mkdir()
            store.save(folder, "pages", segment.pages)
            store.save(folder, "links", segment.links)
            if segment.prose and segment.readable:
                store.save(folder, "prose", segment.prose)
                store.save(folder, "readable", segment.readable)
            return segment.last_edit, segment.text_bytes

        size, count, last_edit, text_bytes = path.stat().st_size, 0, "", 0
        report("Scanning", 0, size, "bytes")
        try:
            for edited, length in on_all_cores(scan, enumerate(chunks(path, dump))):
                count, last_edit, text_bytes = count + 1, max(last_edit, edited), text_bytes + length
                report("Scanning", dump.position(), size, "bytes")
        except Corrupt as error:
            raise Refusal(f"{path.name} is corrupt: {error}.") from error
    part = ScannedPart(scratch, site, count, links_only, checksum.result(), last_edit, text_bytes)
    summary = {key: value for key, value in dataclasses.asdict(part).items() if key != "folder"}
    (scratch / "unfinished.json").write_text(json.dumps(summary))
    (scratch / "unfinished.json").replace(scratch / SUMMARY)
