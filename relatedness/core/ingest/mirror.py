"""Finding a wiki's newest dump on Wikimedia's dump site, or on a mirror of it.

WIKI/ lists a folder for each date, whose dumpstatus.json names its files with their sizes and checksums. The
content file exports have a folder for each month, which is complete once its SHA256SUMS is there. Addresses
are built here from plain file names, so nothing that a site says can lead away from it.
"""

import json
import re
from collections.abc import Sequence
from typing import Any

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest.download import Downloader, RemoteFile
from relatedness.core.ingest.parts import in_part_order

WIKI_NAME = re.compile(r"[a-z0-9_]{1,40}wik[a-z]{1,12}", re.IGNORECASE | re.ASCII)
# Of each group, the first finished job is taken. Large wikis have their articles in parts.
ARTICLE_JOBS = ("articlesdump", "articlesmultistreamdump")
COMPANION_JOBS = (("pagepropstable",), ("namespacesv2", "namespaces"))
WANTED_FILE = re.compile(r"[\w-]+(\.xml[\w-]*\.bz2|\.sql\.gz|\.json\.gz)", re.ASCII)
EXPORTS = "other/mediawiki_content_current"
EXPORTED_FILE = re.compile(r"^([0-9a-f]{64}) [ *](?:\./)?([\w-]+\.xml\.bz2)\s*$", re.ASCII | re.MULTILINE)
DATES_TO_TRY = 4


def newest_dump(site: Downloader, wiki: str) -> list[RemoteFile]:
    """The files of the newest complete dump: its articles, and then the companions that it has."""
    if not WIKI_NAME.fullmatch(wiki):
        raise Refusal("That is not the name of a Wikimedia wiki, such as simplewiki or dewikivoyage.")
    wiki, companions = wiki.lower(), {}
    for date in (dates := _dates(site, wiki)):
        articles, *others = _finished_files(site, f"{wiki}/{date}")
        companions[date] = [file for files in others for file in files]
        if articles:
            return articles + companions[date]
    for month in (months := _dates(site, f"{EXPORTS}/{wiki}")):
        if articles := _exported_files(site, f"{EXPORTS}/{wiki}/{month}/xml/bzip2"):
            return articles + companions.get(month.replace("-", ""), [])
    if dates or months:
        raise NotFound(f"{site.host} has no finished dump of {wiki} with checksums.")
    raise NotFound(f"{site.host} has no wiki named {wiki}.")


def _dates(site: Downloader, folder: str) -> list[str]:
    listed = re.findall(r'href="(?:[^"]*/)?([0-9]{4}-?[0-9]{2}-?[0-9]{2})/?"', site.text(f"{folder}/") or "")
    return sorted(set(listed), reverse=True)[:DATES_TO_TRY]


def _finished_files(site: Downloader, folder: str) -> list[list[RemoteFile]]:
    """Those of the articles, and of each companion."""
    status = site.text(f"{folder}/dumpstatus.json")
    try:
        jobs = {} if status is None else json.loads(status)["jobs"]
        return [_first_finished(jobs, names, folder) for names in (ARTICLE_JOBS, *COMPANION_JOBS)]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Refusal(f"{site.host} sent an unreadable {folder}/dumpstatus.json; try again later.") from error


def _first_finished(jobs: dict[str, Any], names: Sequence[str], folder: str) -> list[RemoteFile]:
    for job in (jobs[name] for name in names if jobs.get(name, {}).get("status") == "done"):
        files = {name: facts for name, facts in job.get("files", {}).items() if WANTED_FILE.fullmatch(name)}
        for algorithm in ("sha1", "md5"):  # They are added some time after the job is done.
            if files and all(algorithm in facts for facts in files.values()):
                return [
                    RemoteFile(f"{folder}/{name}", int(facts["size"]), algorithm, facts[algorithm].lower())
                    for name, facts in sorted(files.items(), key=lambda file: in_part_order(file[0]))
                ]
    return []


def _exported_files(site: Downloader, folder: str) -> list[RemoteFile]:
    if (sums := site.text(f"{folder}/SHA256SUMS")) is None:
        return []
    if not (files := {f"{folder}/{name}": checksum for checksum, name in EXPORTED_FILE.findall(sums)}):
        raise Refusal(f"{site.host} sent an unreadable {folder}/SHA256SUMS; try again later.")
    return [
        RemoteFile(path, site.size(path), "sha256", files[path]) for path in sorted(files, key=in_part_order)
    ]
