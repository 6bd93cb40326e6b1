"""What is said to Celery. Any message may be lost or repeated: the rows decide what runs."""

import logging
from contextlib import suppress
from pathlib import Path

from celery import chord, current_app, signature, uuid
from django.db.models.functions import Now
from kombu import Connection

from relatedness.jobs import locks
from relatedness.jobs.kind import INGESTION, kind_of
from relatedness.models.jobs import Job

RUN_STEP = "relatedness.run_step"
CHECK_WIKIS = "relatedness.check_wikis"
TAKE_OFFER = "relatedness.take_offer"

log = logging.getLogger(__name__)


def waiting_steps(job: Job) -> list[int]:
    """The steps that could run now and that nobody is running."""
    unfinished = list(job.steps.filter(is_finished=False).values_list("number", flat=True))
    claimed = locks.held(job.pk)
    return [number for number in unfinished[:-1] or unfinished if number not in claimed]


def send(job: Job) -> None:
    """Send the waiting parts as a chord that ends in the last step."""
    queue, last = kind_of(job).queue, job.steps.count()
    parts = [number for number in waiting_steps(job) if number != last]
    *header, body = (
        signature(RUN_STEP, (job.pk, number), queue=queue, immutable=True, task_id=uuid())
        for number in [*parts, last]
    )
    Job.objects.filter(pk=job.pk).update(sent=Now())
    try:
        with _connection():  # Fails at once if Redis is down, where a chord would try for twenty seconds.
            (chord(header, body) if header else body).apply_async(retry=False)
            # Celery subscribes to each result, and nobody here will wait for one.
            for step in (*header, body):
                current_app.backend.result_consumer.cancel_for(step.id)
    except Exception as error:  # Celery, kombu and redis each have their own way to say "unreachable".
        log.warning("Job %s waits until Redis is back: %s", job.pk, error)


def send_check() -> None:
    """Have a worker verify the wikis' files. It is no job, so that it keeps nobody from changing a wiki."""
    current_app.send_task(CHECK_WIKIS, queue=INGESTION, ignore_result=True)


def send_offer(offer: Path) -> None:
    """Tell an idle worker of a piece of an ingest. It is no step, since the ingest does not wait for one."""
    with suppress(Exception), _connection():
        current_app.send_task(TAKE_OFFER, [str(offer)], queue=INGESTION, ignore_result=True, retry=False)


def is_empty(queue: str) -> bool:
    with _connection() as connection:
        return not connection.default_channel.queue_declare(queue).message_count


def _connection() -> Connection:
    return current_app.connection_for_write().ensure_connection(max_retries=0)
