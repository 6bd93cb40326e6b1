from typing import Annotated, Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import BeforeValidator

from relatedness import deleting
from relatedness.api.common import WRITING, Measures, Sharing, Slice, responses
from relatedness.api.jobs import JobStatus, get_job
from relatedness.core import limits
from relatedness.core.evaluation.statistics.bootstrap import SEED
from relatedness.core.evaluation.systems.outside import checked_name, read_upload
from relatedness.jobs import benchmark
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Run
from relatedness.throttle import BYTES_A_PAIR, PAIRS_A_RECORD, charge
from relatedness.views.runs.asked import finished, run_with_pairs

router = Router(tags=["runs"])
Record = dict[str, Any]
RunSummary = Annotated[Record, BeforeValidator(lambda run: run.as_json(pairs=False))]


class NewRuns(Schema):
    datasets: list[int] = Field(min_length=1, max_length=limits.BATCH_RUNS, examples=[[1]])
    wikis: list[str] = Field(
        [], max_length=limits.BATCH_RUNS, examples=[[]], description="By default, the largest."
    )
    measures: Measures = Field([], examples=[["fwlvsm"]])
    seed: int = Field(SEED, ge=0, le=limits.SEED)


class NewSystem(Schema):
    name: str = Field(max_length=limits.SYSTEM_NAME, examples=["mine"])
    vectors: bool = Field(False, description="Whether the file holds word vectors, and not scores.")
    scores_column: str = Field(
        "", max_length=100, description="A heading or a number, if several hold numbers."
    )


@router.get("/runs", response=responses(list[RunSummary]))
@paginate(Slice, pass_parameter="wanted")
def list_runs(request: HttpRequest, dataset: int | None = None, **page: Any) -> QuerySet[Run]:
    """The shared runs, and with a token your own, newest first."""
    runs = Run.objects.visible_to(request.user)
    runs = runs.filter(dataset__id=dataset) if dataset else runs
    charge(request, pairs=runs[: page["wanted"].limit].count() * PAIRS_A_RECORD)
    return runs


@router.post("/runs", response=responses(JobStatus, 202), auth=WRITING)
def start_runs(request: HttpRequest, new: NewRuns) -> Status:
    """Benchmark each dataset on each wiki. The answer is the job to poll, with the ids of its runs."""
    datasets = [get_object_or_404(Dataset.objects.visible_to(request.user), pk=pk) for pk in new.datasets]
    job = benchmark.start(cast(User, request.user), datasets, new.wikis, new.measures, new.seed)
    return Status(202, get_job(request, job.pk))


@router.get("/runs/{int:pk}", response=responses(Record))
def get_run(request: HttpRequest, pk: int, pairs: bool = True) -> Record:
    """What `wikirel benchmark --json` prints. `results` is empty until `finished` is set."""
    run = get_object_or_404(Run.objects.visible_to(request.user), pk=pk)
    if pairs:
        charge(request, pairs=run.dataset.size * len(run.results) + run.dataset.reading_cost)
    return run.as_json(pairs)


@router.post("/runs/{int:pk}/systems", response=responses(JobStatus, 202), auth=WRITING)
def add_system(request: HttpRequest, pk: int, system: Form[NewSystem], file: File[UploadedFile]) -> Status:
    """Add a system's scores or word vectors to a copy of a finished run. The answer is the job to poll."""
    run, name = finished(run_with_pairs(request, pk)), checked_name(system.name)
    charge(request, pairs=run.dataset.reading_cost + (file.size or 0) // BYTES_A_PAIR)
    scores = read_upload(file, run.dataset.judgements(), system.vectors, system.scores_column or None)
    job = benchmark.with_system(run, cast(User, request.user), name, scores)
    return Status(202, get_job(request, job.pk))


@router.patch("/runs/{int:pk}", response=responses(Record), auth=WRITING)
def share_run(request: HttpRequest, pk: int, sharing: Sharing) -> Record:
    """Show a run's figures to everyone, or stop doing so. Its pairs are shown only with the dataset."""
    run = get_object_or_404(Run.objects.visible_to(request.user).editable_by(request.user), pk=pk)
    run.share(sharing.shared)
    return run.as_json(pairs=False)


@router.delete("/runs/{int:pk}", response=responses(None, 204), auth=WRITING)
def delete_run(request: HttpRequest, pk: int) -> Status:
    deleting.delete_run(get_object_or_404(Run.objects.editable_by(request.user), pk=pk))
    return Status(204, None)
