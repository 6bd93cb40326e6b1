"""Starting, cancelling and retrying jobs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import Error, IntegrityError, connection, transaction
from django.db.models.functions import Now

from relatedness.core.errors import Refusal
from relatedness.core.storage.progress import Report, silent
from relatedness.jobs import broker, locks, recovery, steps
from relatedness.jobs.kind import kind_of
from relatedness.models.jobs import RETRYABLE, Job, State, Step


def submit(job: Job) -> Job:
    """Hand a new job, saved or not, to the workers."""
    with _opening(job):
        _plan(job)
        transaction.on_commit(partial(broker.send, job))
    return job


def run_here(job: Job, report: Report = silent) -> Job:
    """Run a new job in this process. If it fails, its cause is raised as a Refusal."""
    job.in_shell = True
    job.save()
    try:
        with locks.working_on(job.pk):
            with _opening(job):
                _plan(job)
            for number in range(1, job.steps.count() + 1):
                steps.run_step(job.pk, number, report)
    except KeyboardInterrupt:
        connection.close()  # It may have been interrupted in the middle of a query.
        cancel(job)
        raise
    except Error as error:
        raise Refusal("The database went away during the job; run the command again.") from error
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or "The job was cancelled.")
    return job


def cancel(job: Job) -> None:
    steps.stop(job.pk)
    steps.settle(job.pk)
    job.refresh_from_db()


def retry(job: Job) -> None:
    """Hand a failed or cancelled job to the workers again. Its finished parts stand."""
    if job.can_retry and (reason := kind_of(job).why_no_retry(job)):
        raise Refusal(f"The job cannot be retried: {reason}")
    with _opening(job):
        reopened = Job.objects.filter(pk=job.pk, state__in=RETRYABLE).update(
            state=State.QUEUED, in_shell=False, error="", sent=Now(), started=None, finished=None
        )
        if not reopened:
            raise Refusal("Only a job that failed or was cancelled can be retried.")
        job.steps.filter(is_finished=False).update(attempts=0, stage="")
        transaction.on_commit(partial(broker.send, job))
    job.refresh_from_db()


@contextmanager
def _opening(job: Job) -> Iterator[None]:
    """The transaction in which a job becomes active, and so takes its subject."""
    recovery.close_abandoned()
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise already_taken(job.subject) from error


def already_taken(subject: str) -> Refusal:
    return Refusal(f"Another job is at work on {subject}; wait for it to finish, or cancel it.")


def _plan(job: Job) -> None:
    job.state = State.QUEUED
    job.save()
    parts = [Step(job=job, number=n, part=part) for n, part in enumerate(kind_of(job).parts(job), start=1)]
    Step.objects.bulk_create([*parts, Step(job=job, number=len(parts) + 1, is_last=True)])
