"""What the speed benchmarks share: their inputs, the timers, and the lines of the report."""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

import relatedness
from bench.copies import write_copies, write_parts
from bench.shaped import PARTS, write_shaped
from relatedness.core.storage import library
from relatedness.core.wiki import Wiki

Outcome = TypeVar("Outcome")
SHARED_BUFFERS = 160_000_000  # PostgreSQL's, which are no file
WIKIREL = [sys.executable, "-m", "wikirel_site"]


@dataclass(frozen=True)
class Inputs:
    """Dumps are made on first use and kept in `folder`, beside a data folder of the benchmark's own."""

    folder: Path
    excerpt: Path  # 100 MB of real wikitext
    simple: Path  # a small whole wiki
    articles: int  # of the made-up graph
    others: tuple[Path, ...] = ()  # excerpts in other languages
    wiki: str | None = None  # a loaded wiki, in place of the made-up graph

    def copies(self, count: int, of: Path | None = None) -> Path:
        path = self.folder / f"{of.name.partition('-')[0] if of else 'copies'}-{count}.xml.bz2"
        if not path.exists():
            write_copies(of or self.excerpt, count, path.with_suffix(".new"))
            path.with_suffix(".new").rename(path)
        return path

    def copies_in_parts(self, count: int) -> list[Path]:
        paths = [self.folder / f"copies-{count}-part{part + 1}.xml.bz2" for part in range(PARTS)]
        if not paths[-1].exists():
            write_parts(self.copies(count), paths)
        return paths

    def shaped(self, words: int = 0) -> list[Path]:
        folder = self.folder / f"{f'prose-{words}' if words else 'shaped'}-{self.articles}"
        folder.mkdir(exist_ok=True)
        paths = sorted(folder.iterdir())
        return paths if len(paths) == PARTS else write_shaped(folder, self.articles, words)

    def largest(self) -> Wiki:
        if self.wiki:
            return relatedness.open(self.wiki)
        return _loaded(f"shaped-{self.articles}", lambda: [*self.shaped(), "--links-only"])

    def with_words(self) -> Wiki:
        return _loaded("words-10", lambda: [self.copies(10), "--no-encoder"])

    def small(self) -> Wiki:
        return _loaded("simple", lambda: [self.simple])


def _loaded(name: str, arguments: Callable[[], list[Any]]) -> Wiki:
    if name not in library.names():
        run(*WIKIREL, "ingest", *arguments(), "--name", name)
    return relatedness.open(name)


def run(*command: Any, input: str | None = None) -> str:
    done = subprocess.run(list(map(str, command)), input=input, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def timed(work: Callable[[], Outcome], times: int = 1) -> tuple[float, Outcome]:
    """The median time, and the last outcome."""
    seconds = []
    for _ in range(times):
        started = time.perf_counter()
        outcome = work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), outcome


def p95(work: Callable[[Any], object], items: Iterable[Any]) -> float:
    return statistics.quantiles([timed(lambda item=item: work(item))[0] for item in items], n=20)[-1]


class Usage(NamedTuple):
    """The memory is of a command and PostgreSQL together."""

    seconds: float  # so far
    cpu_seconds: float  # of the command alone
    own: int
    resident: int  # counts a mapped file once for each map. The system can drop those pages at any time


def watched(*command: Any) -> Iterator[Usage]:
    """Run a command, and tell four times a second what it uses."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                servers = {
                    each
                    for each in psutil.process_iter(["cwd"])
                    if (each.info["cwd"] or "").startswith(os.environ["WIKIREL_HOME"])
                }
                itself = psutil.Process(process.pid)
                used = [each.memory_info() for each in servers | {itself}]
                yield Usage(
                    time.perf_counter() - started,
                    sum(itself.cpu_times()[:2]),
                    SHARED_BUFFERS + sum(each.rss - each.shared for each in used),
                    sum(each.rss for each in used),
                )
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        if process.returncode:
            errors.seek(0)
            raise SystemExit(f"{command} failed:\n{errors.read().decode()[-2000:]}")


def time_and_memory(*command: Any) -> tuple[float, int, int]:
    seconds, usages = timed(lambda: list(watched(*command)))
    return seconds, max(usage.own for usage in usages), max(usage.resident for usage in usages)


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    value = seconds * scale
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f} {unit}"


def line(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    line(*cells)
    print("|---" * len(cells) + "|")


def race_heading() -> None:
    heading("work", "wikirel", "peer", "its time", "ratio", "agreement")


def race(work: str, ours: float, peer: str, theirs: float, agreement: str = "") -> None:
    line(work, duration(ours), peer, duration(theirs), f"{theirs / ours:.2f}×", agreement)


def require(agrees: bool, what: str) -> None:
    if not agrees:
        raise SystemExit(f"wikirel and its peer disagree on {what}.")
