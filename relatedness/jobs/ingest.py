"""Ingesting a dump: each file is fetched and scanned as a part, and the last step builds and publishes."""

import dataclasses
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.http import urlencode

from relatedness import jobs
from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest import estimate, parts, pipeline, replacement
from relatedness.core.ingest.reader import site_of
from relatedness.core.ingest.scan import SUMMARY, scan_part
from relatedness.core.storage import library
from relatedness.core.storage.components import Choices
from relatedness.core.storage.files import locked
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, Stages
from relatedness.jobs import broker
from relatedness.jobs.sources import Source, clear_work, dumps_among, work_folder
from relatedness.models.jobs import Job
from relatedness.models.wikis import Build
from relatedness.record import writing


def subject(name: str) -> str:
    """Ingesting, repairing and deleting all take this, so no two of them meet on one wiki."""
    library.check_name(name)
    return f"the wiki {name.lower()}"  # Some file systems ignore case.


def busy_with(name: str) -> Job | None:
    return Job.objects.active().filter(subject=subject(name)).first()


def build_key(job: Job) -> str:
    """The name of the build that a job makes."""
    return f"{job.created:%Y%m%d-%H%M%S}-{job.pk}"


def serving(name: str) -> Manifest | None:
    """The wiki's published manifest, unless that is missing or unreadable."""
    try:
        return library.manifest_of(name)
    except Refusal:
        return None


def draft(
    name: str,
    sources: Sequence[Source],
    links_only: bool = False,
    owner_id: int | None = None,
    choices: Choices | None = None,
    replace: bool = False,
) -> Job:
    """A job to submit or to run here. Its `choices` hold dictionaries, since they are stored as JSON."""
    name = library.spelling(name)
    more = f" and {len(sources) - 1} more" if len(sources) > 1 else ""
    return Job(
        kind="ingest",
        title=f"Ingest of {name} from {dumps_among(sources)[0].name}{more}",
        subject=subject(name),
        owner_id=owner_id,
        params={
            "name": name,
            "links_only": links_only,
            "choices": choices or {},
            "replace": replace,
            "sources": [source.as_json() for source in sources],
        },
    )


class Ingest(jobs.JobKind):
    queue = jobs.INGESTION

    def parts(self, job: Job) -> list[Any]:
        work = Ingestion(job)
        work.check()
        return [dump.as_json() for dump in work.dumps]

    def run_part(self, job: Job, part: Any, report: Report) -> None:
        Ingestion(job).scan(Source.from_json(part), report)

    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        work = Ingestion(job)
        manifest = work.published() or work.build(report)
        work.conclude(manifest)
        loaded = f"Loaded {manifest.articles:,} articles and {manifest.links:,} links."
        return {
            "summary": " ".join(filter(None, [loaded, work.parts_read, *manifest.notices])),
            # Not `reverse`, which would have a shell command import every view.
            "url": f"/?{urlencode({'wiki': manifest.name})}",
            "articles": manifest.articles,
            "links": manifest.links,
        }

    def why_no_retry(self, job: Job) -> str:
        for source in Ingestion(job).sources:
            if not (source.remote or source.path.exists()):
                fate = (
                    "is no longer kept; upload it again" if source.is_upload else "is no longer where it was"
                )
                return f"{source.name} {fate}."
        return ""

    def clean_up(self, job: Job) -> None:
        work = Ingestion(job)
        if manifest := work.published():
            work.conclude(manifest)
        else:
            work.discard_unfinished_parts()
            work.discard_build()


KIND = Ingest()


