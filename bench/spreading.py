"""Jobs on one worker and on two. Each worker is held to one core, to stand for a machine of its own."""

import time
from collections.abc import Callable
from contextlib import ExitStack

import numpy as np

import relatedness
from bench.harness import Inputs, duration, heading, line, require, timed
from bench.serving import titles
from relatedness.core.evaluation.reader import read_pairs
from wikirel_site import services
from wikirel_site.services import workers
from wikirel_site.services.server import Server


def ingest_on_two_workers(inputs: Inputs) -> None:
    parts = inputs.copies_in_parts(10)
    heading("job", "one worker", "two workers", "speed-up")
    with services.database(with_redis=True):
        from relatedness.jobs import ingest, sources

        _compare(
            f"ingest of 1 GB in {len(parts)} compressed parts, with words",
            "ingestion",
            lambda: ingest.draft("spread", sources.files(parts), choices={"encoder": None}),
            lambda job: relatedness.open("spread").manifest.files,
        )


def benchmark_on_two_workers(inputs: Inputs) -> None:
    small, chance = inputs.small(), np.random.default_rng(0)
    pairs = chance.choice(titles(small, 10_000, 5), (200_000, 2))
    table = "\n".join(f"{a}\t{b}\t{chance.random():.3f}" for a, b in pairs)
    heading("job", "one worker", "two workers", "speed-up")
    with services.database(with_redis=True):
        from relatedness.jobs import benchmark
        from relatedness.models.datasets import Dataset

        dataset = Dataset.objects.store_once(read_pairs(table.encode()), "Random pairs")
        _compare(
            "benchmark of 200,000 pairs with `ensemble` and `wlm`",
            "benchmarks",
            lambda: benchmark.draft(None, [dataset], [small.name], ["ensemble", "wlm"]),
            lambda job: {name: scores.tobytes() for name, scores in job.runs.get().scores().items()},
        )


def _compare(title: str, queue: str, draft: Callable, outcome: Callable) -> None:
    (one, first), (two, second) = (_on_workers(count, queue, draft, outcome) for count in (1, 2))
    require(first == second, f"the {title}")
    line(title, duration(one), duration(two), f"{one / two:.2f}×")


def _on_workers(count: int, queue: str, draft: Callable, outcome: Callable) -> tuple[float, object]:
    from relatedness import jobs

    def work():
        job = jobs.submit(draft())
        while job.is_active:
            time.sleep(0.1)
            job.refresh_from_db()
        if job.error:
            raise SystemExit(job.error)
        return job

    with ExitStack() as running:
        for core in range(count):
            options = [f"--hostname=core-{core}@%h", "--concurrency=1"]
            command = ["taskset", "-c", str(core), *workers.command(queue), *options]
            running.enter_context(Server(f"worker-{core}", command).lease())
        time.sleep(5)
        seconds, job = timed(work)
    return seconds, outcome(job)
