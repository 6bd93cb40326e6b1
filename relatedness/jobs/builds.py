"""How a job names the build of a wiki that it scores on."""

from typing import Any

from relatedness.core.embeddings.encodings import encoder_record
from relatedness.core.errors import Refusal
from relatedness.core.storage.manifest import Manifest
from relatedness.core.wiki import Wiki, open_wiki

RECORDED = ("name", "build", "sitename", "checksum", "dump_date", "built", "articles", "links_only")


def recorded(manifest: Manifest) -> dict[str, Any]:
    return {key: getattr(manifest, key) for key in RECORDED} | {"encoder": encoder_record(manifest)}


def open_recorded(record: dict[str, Any]) -> Wiki:
    wiki = open_wiki(record["name"])
    if wiki.manifest.build != record["build"]:
        raise Refusal(f"{wiki.name} was ingested again after this job began; start a new one.")
    return wiki
