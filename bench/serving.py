"""The running site and the shell, timed as users meet them."""

import mmap
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import requests

from bench.harness import WIKIREL, Inputs, duration, heading, line, p95, run, timed
from relatedness.core.config import home
from relatedness.core.wiki import Wiki

HUBS = 50
CSRF = "c" * 32


class Site:
    def __init__(self, url: str) -> None:
        self.url, self.session = url, requests.Session()
        self.session.cookies["csrftoken"] = self.session.headers["X-CSRFToken"] = CSRF

    def get(self, path: str, **query: object) -> None:
        self.session.get(self.url + path, params=query).raise_for_status()

    def post(self, path: str, **fields: object) -> None:
        body = {"json" if path.startswith("/api") else "data": fields}
        self.session.post(self.url + path, params={"wiki": fields["wiki"]}, **body).raise_for_status()

    def processes(self) -> list[psutil.Process]:
        """Those that answer requests."""
        pid = home() / "locks" / f"web-{self.url.rpartition(':')[2]}.pid"
        return psutil.Process(int(pid.read_text())).children()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving() -> Iterator[Site]:
    port = free_port()
    with subprocess.Popen(
        [*WIKIREL, "serve", "--port", str(port)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"WIKIREL_RATE_LIMIT": "0"},
    ) as server:
        try:
            server.stdout.readline()
            site = Site(f"http://127.0.0.1:{port}")
            # A start checks every wiki's files, which would share the cores and fill the page cache.
            while _is_busy(psutil.Process(server.pid)):
                pass
            yield site
        finally:
            server.terminate()


def _is_busy(server: psutil.Process) -> bool:
    def work() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in server.children(recursive=True))

    with suppress(psutil.NoSuchProcess):
        before = work()
        time.sleep(2)
        return abs(work() - before) > 0.1
    return True


