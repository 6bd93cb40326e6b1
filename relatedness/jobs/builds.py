"""How a job names the build of a wiki that it scores on."""

from typing import Any

from relatedness.core.errors import Refusal
from relatedness.core.wiki import Wiki, open_wiki


def open_recorded(record: dict[str, Any]) -> Wiki:
    wiki = open_wiki(record["name"])
    if wiki.manifest.build != record["build"]:
        raise Refusal(f"{wiki.name} was ingested again or upgraded after this job began; start a new one.")
    return wiki
