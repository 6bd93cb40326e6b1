"""Real workers and servers are killed at chosen moments. Each job must end as an undisturbed one does."""

import bz2
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from django.db import connection, transaction

import relatedness
from relatedness import jobs
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.storage import library
from relatedness.jobs import benchmark, broker, delete, ingest, locks, sources, steps
from relatedness.jobs.sources import work_folder
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job, State
from relatedness.throttle import redis_client
from tests.ingests import NAME, arrays, ended, holding, leftovers, until
from tests.mirror import serving_mirror
from tests.wikis import TINY, write_dump
from wikirel_site.services import postgres, redis
from wikirel_site.services import workers as worker_servers
from wikirel_site.services.server import Server

PAIRS = b"cat,dog,8\ncat,tiger,9\ncar,road,7\nmilk,engine,1\nbread,cheese,6\n"


def kill_processes_of(worker):
    """As the system does when memory runs out: the worker lives, and the process with the task dies."""
    for child in psutil.Process(worker.pid()).children():
        with suppress(psutil.NoSuchProcess):
            child.kill()


def attempts(job):
    return list(job.steps.values_list("attempts", flat=True))


def command(*arguments, **options):
    arguments = [sys.executable, "-m", "wikirel_site", *map(str, arguments)]
    return subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, **options)


@pytest.fixture
def undisturbed(draft):
    """The arrays of a quiet ingest, which is left serving."""
    jobs.run_here(draft())
    return arrays()


@pytest.mark.parametrize(
    ("moment", "expected_attempts"),
    [
        ({"stage": "Scanning part1"}, [1, 2, 1, 1]),
        ({"stage": "Gathering labels"}, [1, 1, 1, 2]),
        ({"stage": "Indexing names"}, [1, 1, 1, 2]),
        ({"stage": "Calibrating"}, [1, 1, 1, 2]),
        ({"stage": "Publishing"}, [1, 1, 1, 2]),
        ({"table": "relatedness_build", "when": "NEW.is_published"}, [1, 1, 1, 2]),
    ],
    ids=["scan", "resolve", "derive", "learn", "before publishing", "after publishing"],
)
def test_an_ingest_survives_a_kill(workers, draft, undisturbed, moment, expected_attempts):
    with holding(**moment) as held:
        job = jobs.submit(draft())
        until(held)
        kill_processes_of(workers["ingestion"])
    assert ended(job).state == State.DONE
    assert attempts(job) == expected_attempts
    assert library.manifest_of(NAME).build.endswith(f"-{job.pk}")
    assert arrays() == undisturbed
    assert not leftovers()


def test_a_download_survives_a_kill(workers, settings, tmp_path, library_of_one_test):
    file = "zoowiki-20260101-pages-articles.xml.bz2"
    dump = bz2.compress(write_dump(tmp_path / "dump.xml", TINY).read_bytes())
    with serving_mirror() as mirror:
        mirror.publish("zoowiki", "20260101", {file: dump})
        settings.DUMP_MIRROR = mirror.url
        with holding("Checking") as held:
            job = jobs.submit(ingest.draft(NAME, sources.from_mirror("zoowiki"), links_only=True))
            until(held)
            kill_processes_of(workers["ingestion"])
        assert (ended(job).state, attempts(job)) == (State.DONE, [2, 1])
    assert sum(request.path.endswith(file) for request in mirror.requests) == 1
    assert not leftovers()


def test_a_benchmark_whose_wiki_is_deleted_fails_with_that_cause(workers, draft, undisturbed):
    dataset = Dataset.objects.store(read_pairs(PAIRS), "pairs")
    with holding(when="NEW.number = 2 AND NEW.stage = 'Starting'") as held:
        job = jobs.submit(benchmark.draft(None, [dataset], [NAME], ["wlm", "fwlvsm"]))
        until(held)
        jobs.run_here(delete.draft(NAME))
    assert (ended(job).state, "no wiki" in job.error.lower()) == (State.FAILED, True)


@pytest.mark.parametrize("is_last", [False, True], ids=["scoring", "statistics"])
def test_a_benchmark_survives_a_kill_of_the_whole_worker(workers, install, tiny, is_last):
    def draft():
        return benchmark.draft(None, [dataset], ["tiny"], ["wlm"])

    install(tiny)
    dataset = Dataset.objects.store(read_pairs(PAIRS), "pairs")
    expected = jobs.run_here(draft()).runs.get()
    with holding(when=f"NEW.is_last = {is_last} AND NEW.stage <> 'Starting'") as held:
        job = jobs.submit(draft())
        until(held)
        os.killpg(workers["benchmarks"].pid(), signal.SIGKILL)
    assert ended(job).state == State.DONE
    assert attempts(job) == ([1, 2] if is_last else [2, 1])
    assert job.runs.get().as_json(pairs=True)["pairs"] == expected.as_json(pairs=True)["pairs"]
    assert job.runs.get().analysis == expected.analysis


def test_a_step_that_keeps_dying_fails_and_can_be_retried(workers, draft, undisturbed):
    earlier = library.manifest_of(NAME)
    with holding("Indexing names") as held:
        with transaction.atomic():
            job = jobs.submit(draft())
            job.steps.filter(is_last=True).update(attempts=steps.MAX_ATTEMPTS - 1)
        until(held)
        kill_processes_of(workers["ingestion"])
    assert (ended(job).state, "interrupted 3 times" in job.error) == (State.FAILED, True)
    assert library.manifest_of(NAME) == earlier
    assert leftovers() == [work_folder(NAME)]  # The finished scans.
    jobs.retry(job)
    assert (ended(job).state, attempts(job)) == (State.DONE, [1, 1, 1, 1])
    assert arrays() == undisturbed


