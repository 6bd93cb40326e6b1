"""Adding to a loaded wiki the components that need no dump."""

from typing import Any

from django.utils.http import urlencode

from relatedness.core.errors import Refusal
from relatedness.core.ingest import rebuilding
from relatedness.core.storage import library
from relatedness.core.storage.components import Choices
from relatedness.core.storage.progress import Report
from relatedness.jobs.ingest import build_key, subject
from relatedness.jobs.repair import Rebuild, conclude
from relatedness.models.jobs import Job


def draft(name: str, owner_id: int | None = None, choices: Choices | None = None) -> Job:
    """Its `choices` hold dictionaries, since they are stored as JSON."""
    name = library.manifest_of(name).name
    return Job(
        kind="upgrade",
        title=f"Upgrade of {name}",
        subject=subject(name),
        owner_id=owner_id,
        params={"name": name, "choices": choices or {}},
    )


class Upgrade(Rebuild):
    def finish(self, job: Job, report: Report) -> dict[str, Any]:
        before = library.manifest_of(job.params["name"])
        after = rebuilding.upgrade(before, build_key(job), job.params["choices"], report)
        conclude(after)
        added = [name for name, stored in after.components.items() if stored != before.components.get(name)]
        built = [f"Built for the wiki {after.name}: {', '.join(added)}."] if added else []
        if after.notices:
            raise Refusal(" ".join([*built, *after.notices]))
        return {
            "summary": built[0] if built else f"The wiki {after.name} is up to date.",
            "url": f"/?{urlencode({'wiki': after.name})}",
            "added": added,
        }


KIND = Upgrade()
