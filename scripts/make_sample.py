"""Make the sample wiki from a dump: its titles, redirects, categories, links and labels, and no prose.

python scripts/make_sample.py enwiki-200603-excerpt.xml.bz2 relatedness/data/sample-wiki.xml.bz2
"""

import bz2
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.ingest.resolution.pages import AllTitles, Kind, read_all_titles
from relatedness.core.ingest.scan import Pages, ScannedPart, scan_part
from relatedness.core.ingest.site import CATEGORY
from relatedness.core.ingest.writer import export
from relatedness.core.storage.progress import silent


def link(target: str, label: str, is_category: bool) -> str:
    if is_category:
        return f"[[Category:{target}]]"
    if label[:1].upper() + label[1:] == target:
        return f"[[{label}]]"
    return f"[[{target}|{label}]]" if label else f"[[{target}]]"


def pages_of(titles: AllTitles, segment: Path) -> Iterator[tuple[str, str, int]]:
    pages, links = store.load(segment, "pages", Pages), titles.links_in(segment)
    targets = links.written.targets
    anchors = list(
        map(link, targets.names.texts(), links.written.labels.texts(), targets.namespaces == CATEGORY)
    )
    texts = defaultdict(list)
    lists_senses = titles.kinds[links.sources] == Kind.DISAMBIGUATION
    # On a disambiguation page, only an entry may open a line.
    marks = np.where(lists_senses, np.where(links.written.are_entries, "\n* ", "~ "), "")
    for page, anchor, target, mark in zip(
        links.written.pages, links.written.anchors, links.targets, marks, strict=True
    ):
        if titles.kinds[target] != Kind.OTHER:
            texts[page].append(mark + anchors[anchor])
    for page, target in zip(pages.redirects, pages.redirect_targets.names.texts(), strict=True):
        texts[page] = [f"#REDIRECT [[{target}]]"]
    elsewhere = set(pages.redirects[pages.redirect_targets.namespaces != 0])
    for page, title in enumerate(pages.titles.names.texts()):
        kind = titles.kinds[links.resolved.pages[page]]
        if kind not in (Kind.OTHER, Kind.LIST) and page not in elsewhere:
            switch = ["__DISAMBIG__"] if kind == Kind.DISAMBIGUATION else []
            yield (
                f"Category:{title}" if kind == Kind.CATEGORY else title,
                " ".join(texts[page] + switch),
                pages.ids[page],
            )


def main(dump: Path, sample: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, bz2.open(sample, "wb") as out:
        scan_part(dump, Path(scratch), links_only=True)
        part = ScannedPart.read(Path(scratch))
        titles = read_all_titles(part.segments, part.site, silent)
        pages = [page for segment in part.segments for page in pages_of(titles, segment)]
        site, ids = part.site, {title: number for title, _, number in pages}
        texts = (page[:2] for page in pages)
        out.writelines(export(texts, site.sitename, site.base, site.language, part.last_edit, ids))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
