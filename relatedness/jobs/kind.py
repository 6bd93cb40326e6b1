"""What a kind of job has to say about itself."""

from typing import Any, Protocol

from relatedness.core.storage.progress import Report
from relatedness.models.jobs import Job

# Two queues, so that a small benchmark never waits behind a large dump.
INGESTION = "ingestion"
BENCHMARKS = "benchmarks"


class JobKind(Protocol):
    """Each is listed in `KINDS`, under the name that its jobs have as their `kind`.

    A step that was interrupted runs again from its start, so it must not mind what it left behind. Parts and
    results are JSON. Reports are written to the database, so make none inside a transaction.
    """

    queue: str

    def parts(self, job: Job) -> list[Any]:
        """The pieces that may run side by side. Called once, on submission, so it has to be quick."""
        return []

    def run_part(self, job: Job, part: Any, report: Report) -> None:
        """Do one piece, and store what it yields."""
        return None

    def finish(self, job: Job, report: Report) -> dict[str, Any] | None:
        """Put the pieces together. The job's page shows the result's "summary" and links to its "url"."""

    def why_no_retry(self, job: Job) -> str:
        """What a failed or cancelled job has lost and would need, if anything."""
        return ""

    def clean_up(self, job: Job) -> None:
        """Remove what a failed or cancelled job left unfinished. No step is running."""
        return None


# Filled by apps.py, so that what runs jobs does not depend on the kinds, which start jobs themselves.
KINDS: dict[str, JobKind] = {}


def kind_of(job: Job) -> JobKind:
    return KINDS[job.kind]
