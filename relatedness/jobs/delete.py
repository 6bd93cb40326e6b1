"""Deleting a wiki. It is a job, so that it cannot meet an ingest of the same name."""

from typing import Any

from relatedness import jobs
from relatedness.core.errors import NotFound
from relatedness.core.storage import library
from relatedness.core.storage.progress import Report
from relatedness.jobs.ingest import subject
from relatedness.jobs.sources import clear_work, work_in_progress
from relatedness.models.jobs import Job
from relatedness.models.wikis import Build
from relatedness.record import writing


def draft(name: str, owner_id: int | None = None) -> Job:
    name = library.spelling(name)
    has_files = (
        library.builds_in(library.wiki_folder(name)) or work_in_progress(name) or name in library.names()
    )
    if not (has_files or Build.objects.filter(name=name).exists()):
        raise NotFound(f"There is no wiki named {name}.")
    return Job(
        kind="delete",
        title=f"Deletion of {name}",
        subject=subject(name),
        owner_id=owner_id,
        params={"name": name},
    )


class Delete(jobs.JobKind):
    queue = jobs.INGESTION

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        name = job.params["name"]
        # The record goes first: were it left, the next start would rebuild the wiki from it.
        for build in Build.objects.filter(name=name):
            writing.drop(build)
        library.remove(name)
        clear_work(name)
        return {"summary": f"Deleted {name}."}


KIND = Delete()
