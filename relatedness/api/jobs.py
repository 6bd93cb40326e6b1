from datetime import datetime

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.errors import HttpError
from ninja.pagination import paginate

from relatedness import jobs
from relatedness.api.common import WRITING, Slice, responses
from relatedness.models.jobs import Job, State

router = Router(tags=["jobs"])


class RunningStep(Schema):
    stage: str
    percent: float | None
    speed: float
    unit: str


class JobProgress(Schema):
    parts: int
    finished_parts: int
    running: list[RunningStep]


class JobSummary(Schema):
    id: int
    kind: str
    title: str = Field(validation_alias="shown_title")
    state: State
    error: str
    created: datetime
    started: datetime | None
    finished: datetime | None


class JobStatus(JobSummary):
    progress: JobProgress
    runs: list[int]

    @staticmethod
    def resolve_runs(job: Job) -> list[int]:
        return sorted(job.runs.values_list("pk", flat=True))


@router.get("/jobs", response=responses(list[JobSummary]))
@paginate(Slice)
def list_jobs(request: HttpRequest) -> QuerySet[Job]:
    """The public jobs, and with a token your own, newest first."""
    return Job.objects.visible_to(request.user)


@router.get("/jobs/{int:pk}", response=responses(JobStatus))
def get_job(request: HttpRequest, pk: int) -> Job:
    return get_object_or_404(Job.objects.visible_to(request.user), pk=pk)


@router.post("/jobs/{int:pk}/cancel", response=responses(JobStatus), auth=WRITING)
def cancel_job(request: HttpRequest, pk: int) -> Job:
    jobs.cancel(_controlled(request, pk))
    return get_job(request, pk)


@router.post("/jobs/{int:pk}/retry", response=responses(JobStatus), auth=WRITING)
def retry_job(request: HttpRequest, pk: int) -> Job:
    """Start a failed or cancelled job again. Its finished parts are kept."""
    jobs.retry(_controlled(request, pk))
    return get_job(request, pk)


def _controlled(request: HttpRequest, pk: int) -> Job:
    job = get_job(request, pk)
    if not job.is_controlled_by(request.user):
        raise HttpError(403, "Only its owner or staff may cancel or retry a job.")
    return job