class Ingestion:
    """The files and rows of one ingest."""

    def __init__(self, job: Job) -> None:
        self.name: str = job.params["name"]
        self.links_only: bool = job.params["links_only"]
        self.choices: Choices = job.params.get("choices", {})
        self.replace: bool = job.params.get("replace", False)
        self.sources = [Source.from_json(source) for source in job.params["sources"]]
        self.dumps = dumps_among(self.sources)
        self.companions = [source for source in self.sources if source not in self.dumps]
        self.parts_read = parts.describe([source.name for source in self.dumps if not source.remote])
        self.ask_workers = (lambda offer: None) if job.in_shell else broker.send_offer
        self.key = build_key(job)
        self.folder = library.build_folder(self.name, self.key)

    def estimate(self) -> estimate.Estimate:
        due = [source for source in self.sources if source.remote and not source.path.exists()]
        here = {source.path: source.size for source in self.dumps if source not in due}
        has_encoder = self.choices.get("encoder", None if self.links_only else {}) is not None
        wanted = ["links", *["words"] * (not self.links_only), *["encoder"] * has_encoder]
        return estimate.estimate(here, sum(source.size for source in due), wanted)

    def loaded(self) -> Manifest | None:
        """The wiki that this ingest would replace. PostgreSQL knows one that has lost its manifest."""
        build = Build.objects.published().filter(name=self.name).first()
        if (manifest := serving(self.name)) or not build:
            return manifest
        facts = {key: value for key, value in build.manifest.items() if key in replacement.COMPARED}
        return dataclasses.replace(Manifest.unknown(self.name), **facts)

    def check_files(self) -> None:
        parts.check_complete([source.path for source in self.dumps if not source.remote])
        self._check_space()

    def check(self) -> None:
        """All that can be known before the work."""
        self.check_files()
        if not self.dumps[0].remote:
            self._check_site(self.dumps[0])

    def scan(self, source: Source, report: Report) -> Path:
        """Download and scan a file, unless that has been done."""
        stages = self._stages(report)

        def naming_file(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
            stages(f"{stage} {source.name}", done, total, unit)

        companions, scratch = self._fetch_companions(stages), self._scratch(source)
        with _fenced(scratch.parent):
            if source.remote and not (scratch / SUMMARY).exists():
                source.fetch(scratch.with_name("download"), stages)
                self._check_site(source)
                self._check_space()
            stages.begin("scan")
            scan_part(source.path, scratch, self.links_only, naming_file, companions)
        return scratch

    def build(self, report: Report) -> Manifest:
        # A retry may come after another ingest has cleared the finished parts away.
        scratch = [self.scan(source, report) for source in self.dumps]
        stages = self._stages(report)
        with _fenced(work_folder(self.name) / "build"):
            self.discard_build()
            stages.begin("resolve")
            try:
                companions = [source.path for source in self.companions]
                manifest = pipeline.resolve(scratch, self.folder, self.name, self.key, stages, companions)
            except parts.MissingPart:
                raise
            except Refusal:
                for folder in scratch:
                    shutil.rmtree(folder)  # These files will never make a wiki.
                raise
            if not self.replace and (loaded := self.loaded()):
                replacement.check_build(loaded, manifest)
                if self.parts_read:
                    old = Index(library.build_folder(self.name, loaded.build), loaded)
                    replacement.check_parts(old, Index(self.folder, manifest))
            with writing.writing_meanwhile(Index(self.folder, manifest), stages) as watchful:
                manifest = pipeline.complete(
                    self.folder, manifest, self.choices, scratch, watchful, stages.begin, self.ask_workers
                )
                stages.begin("publish")
            stages("Publishing")
            return library.publish(manifest)

    def published(self) -> Manifest | None:
        manifest = serving(self.name)
        return manifest if manifest and manifest.build == self.key else None

    def conclude(self, manifest: Manifest) -> None:
        """Bring the rest into line with the published manifest."""
        builds = Build.objects.filter(name=self.name)
        builds.filter(key=self.key).mark_published(manifest)
        for earlier in builds.exclude(key=self.key):
            writing.drop(earlier)
        library.remove_other_builds(self.name)
        clear_work(self.name)

    def discard_build(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.folder.parent.rmdir()
        for build in Build.objects.filter(name=self.name, key=self.key):
            writing.drop(build)

    def discard_unfinished_parts(self) -> None:
        """Keep only what spares a retry work: uploads, finished scans, and downloads to resume."""
        kept = {source.path.parent for source in self.sources}
        for source in self.sources:
            with suppress(NotFound):
                scratch = self._scratch(source)
                if not (scratch / SUMMARY).exists():
                    shutil.rmtree(scratch, ignore_errors=True)
                if scratch.exists() or scratch.with_name("download").exists():
                    kept.add(scratch.parent)
        clear_work(self.name, but=kept)

    def _fetch_companions(self, report: Report) -> list[Path]:
        """The site information shapes the scan, so whichever part comes first fetches them for all."""
        for source in (source for source in self.companions if source.remote):
            folder = self._scratch(source).parent
            with _fenced(folder):
                if not ((folder / "checked").exists() and source.path.exists()):
                    source.fetch(folder / "download", report)
                    (folder / "checked").touch()
        return [source.path for source in self.companions]

    def _check_site(self, source: Source) -> None:
        if not self.replace and (loaded := self.loaded()):
            replacement.check_site(loaded, site_of(source.path))
            if len(self.dumps) == 1 and not source.remote:
                replacement.check_file(loaded, source.name)

    def _check_space(self) -> None:
        needs, scanned = self.estimate(), 0
        with suppress(FileNotFoundError):  # Another part is starting its scan afresh.
            scanned = sum(path.stat().st_size for path in work_folder(self.name).glob("*/*/*/*.npy"))
        estimate.check_space(
            {home(): needs.disk_bytes - scanned, settings.DUMPS_FOLDER: needs.download_bytes}
        )

    def _stages(self, report: Report) -> Stages:
        downloading = ["download"] if self.sources[0].remote else []
        components = [component.name for component in pipeline.COMPONENTS]
        return Stages(report, [*downloading, "scan", "resolve", *components, "publish"])

    def _scratch(self, source: Source) -> Path:
        scan = ["links" if self.links_only else "prose", *(each.fingerprint() for each in self.companions)]
        return work_folder(self.name) / source.fingerprint() / "-".join(scan)


@contextmanager
def _fenced(folder: Path) -> Iterator[None]:
    """A worker that has lost its claim with PostgreSQL writes on until its next report. Wait for it."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / "lock"):
        yield
