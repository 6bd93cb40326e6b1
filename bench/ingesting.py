"""Ingestion beside other readers of dumps, and how it grows with the dump."""

import bz2
import json
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import relatedness
from bench.copies import unpacked
from bench.harness import (
    WIKIREL,
    Inputs,
    Usage,
    duration,
    heading,
    line,
    race,
    race_heading,
    require,
    run,
    time_and_memory,
    timed,
    watched,
)
from relatedness.core.arrays.kernels import CORES
from relatedness.core.config import home
from relatedness.core.ingest.estimate import free_bytes
from relatedness.core.linking.lookup import look_up, pin

# The slowest peers read only the start of the large file, and their times are scaled up.
EXTRACTOR_BYTES, TRAINER_BYTES = 100_000_000, 10_000_000
GB = 1e9
PROSE_WORDS = 50  # of a made-up article, besides its links
POSTGRESQL = "checksums, and waiting for PostgreSQL"


def links_only(inputs: Inputs) -> None:
    dump, work = inputs.copies(10), "`ingest --links-only`, 1 GB"
    peers = [sys.executable, "-m", "bench.dump_peers"]
    race_heading()
    ours, _ = timed(lambda: run(*WIKIREL, "ingest", dump, "--name", "links-10", "--links-only"), times=3)
    wiki = relatedness.open("links-10")

    seconds, size = timed(lambda: int(run(*peers, "unpack", dump)), times=3)
    race(work, ours, "indexed_bzip2 on all cores, unpacking only", seconds)
    seconds, printed = timed(lambda: run("sh", "-c", 'bzip2 -dc "$0" | wc -c', dump))
    require(int(printed) == size, "the size of the dump")
    race(work, ours, "`bzip2 -dc`, unpacking only", seconds)

    seconds, printed = timed(lambda: run(*peers, "mwxml", dump))
    same = _share_of_same_links(wiki.index, json.loads(printed))
    require(same > 0.97, "the links")
    race(work, ours, "mwxml and a regular expression", seconds, f"{same:.1%} of links")


def extractor(inputs: Inputs) -> None:
    dump = inputs.copies(10)
    part, share = _start_of(dump, EXTRACTOR_BYTES)
    race_heading()
    ours, _ = timed(lambda: run(*WIKIREL, "ingest", dump, "--name", "links-10", "--links-only"))
    with tempfile.TemporaryDirectory(dir=inputs.folder) as folder:
        options = ["--links", "--no-templates", "--json", "--quiet", "--processes", CORES, "-o", folder]
        seconds, _ = timed(lambda: run(sys.executable, "-m", "wikiextractor.WikiExtractor", part, *options))
        titles = {json.loads(page)["title"] for file in Path(folder).glob("*/*") for page in file.open("rb")}
    run(*WIKIREL, "ingest", part, "--name", "part", "--links-only")
    wiki = relatedness.open("part")
    found = np.mean([title in titles for title in wiki.index.titles(np.arange(wiki.manifest.articles))])
    require(found > 0.97, "the articles")
    race(
        "`ingest --links-only`, 1 GB",
        ours,
        "WikiExtractor, from 100 MB",
        seconds / share,
        f"{found:.1%} of articles",
    )


def with_words(inputs: Inputs) -> None:
    dump = inputs.copies(10)
    race_heading()
    ours, _ = timed(lambda: run(*WIKIREL, "ingest", dump, "--name", "words-10", "--no-encoder"))
    part, share = _start_of(dump, TRAINER_BYTES)
    race("`ingest` with words, 1 GB", ours, "Wikipedia2Vec, from 10 MB", _wikipedia2vec(part) / share)


def small_with_words(inputs: Inputs) -> None:
    race_heading()
    ours, _ = timed(
        lambda: run(*WIKIREL, "ingest", inputs.simple, "--name", "simple", "--no-encoder"), times=3
    )
    race("`ingest` with words, the small wiki", ours, "Wikipedia2Vec", _wikipedia2vec(inputs.simple))


def languages(inputs: Inputs) -> None:
    """Each excerpt is repeated to 1 GB, and ingested with words and text but no encoder."""
    heading("excerpt", "XML", "time", "MB a second")
    for excerpt in (None, *inputs.others):
        size = len(unpacked(excerpt or inputs.excerpt))
        count, title = round(GB / size), (excerpt or inputs.excerpt).name
        options = ["--name", "language", "--replace", "--no-encoder"]
        seconds, _ = timed(partial(run, *WIKIREL, "ingest", inputs.copies(count, excerpt), *options))
        line(title, f"{size * count / GB:.2f} GB", duration(seconds), f"{size * count / 1e6 / seconds:.1f}")


def growth(inputs: Inputs) -> None:
    _growth_heading()
    _ingest("the small wiki, with words", "simple", inputs.simple, "--no-encoder")
    for kind, options in (("links", ["--links-only"]), ("words", ["--no-encoder"])):
        for count in (1, 3, 10):
            _ingest(f"{count}00 MB, {kind}", f"{kind}-{count}", inputs.copies(count), *options)


