"""Loading a wiki that was exported. It is an ingest whose build is unpacked, with nothing to scan."""

from typing import Any

from relatedness.core.errors import Refusal
from relatedness.core.ingest import pipeline
from relatedness.core.storage import library, transfer
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report
from relatedness.jobs import ingest
from relatedness.jobs.sources import Source
from relatedness.models.jobs import Job
from relatedness.record import writing


def free_name(name: str, replace: bool) -> str:
    library.check_name(name)
    taken = next((loaded for loaded in library.names() if loaded.lower() == name.lower()), None)
    if taken and not replace:
        raise Refusal(f"There is a wiki named {taken} already; choose another name, or ask to replace it.")
    return taken or name


def draft(name: str, source: Source, owner_id: int | None = None) -> Job:
    job = ingest.draft(name, [source], owner_id=owner_id)
    job.kind, job.title = "import", f"Import of {name} from {source.name}"
    return job


class Unpacking(ingest.Ingestion):
    def build(self, report: Report) -> Manifest:
        self.discard_build()
        manifest = transfer.unpack(self.sources[0].path, self.folder, self.name, report)
        with writing.writing_meanwhile(Index(self.folder, manifest).record, manifest, report) as watchful:
            # Another version of wikirel may have exported it.
            manifest = pipeline.complete(self.folder, manifest, pipeline.nothing_more(manifest), report=watchful)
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
