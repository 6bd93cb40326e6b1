"""Long work, run by Celery's workers or by a command, and recorded in the same way by both."""

from relatedness.jobs.control import already_taken, cancel, retry, run_here, submit
from relatedness.jobs.kind import BENCHMARKS, INGESTION, JobKind

__all__ = ["BENCHMARKS", "INGESTION", "JobKind", "already_taken", "cancel", "retry", "run_here", "submit"]
