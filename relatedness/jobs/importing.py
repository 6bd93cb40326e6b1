"""Loading a wiki that was exported. It is an ingest whose build is unpacked, with nothing to scan."""

from typing import Any

from relatedness.core.errors import Refusal
from relatedness.core.ingest import pipeline
from relatedness.core.storage import library, transfer
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report
from relatedness.jobs import ingest, repair
from relatedness.jobs.sources import Source
from relatedness.models.jobs import Job
from relatedness.record import writing


def check_free(name: str) -> None:
    library.check_name(name)
    if taken := [known for known in repair.known_wikis() if known.lower() == name.lower()]:
        raise Refusal(f"There is a wiki named {taken[0]} already; choose another name, or ask to replace it.")


def draft(name: str, source: Source, replace: bool = False, owner_id: int | None = None) -> Job:
    if not replace:
        check_free(name)
    job = ingest.draft(name := library.spelling(name), [source], owner_id=owner_id, replace=replace)
    job.kind, job.title = "import", f"Import of {name} from {source.name}"
    return job


class Unpacking(ingest.Ingestion):
    def build(self, report: Report) -> Manifest:
        if not self.replace:
            check_free(self.name)  # A retry may come late.
        self.discard_build()
        manifest = transfer.unpack(self.sources[0].path, self.folder, self.name, report)
        with writing.writing_meanwhile(Index(self.folder, manifest), report) as watchful:
            # Another version of wikirel may have exported it.
            manifest = pipeline.complete(
                self.folder, manifest, pipeline.nothing_more(manifest), report=watchful
            )
        report("Publishing")
        return library.publish(manifest)


class Import(ingest.Ingest):
    def parts(self, job: Job) -> list[Any]:
        return []

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        if not (work := Unpacking(job)).published():
            work.build(report)
        return super().finish(job, report)


KIND = Import()
