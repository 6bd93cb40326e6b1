"""Both papers' experiments on one wiki: a part for each dataset, and one for the path lengths."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from relatedness import deleting, jobs
from relatedness.core import limits
from relatedness.core.evaluation.papers import experiments
from relatedness.core.evaluation.systems.measures import recorded
from relatedness.core.storage import library
from relatedness.core.storage.progress import Report
from relatedness.jobs import builds
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job


class Papers(jobs.JobKind):
    queue = jobs.BENCHMARKS

    def parts(self, job: Job) -> list[Any]:
        return list(job.experiments.values_list("pk", flat=True))

    def run_part(self, job: Job, part: Any, report: Report) -> None:
        # Its owner may delete the job at any moment.
        row = job.experiments.filter(pk=part)
        if not (experiment := row.first()):
            return
        wiki = builds.open_recorded(job.params["wiki"])
        if experiment.dataset:
            row.update(findings=experiments.on_dataset(wiki, experiment.dataset.judgements(), report))
        else:
            row.update(findings=experiments.path_lengths(wiki.index, report))

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        deleting.purge()
        return {"summary": "Ran both papers’ experiments.", "url": reverse("papers:detail", args=[job.pk])}

    def clean_up(self, job: Job) -> None:
        deleting.purge()


KIND = Papers()


@transaction.atomic
def start(owner: User | None, wiki: str, datasets: Sequence[Dataset], public: bool = False) -> Job:
    limits.check(len(datasets), limits.BATCH_RUNS, "datasets")
    manifest = library.manifest_of(wiki)
    job = Job.objects.create(
        kind="papers",
        title=f"The papers’ experiments on {manifest.name}",
        owner=owner,
        public=public,
        params={
            "wiki": recorded(manifest),
            "seed": experiments.SEED,
            "version": version("wikirel"),
        },
    )
    for dataset in [*datasets, None]:
        job.experiments.create(dataset=dataset)
    return jobs.submit(job)