def titles(wiki: Wiki, count: int, seed: int) -> list[str]:
    """Distinct titles in random order: a fifth are hubs, and the rest are drawn by in-degree or uniformly."""
    chance, graph = np.random.default_rng(seed), wiki.index.graph
    hubs = chance.permutation(HUBS)[: count // 5]
    linked = [
        term for source in chance.choice(wiki.manifest.articles, count) for term in graph.out.at(source)[1::9]
    ]
    others = [*chance.permutation(linked)[: count * 2 // 5], *chance.choice(wiki.manifest.articles, count)]
    return wiki.index.titles(chance.permutation(list(dict.fromkeys([*hubs, *others]))[:count]))


def latency(inputs: Inputs) -> None:
    """No query is asked twice. In the first round, the arrays have also been dropped from the page cache."""
    wiki = inputs.largest()
    rounds = {"cold disk": titles(wiki, 200, 0), "arrays in memory": titles(wiki, 200, 1)}
    pages = "compare page", "term page", "its map", "`related`", "autocomplete", "paths", "Texts page"
    heading(f"p95 over HTTP, {wiki.name}, `{wiki.default_measure}`", *pages)
    with serving() as site:
        # Pages that this process has mapped would not be dropped.
        for array in wiki.index.arrays.values():
            if isinstance(mapped := array.base.base.obj, mmap.mmap):
                mapped.madvise(mmap.MADV_DONTNEED)
        for state, asked in rounds.items():
            for path in wiki.index.folder.glob("*/*.npy"):
                with path.open("rb") as file:
                    if state == "cold disk":
                        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
                    while state != "cold disk" and file.read(1 << 24):
                        pass
            line(state, *map(duration, _latencies(site, wiki.name, asked)))
        heading("the largest web process, without the wiki's arrays", "its own memory", "with what it shares")
        line("", *(f"{size / 1e6:.0f} MB" for size in max(map(_memory, site.processes()))))


def _memory(process: psutil.Process) -> tuple[int, int]:
    maps = [each for each in process.memory_maps() if not each.path.endswith(".npy")]
    return sum(each.private_clean + each.private_dirty for each in maps), sum(each.rss for each in maps)


def _latencies(site: Site, name: str, asked: list[str]) -> list[float]:
    pairs = list(zip(asked[::2], asked[1::2], strict=True))
    typed = [title[: 1 + at % 12] if at % 4 else title[:5] + title[6:12] for at, title in enumerate(asked)]
    texts = [np.random.default_rng(seed).permutation(asked) for seed in range(20)]
    return [
        p95(lambda pair: site.get("/compare/", a=pair[0], b=pair[1], wiki=name), pairs),
        p95(lambda term: site.get("/term/", title=term, wiki=name), asked[:60]),
        p95(lambda term: site.get("/term/related/", title=term, wiki=name), asked[:60]),
        p95(lambda term: site.get("/api/v1/related", term=term, wiki=name), asked[60:]),
        p95(lambda text: site.get("/complete/", q=text, wiki=name), typed),
        p95(lambda pair: site.get("/compare/paths/", a=pair[0], b=pair[1], wiki=name), pairs),
        p95(lambda t: site.post("/texts/", a=" and ".join(t[:150]), b=" of ".join(t[50:]), wiki=name), texts),
    ]


def features(inputs: Inputs) -> None:
    wikis = inputs.small(), inputs.largest()
    heading("feature", "articles", "Python", "REST", "page", "shell, whole process")
    with serving() as site, tempfile.TemporaryDirectory() as folder:
        for wiki in wikis:
            for feature, ways in _features(site, wiki, Path(folder)).items():
                times = (duration(timed(way, times=3)[0]) if way else "" for way in ways)
                line(feature, f"{wiki.manifest.articles:,}", *times)


def _features(site: Site, wiki: Wiki, folder: Path) -> dict[str, tuple]:
    terms, name = titles(wiki, 500, 2), wiki.name
    a, b = terms[:2]
    pairs = np.random.default_rng(0).choice(titles(wiki, 5000, 3), (10_000, 2)).tolist()
    first, second = " and the ".join(terms[:150]), " of a ".join(terms[150:300])
    files = {
        "first": first,
        "second": second,
        "terms": "\n".join(terms),
        "pairs": "\n".join(map("\t".join, pairs)),
    }
    for file, content in files.items():
        (folder / file).write_text(content)

    def shell(*arguments: object):
        return lambda: run(*WIKIREL, *arguments, "--wiki", name)

    def get(path: str, **query: object):
        return lambda: site.get(path, wiki=name, **query)

    def post(path: str, **fields: object):
        return lambda: site.post(path, wiki=name, **fields)

    every = list(wiki.measures)
    return {
        "compare": (
            lambda: wiki.compare(a, b),
            get("/api/v1/compare", a=a, b=b),
            get("/compare/", a=a, b=b),
            shell("compare", a, b),
        ),
        "compare, every measure": (
            lambda: wiki.compare(a, b, every),
            get("/api/v1/compare", a=a, b=b, measure=every),
            get("/compare/measures/", a=a, b=b),
            shell("compare", a, b, *(f"--measure={measure}" for measure in every)),
        ),
        "paths": (
            lambda: wiki.paths(a, b),
            get("/api/v1/paths", a=a, b=b),
            get("/compare/paths/", a=a, b=b),
            shell("path", a, b),
        ),
        "related": (
            lambda: wiki.related(a),
            get("/api/v1/related", term=a),
            get("/term/related/", title=a),
            shell("related", a),
        ),
        "10,000 pairs": (
            lambda: wiki.score(pairs),
            post("/api/v1/batch", pairs=pairs),
            None,
            shell("score", folder / "pairs"),
        ),
        "matrix of 500": (
            lambda: wiki.matrix(terms),
            post("/api/v1/matrix", terms=terms),
            post("/matrix/", terms=files["terms"]),
            shell("matrix", "--file", folder / "terms", "--csv"),
        ),
        "two texts of 150 terms": (
            lambda: wiki.compare_texts(first, second),
            post("/api/v1/texts", a=first, b=second),
            post("/texts/", a=first, b=second),
            shell("compare-texts", folder / "first", folder / "second"),
        ),
        "topics of such a text": (
            lambda: wiki.topics(first),
            post("/api/v1/topics", text=first),
            post("/topics/", text=first),
            shell("topics", folder / "first"),
        ),
    }


def load(inputs: Inputs) -> None:
    """`wrk` shares the cores with the site."""
    wiki = inputs.largest()
    terms = titles(wiki, 2000, 4)
    heading(f"`GET /api/v1/compare` by `wrk`, 8 connections, {wiki.name}", "requests a second", "p99")
    with serving() as site, tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write("terms = {" + ",".join(f'"{requests.utils.quote(term)}"' for term in terms) + "}\n")
        script.write("function any() return terms[math.random(#terms)] end\n")
        script.write(
            'function request() return wrk.format(nil, wrk.path .. "&a=" .. any() .. "&b=" .. any()) end'
        )
        script.flush()

        def measure(title: str, name: str) -> None:
            address = f"{site.url}/api/v1/compare?wiki={wiki.name}&measure={name}"
            run("wrk", "-t1", "-c8", "-d3s", "-s", script.name, address)  # It brings the files into memory.
            report = run("wrk", "-t1", "-c8", "-d8s", "--latency", "-s", script.name, address)
            if "Non-2xx" in report:
                raise SystemExit(report)
            line(title, re.search(r"Requests/sec:\s+(\d+)", report)[1], re.search(r"99%\s+(\S+)", report)[1])

        for name in dict.fromkeys(["fwlvsm", "ensemble", wiki.default_measure]):
            measure(f"`{name}`", name)
        ingest = [*WIKIREL, "ingest", inputs.copies(10), "--name", "links-10", "--links-only"]
        with subprocess.Popen(ingest, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            time.sleep(1)
            measure(f"`{wiki.default_measure}`, during an ingest of 1 GB", wiki.default_measure)


def crowded(inputs: Inputs) -> None:
    """The rate limit is off, so only their taking turns holds the costly requests back."""
    wiki = inputs.small()
    terms = titles(wiki, 2000, 5)
    text = " and ".join(terms)
    measures = [*wiki.text_measures, *(f"matching:{name}" for name in wiki.measures if name != "aspl")][:20]
    costly = {"a": text[:12_000], "b": text[12_000:24_000], "measures": measures, "wiki": wiki.name}
    heading("beside twelve `POST /texts` of 24 KB with 20 measures", "compare page, slowest", "served")
    with serving() as site, ThreadPoolExecutor(12) as pool:
        sent = [pool.submit(requests.post, f"{site.url}/api/v1/texts", json=costly) for _ in range(12)]
        waits = []
        for a, b in zip(terms[::2], terms[1::2], strict=False):
            began = time.perf_counter()
            site.get("/compare/", a=a, b=b, wiki=wiki.name)
            waits.append(time.perf_counter() - began)
            if all(each.done() for each in sent):
                break
            time.sleep(0.1)
        line(wiki.name, duration(max(waits)), f"{sum(each.result().ok for each in sent)} of 12")
