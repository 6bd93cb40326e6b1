"""The jobs that a starting site gives its workers."""

from contextlib import suppress

from relatedness import jobs
from relatedness.core.errors import Refusal
from relatedness.jobs import broker, recovery, repair, sample
from relatedness.jobs.ingest import subject
from relatedness.jobs.sources import clear_work, forgotten_work
from relatedness.models.jobs import Job


def on_start() -> None:
    """Several processes may call it together: each job's subject lets only one through."""
    recovery.close_abandoned()
    if repair.known_wikis():  # Which also migrates those of an older format.
        broker.send_check()
    if sample.is_due():
        with suppress(Refusal):
            jobs.submit(sample.draft())
    for name in forgotten_work():
        if not Job.objects.active().filter(subject=subject(name)).exists():
            clear_work(name)