def restart(server, number):
    pid = server.pid()
    os.kill(pid, number)
    until(lambda: server.pid() not in (pid, None))
    server.wait_until_ready()


@pytest.mark.parametrize(
    "fault",
    [lambda: redis_client().flushall(), lambda: restart(redis.server(), signal.SIGKILL)],
    ids=["emptied", "restarted"],
)
def test_redis_forgets_the_queued_parts(workers, draft, undisturbed, fault):
    with holding("Scanning part1") as held:
        job = jobs.submit(draft())
        until(held)
        fault()
    assert (ended(job).state, attempts(job)) == (State.DONE, [1, 1, 1, 1])
    assert arrays() == undisturbed


def test_a_job_submitted_while_redis_is_down_runs_when_it_is_back(workers, draft):
    os.kill(redis.server().pid(), signal.SIGKILL)
    until(lambda: not redis.server().is_ready())
    assert ended(jobs.submit(draft())).state == State.DONE


def test_repeated_messages_run_nothing_twice(workers, draft):
    with transaction.atomic():
        job = jobs.submit(draft())
        transaction.on_commit(lambda: [broker.send(job) for _ in range(3)])
    ended(job)
    until(lambda: broker.is_empty(jobs.INGESTION) and not locks.held(job.pk))
    assert (job.state, attempts(job)) == (State.DONE, [1, 1, 1, 1])


def test_postgresql_crashes(workers, draft, undisturbed):
    with holding("Indexing names") as held:
        job = jobs.submit(draft())
        until(held)
        restart(postgres.server(), signal.SIGQUIT)
        connection.close()
    assert (ended(job).state, attempts(job)) == (State.DONE, [1, 1, 1, 2])
    assert arrays() == undisturbed
    assert not leftovers()


def test_two_workers_share_the_parts_and_give_the_same_wiki(workers, draft, undisturbed):
    second = Server("second-worker", worker_servers.command(jobs.INGESTION), stop_signal=signal.SIGKILL)
    with second.lease():
        with holding("Scanning") as held:
            job = jobs.submit(draft())
            until(lambda: held() == 2)  # Each worker has one process, so both are at work.
        assert (ended(job).state, attempts(job)) == (State.DONE, [1, 1, 1, 1])
    assert arrays() == undisturbed


def test_while_a_wiki_is_ingested_again(workers, draft, undisturbed, tmp_path):
    """It serves its old build, takes no second job, and keeps no benchmark waiting."""
    old = relatedness.open(NAME)
    score = old.score([("cat", "dog")], "fwlvsm")
    dataset = Dataset.objects.store(read_pairs(PAIRS), "pairs")
    other = write_dump(tmp_path / "other.xml", {"Cat": "[[Dog]]", "Dog": "[[Cat]]"})
    with holding("Publishing") as held:
        job = jobs.submit(draft([other], replace=True))
        until(held)
        assert relatedness.open(NAME).manifest == old.manifest
        for rival in (draft(), delete.draft(NAME)):
            with pytest.raises(Refusal, match="Another job is at work on the wiki zoo"):
                jobs.run_here(rival)
        assert ended(jobs.submit(benchmark.draft(None, [dataset], [NAME], ["fwlvsm"]))).state == State.DONE
    seen = set()
    while job.is_active:
        job.refresh_from_db()
        wiki = relatedness.open(NAME)
        seen.add((wiki.manifest.articles, bool(wiki.senses("tiger"))))
    assert {(2, False)} <= seen <= {(16, True), (2, False)}

    jobs.run_here(delete.draft(NAME))
    assert NAME not in library.names()
    assert not leftovers()
    assert old.score([("cat", "dog")], "fwlvsm") == score  # Its files are gone, and its maps are not.


def test_cancelling_stops_a_worker_and_leaves_the_old_build(workers, draft, undisturbed):
    earlier = library.manifest_of(NAME)
    with holding("Indexing links") as held:
        job = jobs.submit(draft())
        until(held)
        jobs.cancel(job)
        assert job.state == State.STOPPING
    assert ended(job).state == State.CANCELLED
    assert library.manifest_of(NAME) == earlier
    assert leftovers() == [work_folder(NAME)]


def test_a_killed_command_fails_its_job_and_the_next_one_resumes(workers, draft, parts):
    with (
        holding("Scanning part2") as held,
        command("ingest", *parts, "--name", NAME, "--links-only") as process,
    ):
        until(held)
        process.kill()
    job = ended(Job.objects.get())
    assert (job.state, "command" in job.error) == (State.FAILED, True)
    stages = set()
    jobs.run_here(draft(), lambda stage, *_: stages.add(stage))
    assert {stage.partition(" (")[0] for stage in stages if "Scanning" in stage} == {"Scanning part2.xml"}
    assert not leftovers()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")
def test_a_disk_that_takes_no_more(workers, draft, undisturbed):
    def limit_files_to(size):
        for child in psutil.Process(workers["ingestion"].pid()).children():
            resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    earlier = library.manifest_of(NAME)
    try:
        with holding("Indexing links") as held:
            job = jobs.submit(draft())
            until(held)
            limit_files_to(200)
        assert (ended(job).state, "could not be read or written" in job.error) == (State.FAILED, True)
    finally:
        limit_files_to(resource.RLIM_INFINITY)
    assert library.manifest_of(NAME) == earlier
    assert leftovers() == [work_folder(NAME)]
    jobs.retry(job)
    assert ended(job).state == State.DONE
    assert arrays() == undisturbed
