"""What Celery's workers do: run the steps of jobs, and look out for stranded ones."""

import logging
from pathlib import Path
from typing import Any

from celery import bootsteps, current_app, shared_task, signals
from django.db import connection

from relatedness.core.ingest import pipeline
from relatedness.core.storage import library
from relatedness.jobs import broker, recovery, repair, steps

SECONDS_BETWEEN_CHECKS = 1

log = logging.getLogger(__name__)


# Acknowledged on receipt: recovery resends what is lost, far sooner than Redis's visibility timeout would.
@shared_task(name=broker.RUN_STEP, acks_late=False, ignore_result=False)
def run_step(job_id: int, number: int) -> None:
    steps.run_step(job_id, number)


@shared_task(name=broker.CHECK_WIKIS, ignore_result=True)
def check_wikis() -> None:
    repair.submit_where_needed()


@shared_task(name=broker.TAKE_OFFER, ignore_result=True)
def take_offer(offer: str) -> None:
    pipeline.help_with(Path(offer))


@signals.worker_process_init.connect
def release_deleted_wikis(**_: Any) -> None:
    library.keep_releasing()


def recover() -> None:
    try:
        recovery.close_abandoned()
        recovery.resend_lost()
    except Exception as error:
        log.warning("Could not check on the jobs, and will try again: %s", error)
    finally:
        connection.close()  # This process forks, and a child must not inherit the connection.


class Watchdog(bootsteps.StartStopStep):
    """Runs `recover` on every worker's own timer, so it goes on while the worker's processes are busy."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, consumer: Any) -> None:
        self.timer = consumer.timer.call_repeatedly(SECONDS_BETWEEN_CHECKS, recover)

    def stop(self, consumer: Any) -> None:
        if self.timer:
            self.timer.cancel()


current_app.steps["consumer"].add(Watchdog)
