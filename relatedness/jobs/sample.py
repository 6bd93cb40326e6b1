"""Loading the sample wiki, and then benchmarking it, so that a new site opens with results."""

from pathlib import Path
from typing import Any

from django.db import transaction

import relatedness
from relatedness.catalogue import load_bundled
from relatedness.core.storage import library
from relatedness.core.storage.progress import Report
from relatedness.jobs import benchmark, ingest, papers
from relatedness.jobs.sources import Source
from relatedness.models.jobs import Job

SAMPLE_NAME = "sample"
SAMPLE_DUMP = Path(relatedness.__file__).parent / "data" / "sample-wiki.xml.bz2"


def draft() -> Job:
    job = ingest.draft(SAMPLE_NAME, [Source(SAMPLE_DUMP)], links_only=True, choices={"encoder": {}})
    job.kind, job.title, job.public = "sample", "Ingest of the sample wiki", True
    return job


def is_due() -> bool:
    """The job's row is the mark that it has been loaded, so a deleted sample stays deleted."""
    return not Job.objects.filter(kind="sample").exists() and SAMPLE_NAME not in library.names()


def loading() -> list[Job]:
    """The sample's job and those that followed it, while they are at work."""
    if not (job := Job.objects.filter(kind="sample").first()):
        return []
    return [job] if job.is_active else list(Job.objects.active().filter(pk__in=job.params.get("next", [])))


class Sample(ingest.Ingest):
    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        result = super().finish(job, report)
        if "next" not in job.params:
            with transaction.atomic():
                ws353 = [dataset for dataset in load_bundled() if dataset.key == "ws353"]
                following = [
                    benchmark.submit_public(SAMPLE_NAME),
                    papers.start(None, SAMPLE_NAME, ws353, public=True),
                ]
                job.params["next"] = [later.pk for later in following]
                job.save(update_fields=["params"])
        return result


KIND = Sample()
