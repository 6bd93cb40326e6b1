"""Making a wiki's arrays again from its record in PostgreSQL."""

import json
import shutil
from functools import partial
from typing import Any

from relatedness import jobs
from relatedness.core.errors import NotFound
from relatedness.core.storage import library, rebuilding
from relatedness.core.storage.files import write_atomically
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report
from relatedness.jobs.ingest import build_key, serving, subject
from relatedness.models.jobs import Job
from relatedness.models.wikis import Build
from relatedness.record import reading


def draft(name: str, owner_id: int | None = None) -> Job:
    _build(name)
    return Job(
        kind="repair",
        title=f"Repair of {name}",
        subject=subject(name),
        owner_id=owner_id,
        params={"name": name},
    )


def damaged() -> list[str]:
    return [build.name for build in Build.objects.published() if is_damaged(build)]


def is_damaged(build: Build) -> bool:
    manifest = serving(build.name)
    return not manifest or bool(library.verify(manifest))


class Repair(jobs.JobKind):
    queue = jobs.INGESTION

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        build = _build(job.params["name"])
        before = serving(build.name) or _manifest_again(build)
        after = rebuilding.repair(before, build_key(job), partial(reading.read, build, report), report)
        Build.objects.filter(pk=build.pk).mark_published(after)
        summary = f"Rebuilt the arrays of {build.name}."
        if after.links_only != before.links_only:
            summary += " Its words were lost, so it is links-only until its dump is ingested again."
        return {"summary": summary}

    def clean_up(self, job: Job) -> None:
        if (manifest := serving(name := job.params["name"])) and manifest.build != build_key(job):
            shutil.rmtree(library.build_folder(name, build_key(job)), ignore_errors=True)


KIND = Repair()


def _build(name: str) -> Build:
    library.check_name(name)
    if build := Build.objects.published().filter(name=name).first():
        return build
    raise NotFound(f"PostgreSQL has no record of a wiki named {name}; ingest its dump.")


def _manifest_again(build: Build) -> Manifest:
    library.wiki_folder(build.name).mkdir(parents=True, exist_ok=True)
    write_atomically(library.wiki_folder(build.name) / library.MANIFEST, json.dumps(build.manifest))
    return library.manifest_of(build.name)
