"""Making a wiki's arrays again from its record in PostgreSQL."""

import dataclasses
import shutil
from pathlib import Path
from typing import Any

from relatedness import jobs
from relatedness.core.arrays import store
from relatedness.core.embeddings import learning
from relatedness.core.errors import NotFound
from relatedness.core.ingest import pipeline
from relatedness.core.storage import library
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report
from relatedness.jobs.ingest import serving, subject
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
    return not manifest or bool(_lost(manifest))


class Repair(jobs.JobKind):
    queue = jobs.INGESTION

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        build = _build(job.params["name"])
        manifest, staging = build.described(), _staging(job)
        self.clean_up(job)
        staging.mkdir(parents=True)
        store.save(staging, "record", reading.read(build, report))
        pipeline.derive(staging, manifest, report)

        summary = f"Rebuilt the arrays of {build.name} from PostgreSQL."
        lost = {name.partition(".")[0] for name in _lost(manifest) - {p.stem for p in staging.iterdir()}}
        if lost - learning.FINISHING_PARTS:
            if not manifest.links_only:
                # It will score differently, so it is another build.
                manifest = dataclasses.replace(manifest, links_only=True, build=f"{build.key}-links")
                summary += " Its words were lost, so it is links-only until its dump is ingested again."
            pipeline.learn(None, staging, manifest, report)

        report("Publishing")
        folder = library.build_folder(manifest.name, manifest.build)
        folder.mkdir(exist_ok=True)
        for path in staging.iterdir():
            path.replace(folder / path.name)
        if lost and lost <= learning.FINISHING_PARTS:
            learning.finish(folder, manifest)
        Build.objects.filter(pk=build.pk).mark_published(library.publish(manifest))
        library.remove_other_builds(build.name)
        return {"summary": summary}

    def clean_up(self, job: Job) -> None:
        shutil.rmtree(_staging(job), ignore_errors=True)


KIND = Repair()


def _build(name: str) -> Build:
    library.check_name(name)
    if build := Build.objects.published().filter(name=name).first():
        return build
    raise NotFound(f"PostgreSQL has no record of a wiki named {name}; ingest its dump.")


def _staging(job: Job) -> Path:
    return library.build_folder(job.params["name"], f"repair-{job.pk}")


def _lost(manifest: Manifest) -> set[str]:
    folder = library.build_folder(manifest.name, manifest.build)
    return {name for name in manifest.arrays if not _is_readable(folder, name)}


def _is_readable(folder: Path, name: str) -> bool:
    try:
        store.map_array(folder, name)
    except (FileNotFoundError, ValueError):
        return False
    return True