def scale(inputs: Inputs) -> None:
    _growth_heading()
    parts = inputs.shaped()
    title = f"made-up, {sum(part.stat().st_size for part in parts) / GB:.1f} GB of plain XML, links"
    _ingest(title, f"shaped-{inputs.articles}", *parts, "--links-only")
    index = relatedness.open(f"shaped-{inputs.articles}").index
    print(f"\n{index.manifest.redirects:,} redirects; {len(index.graph.into.at(0)):,} links to one hub.")


def stages(inputs: Inputs) -> None:
    """The default ingest of the made-up wiki with prose. The folders that it makes tell its stage."""
    parts, name = inputs.shaped(PROSE_WORDS), f"prose-{inputs.articles}"
    wiki, database = home() / "wikis" / name, home() / "postgres" / "base"
    _delete(name)
    disk, spent = {POSTGRESQL: -_size(database)}, {}
    stage, before, free = "scan", Usage(0, 0, 0, 0), [free_bytes(home())]
    for usage in watched(*WIKIREL, "ingest", *parts, "--name", name):
        if stage == "scan" and wiki.exists():
            stage, disk["scan"] = "record", _size(home() / "work" / name)
        elif drafts := list(wiki.glob("*/*.draft")):
            stage = drafts[0].stem
        elif stage not in ("scan", "record"):
            stage = POSTGRESQL
        seconds, cpu_seconds, own = spent.get(stage, (0, 0, 0))
        spent[stage] = (
            seconds + usage.seconds - before.seconds,
            cpu_seconds + usage.cpu_seconds - before.cpu_seconds,
            max(own, usage.own),
        )
        before = usage
        free.append(free_bytes(home()))
    index = relatedness.open(name).index
    disk[POSTGRESQL] += _size(database)
    disk |= {component: _size(index.folder / component) for component in index.manifest.components}
    spent["all"] = before.seconds, before.cpu_seconds, max(own for *_, own in spent.values())
    disk["all"] = sum(disk.values())

    heading("stage", "time", "CPU time", "peak memory", "disk")
    for stage in sorted(spent, key=lambda stage: (stage == "all", stage == POSTGRESQL)):
        seconds, cpu_seconds, own = spent[stage]
        line(
            stage,
            f"{seconds:.1f} s",
            f"{cpu_seconds:.1f} s",
            f"{own / GB:.2f} GB",
            f"{disk[stage] / GB:.2f} GB",
        )
    print(f"\n{index.manifest.articles:,} articles and {index.manifest.links:,} links.")
    print(f"At its fullest, the disk had {(free[0] - min(free)) / GB:.1f} GB less room than before.")


def _delete(name: str) -> None:
    if (home() / "wikis" / name).exists():
        run(*WIKIREL, "wikis", "delete", name, "--yes")


def _start_of(dump: Path, size: int) -> tuple[Path, float]:
    """A dump of the first pages, and its share of the whole. It states namespaces, which some peers need."""
    whole = int(run(sys.executable, "-m", "bench.dump_peers", "unpack", dump))
    with bz2.open(dump) as stream:
        xml = stream.read(size).rpartition(b"<page>")[0] + b"</mediawiki>"
    path = dump.with_name("part.xml.bz2")
    stated = re.sub(
        rb"<title>([^<]*)</title>", lambda t: b"%s\n<ns>%d</ns>" % (t[0], 4 * (b":" in t[1])), xml
    )
    path.write_bytes(bz2.compress(stated))
    return path, len(xml) / whole


def _growth_heading() -> None:
    heading("dump", "articles", "links", "time", "peak memory", "with mapped files", "arrays", "PostgreSQL")


def _ingest(title: str, name: str, *arguments: object) -> None:
    _delete(name)
    before = _size(home() / "postgres" / "base")
    seconds, *memory = time_and_memory(*WIKIREL, "ingest", *arguments, "--name", name)
    manifest = relatedness.open(name).manifest
    sizes = *memory, _size(home() / "wikis" / name), _size(home() / "postgres" / "base") - before
    line(
        title,
        f"{manifest.articles:,}",
        f"{manifest.links:,}",
        duration(seconds),
        *(f"{s / GB:.2f} GB" for s in sizes),
    )


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def _wikipedia2vec(dump: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(sys.executable).with_name("wikipedia2vec")
        return timed(lambda: run(program, "train", dump, Path(folder, "model")))[0]


def _share_of_same_links(index, theirs: dict[str, list[str]]) -> float:
    """The peer's targets are looked up as titles. It also sees links in comments, and misses some others."""
    shared = either = 0
    for title, written in theirs.items():
        source, *targets = look_up(index, [pin(text) for text in (title, *written)]).first.tolist()
        if source >= 0 and index.title(source) == title:
            ours, found = set(index.graph.links.at(source).tolist()), set(targets) - {-1, source}
            shared, either = shared + len(ours & found), either + len(ours | found)
    return shared / either
