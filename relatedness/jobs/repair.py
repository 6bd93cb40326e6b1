"""Mending a wiki's files, from its other components and its record in PostgreSQL."""

import json
import logging
import shutil
from contextlib import suppress
from functools import partial
from typing import Any

from relatedness import jobs
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest import rebuilding
from relatedness.core.storage import checksums, library
from relatedness.core.storage.files import write_atomically
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent
from relatedness.jobs.ingest import build_key, serving, subject
from relatedness.models.jobs import Job
from relatedness.models.wikis import Build
from relatedness.record import reading

log = logging.getLogger(__name__)


def draft(name: str, owner_id: int | None = None) -> Job:
    if (name := library.spelling(name)) not in known_wikis():
        raise NotFound(f"There is no wiki named {name}.")
    return Job(
        kind="repair",
        title=f"Repair of {name}",
        subject=subject(name),
        owner_id=owner_id,
        params={"name": name},
    )


def known_wikis() -> list[str]:
    """Also those of which only PostgreSQL has anything left."""
    return sorted({*library.names(), *Build.objects.published().values_list("name", flat=True)})


def damaged(report: Report = silent) -> list[str]:
    """This reads every file of every wiki."""
    return [name for name in known_wikis() if not (found := serving(name)) or library.verify(found, report)]


def problem(name: str) -> str | None:
    """Like `library.problem`, for any of the known wikis."""
    if name in library.names():
        return library.problem(name)
    return f"The files of the wiki {name} are missing; run `wikirel wikis repair {name}`."


def submit_where_needed() -> None:
    for name in damaged():
        log.warning("%s", problem(name))
        if not (manifest := serving(name)) or rebuilding.can_mend(manifest):
            with suppress(Refusal):  # Another job is at work on it.
                jobs.submit(draft(name))


class Rebuild(jobs.JobKind):
    """A job that makes a new build of a wiki, or leaves the published one."""

    queue = jobs.INGESTION

    def clean_up(self, job: Job) -> None:
        name = job.params["name"]
        if (manifest := serving(name)) and manifest.build == build_key(job):
            conclude(manifest)
        else:
            shutil.rmtree(library.build_folder(name, build_key(job)), ignore_errors=True)


class Repair(Rebuild):
    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        name = job.params["name"]
        before = _manifest(name)
        after = rebuilding.repair(before, build_key(job), partial(_from_database, before, report), report)
        conclude(after)
        if left := library.damage(after):
            advice = " ".join(after.notices) or "Only its dump can give those; ingest it again."
            raise Refusal(f"The wiki {name} still has {checksums.describe(left)}. {advice}")
        summary = f"The files of {name} are whole."
        if lost := [component for component in before.components if component not in after.components]:
            summary += f" Nothing was left of its {' and '.join(lost)}"
            summary += ", so it is links-only" * (after.links_only != before.links_only)
            summary += "; ingest its dump to have them again."
        return {"summary": summary}


KIND = Repair()


def conclude(manifest: Manifest) -> None:
    """Bring the row and the folder into line with a published manifest."""
    Build.objects.of_same_ingest(manifest).mark_published(manifest)
    library.remove_other_builds(manifest.name)


def _manifest(name: str) -> Manifest:
    """If it is lost, the build's spare copy takes its place, or else PostgreSQL's."""
    wiki = library.wiki_folder(name)
    with suppress(NotFound, library.Unreadable):
        return library.read(wiki)
    if spare := library.spare_manifest(wiki):
        text = spare.to_json()
    elif build := Build.objects.published().filter(name=name).first():
        text = json.dumps(build.manifest)
    else:
        raise NotFound(f"PostgreSQL has no record of the wiki {name}; ingest its dump again.")
    wiki.mkdir(parents=True, exist_ok=True)
    write_atomically(wiki / library.MANIFEST, text)
    return library.read(wiki)


def _from_database(manifest: Manifest, report: Report, component: str) -> tuple[Any, ...]:
    if not (build := Build.objects.of_same_ingest(manifest).first()):
        raise NotFound(f"PostgreSQL has no record of the wiki {manifest.name}; ingest its dump again.")
    return reading.read_pages(build, report) if component == "pages" else reading.read(build, report)
