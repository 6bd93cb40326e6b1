"""Running one step of a job: at most one process at a time, and never again once it has finished."""

import errno
import logging
import time

import psycopg
from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Coalesce, Now

from relatedness.core.errors import Refusal
from relatedness.core.storage.progress import Report, silent
from relatedness.jobs import locks
from relatedness.jobs.kind import kind_of
from relatedness.models.jobs import WANTED, Job, State, Step

MAX_ATTEMPTS = 3
SECONDS_BETWEEN_REPORTS = 0.3

log = logging.getLogger(__name__)


class Stopped(Exception):
    """The job was cancelled, or another of its parts failed."""


class StepReport:
    """Writes a step's progress to its row, and interrupts the step when its job is no longer wanted."""

    def __init__(self, step: Step, echo: Report) -> None:
        self.row = Step.objects.filter(pk=step.pk, job__state__in=WANTED)
        self.echo = echo
        self.stage = ""
        self.stage_began = self.written = self.done_before = 0.0

    def __call__(self, stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
        self.echo(stage, done, total, unit)
        now = time.monotonic()
        if stage != self.stage:
            self.stage, self.stage_began, self.done_before = stage, now, done
        elif now - self.written < SECONDS_BETWEEN_REPORTS:
            return
        self.written = now
        speed = (done - self.done_before) / max(now - self.stage_began, 1e-3)
        if not self.row.update(stage=stage, done=done, total=total, unit=unit, speed=speed):
            raise Stopped


def run_step(job_id: int, number: int, echo: Report = silent) -> None:
    """Run the step if it is due. Asking twice, or too early, does no harm."""
    with locks.working_on(job_id), locks.claim(job_id, number) as ours:
        if ours and (step := _due(job_id, number)):
            try:
                _attempt(step, echo)
            except Stopped:
                pass
            except Exception as error:
                if not connection.is_usable():
                    raise  # The claim went with the connection. Recovery will send the step again.
                stop(job_id, explain(error))
    settle(job_id)


def _due(job_id: int, number: int) -> Step | None:
    unfinished = Step.objects.filter(job_id=job_id, job__state__in=WANTED, is_finished=False)
    step = unfinished.select_related("job").filter(number=number).first()
    if step and step.is_last and unfinished.count() > 1:
        return None
    return step


def _attempt(step: Step, echo: Report) -> None:
    if step.attempts >= MAX_ATTEMPTS:
        raise Refusal(
            f"The job was interrupted {step.attempts} times in the same step; "
            "its worker may be running out of memory."
        )
    job, kind, report = step.job, kind_of(step.job), StepReport(step, echo)
    job_row, step_row = Job.objects.filter(pk=job.pk), Step.objects.filter(pk=step.pk)
    step_row.update(attempts=F("attempts") + 1, stage="Starting", done=0, total=0, speed=0)
    job_row.wanted().update(state=State.RUNNING, started=Coalesce("started", Now()))
    if not step.is_last:
        kind.run_part(job, step.part, report)
        step_row.update(is_finished=True)
        return
    result = kind.finish(job, report) or {}
    with transaction.atomic():
        step_row.update(is_finished=True)
        job_row.update(state=State.DONE, result=result, error="", finished=Now())


def explain(error: BaseException) -> str:
    """The cause of a failure, as one sentence."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory."
    if isinstance(error.__cause__ or error, psycopg.errors.DiskFull):
        return "The database's disk is full."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full."
    if isinstance(error, OSError) and error.strerror:
        return f"A file could not be read or written: {error.strerror}."
    log.error("A job failed unexpectedly.", exc_info=error)
    return f"The job met an unexpected {type(error).__name__}; the log has the details."


def stop(job_id: int, error: str = "") -> None:
    """Tell the job's steps to give up. With no error, that is a cancellation."""
    Job.objects.filter(pk=job_id).wanted().update(state=State.STOPPING, error=error.replace("\0", ""))


def settle(job_id: int) -> None:
    """Clean up after a stopping job and close it, once its last step has let go."""
    stopping = Job.objects.filter(pk=job_id, state=State.STOPPING)
    if not stopping.exists():
        return
    with locks.claim(job_id) as alone:
        if alone and (job := stopping.first()):
            try:
                kind_of(job).clean_up(job)
            finally:
                stopping.update(state=State.FAILED if job.error else State.CANCELLED, finished=Now())
