"""The stages that turn dump files into a build: scan each part, resolve, and build the components."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import CORES
from relatedness.core.embeddings.articles import ARTICLES
from relatedness.core.embeddings.encodings import ENCODINGS
from relatedness.core.embeddings.learning import WORDS
from relatedness.core.embeddings.names import NAME_WORDS
from relatedness.core.embeddings.pretrained import ENCODER
from relatedness.core.errors import Refusal
from relatedness.core.graph.record import REDIRECT
from relatedness.core.ingest.companions import is_companion, read_page_properties
from relatedness.core.ingest.indexing import GRAPH, PAGES, RECORD
from relatedness.core.ingest.openings import TEXT
from relatedness.core.ingest.parts import MissingPart, ends_early
from relatedness.core.ingest.resolution.names import gather_names
from relatedness.core.ingest.resolution.pages import Resolved, read_all_titles
from relatedness.core.ingest.resolution.terms import (
    choose_terms,
    gather_categories,
    gather_facts,
    gather_links,
    number_texts,
)
from relatedness.core.ingest.scan import ScannedPart, scan_part
from relatedness.core.ingest.site import Site
from relatedness.core.linking.linker.training import LINKER
from relatedness.core.linking.phrases import PHRASES
from relatedness.core.measures.calibration import CALIBRATION
from relatedness.core.measures.hybrid import HYBRID
from relatedness.core.measures.ridge import RIDGE
from relatedness.core.storage import components
from relatedness.core.storage.components import Choices, Component
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.offers import Offers
from relatedness.core.storage.progress import Report, silent

MOST_TERMS_SHARED = 4_000_000  # a larger wiki has no memory to spare for two things at a time

# In the order in which they are built, after the record.
COMPONENTS: tuple[Component, ...] = (
    PAGES,
    GRAPH,
    TEXT,
    WORDS,
    NAME_WORDS,
    ARTICLES,
    PHRASES,
    RIDGE,
    LINKER,
    CALIBRATION,
    ENCODER,
    ENCODINGS,
    HYBRID,
)


def resolve(
    scratch: Sequence[Path],
    folder: Path,
    name: str,
    build: str,
    report: Report = silent,
    companions: Sequence[Path] = (),
) -> Manifest:
    """Join scanned parts into the first component of the build in `folder`, its `Record`."""
    parts = [ScannedPart.read(part) for part in scratch]
    site = _common_site(parts)
    said = read_page_properties(companions, site, report)
    titles = read_all_titles([segment for part in parts for segment in part.segments], site, report, said)
    if said and len(parts) > 1 and ends_early(titles.page_ids, said.pages_with_items):
        raise MissingPart(f"the pages after number {titles.page_ids.max()}, which its page_props file lists")
    terms = choose_terms(titles, report)
    if not terms.articles:
        raise Refusal("The dump holds no articles; use a pages-articles dump.")
    own = folder / RECORD.name
    own.mkdir(parents=True, exist_ok=True)
    (folder / PAGES.name).mkdir(exist_ok=True)
    store.save(folder / PAGES.name, "pages", facts := gather_facts(titles, terms, said))
    wikidata_ids = int(np.count_nonzero(facts.items))
    del said, facts
    # Each piece is saved and freed before the next, to keep the peak of memory low.
    links, counts = gather_links(titles, terms, report)
    store.save(own, "record.links", links)
    store.save(own, "record.counts", counts)
    link_count = int(np.count_nonzero(links.ids < terms.articles))
    del links, counts
    store.save(own, "record.categories", gather_categories(titles, terms, report))
    store.save(own, "record.names", names := gather_names(titles, terms, site.alphabet, report))
    if not parts[0].links_only:
        text_of_title = number_texts(titles, terms)
        for segment in titles.segments:
            store.save(segment, "texts", text_of_title[store.load(segment, "resolved", Resolved).pages])
    checksums = sorted({part.checksum for part in parts})
    manifest = Manifest(
        name=name,
        build=build,
        sitename=site.sitename,
        language=site.language,
        capitalises=site.capitalises,
        base=site.base,
        dbname=site.dbname,
        articles=terms.articles,
        wanted=terms.size - terms.articles,
        redirects=int(np.count_nonzero(names.kinds == REDIRECT)),
        links=link_count,
        wikidata_ids=wikidata_ids,
        links_only=parts[0].links_only,
        dump_date=max(part.last_edit for part in parts),
        checksum=checksums[0]
        if len(checksums) == 1
        else hashlib.sha256("".join(checksums).encode()).hexdigest(),
        built=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    return components.recorded(PAGES, folder, components.recorded(RECORD, folder, manifest))


def complete(
    folder: Path,
    manifest: Manifest,
    choices: Choices,
    scanned: Sequence[Path] = (),
    report: Report = silent,
    begin: Callable[[str], None] = silent,
    ask_workers: Callable[[Path], None] = lambda offer: None,
) -> Manifest:
    """Build the components that are due. Without the scanned parts, only those that need no dump."""
    segments = [segment for part in scanned for segment in ScannedPart.read(part).segments]
    if scanned and manifest.links_only:
        choices = {ENCODER.name: None, **choices}

    def announce(offer: Path) -> None:
        ask_workers(offer)
        if CORES > 1:
            beside.submit(help_with, offer)

    with (
        ThreadPoolExecutor(1) as beside,
        TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as shared,
    ):
        offers = Offers(Path(shared) if scanned and manifest.terms <= MOST_TERMS_SHARED else None, announce)
        return components.run(COMPONENTS, folder, manifest, choices, segments, report, begin, offers)


def help_with(offer: Path) -> None:
    components.help_with(offer, COMPONENTS)


def nothing_more(manifest: Manifest) -> Choices:
    """The choice of no optional component that the build does not have already."""
    return {each.name: None for each in COMPONENTS if each.optional and each.name not in manifest.components}


def build(
    paths: Sequence[Path],
    folder: Path,
    name: str,
    links_only: bool,
    report: Report = silent,
    choices: Choices | None = None,
) -> Manifest:
    """Every stage in turn, into a new folder."""
    companions = [path for path in paths if is_companion(path.name)]
    paths = [path for path in paths if path not in companions]
    folder.mkdir(parents=True)
    try:
        with TemporaryDirectory(dir=folder) as temporary:
            scratch = [Path(temporary, str(number)) for number in range(len(paths))]
            for path, part in zip(paths, scratch, strict=True):
                scan_part(path, part, links_only, report, companions)
            manifest = resolve(scratch, folder, name, folder.name, report, companions)
            manifest = complete(folder, manifest, choices or {}, scratch, report)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return manifest


def _common_site(parts: Sequence[ScannedPart]) -> Site:
    if len({(part.site.base, part.site.language) for part in parts}) > 1:
        raise Refusal("These files are dumps of different wikis; ingest each under its own name.")
    if not any(part.segment_count for part in parts):
        raise Refusal("The dump holds no pages.")
    if not any(part.text_bytes for part in parts):
        raise Refusal("The dump holds no page texts, so it is a stub dump; use a pages-articles dump.")
    return parts[0].site
