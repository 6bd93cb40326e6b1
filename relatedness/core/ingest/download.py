"""Fetching a wiki's newest dump from Wikimedia's dump site, or from a mirror of it.

MIRROR/WIKI/ lists one folder for each date, and the folder's dumpstatus.json names its files, with sizes and
checksums. Addresses are built here from those names, so nothing that a server says can lead away from it.
"""

import hashlib
import os
import re
import shutil
import time
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

import requests

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage.progress import Report, silent

WIKI_NAME = re.compile(r"[a-z0-9_]{1,40}wik[a-z]{1,12}")
# Both hold every article. Large wikis have them in parts, which can be scanned side by side.
DUMP_JOBS = ("articlesdump", "articlesmultistreamdump")
DUMP_FILE = re.compile(r"[\w-]+\.xml[\w-]*\.bz2", re.ASCII)
DATES_TO_TRY = 4
# Wikimedia asks each client to name itself, and someone to contact.
CONTACT = os.environ.get("WIKIREL_CONTACT", "semantic relatedness from Wikipedia dumps")
HEADERS = {"User-Agent": f"wikirel/1 ({CONTACT})"}
TIMEOUT_SECONDS = 20
PAUSES_IN_SECONDS = (0, 1, 3, 10)
CHUNK_BYTES = 1 << 16


class RemoteFile(NamedTuple):
    path: str  # Below the mirror's address.
    size: int
    algorithm: str
    checksum: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def newest_dump(mirror: str, wiki: str) -> list[RemoteFile]:
    """The files of the wiki's newest dump whose articles are complete."""
    if not WIKI_NAME.fullmatch(wiki):
        raise Refusal("That is not the name of a Wikimedia wiki, such as simplewiki or dewikivoyage.")
    try:
        listing = _get(mirror, f"{wiki}/")
        if listing.status_code == 404:
            raise NotFound(f"The dump site has no wiki named {wiki}.")
        listing.raise_for_status()
        dates = set(re.findall(r'href="(?:[^"]*/)?([0-9]{8})/?"', listing.text))
        for date in sorted(dates, reverse=True)[:DATES_TO_TRY]:
            status = _get(mirror, f"{wiki}/{date}/dumpstatus.json")
            if status.ok and (files := _finished_files(status, f"{wiki}/{date}")):
                return files
    except requests.RequestException as error:
        raise Refusal(f"{_trouble(mirror, error)}; you can ingest a dump file instead.") from error
    raise NotFound(f"The dump site has no finished dump of {wiki} with checksums.")


def _finished_files(status: requests.Response, folder: str) -> list[RemoteFile]:
    try:
        jobs = status.json()["jobs"]
        finished = [jobs[name]["files"] for name in DUMP_JOBS if jobs.get(name, {}).get("status") == "done"]
        for files in filter(None, finished):
            names = sorted(filter(DUMP_FILE.fullmatch, files), key=in_part_order)
            return [_remote_file(f"{folder}/{name}", files[name]) for name in names]
    except (ValueError, KeyError, TypeError, AttributeError):
        pass  # A mirror that is still copying this date; an earlier one may be whole.
    return []


def _remote_file(path: str, facts: dict[str, Any]) -> RemoteFile:
    algorithm = "sha1" if "sha1" in facts else "md5"
    return RemoteFile(path, int(facts["size"]), algorithm, facts[algorithm].lower())


def in_part_order(name: str) -> list[str]:
    """A sort key that puts part 2 before part 10."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"([0-9]+)", name)]


def download(mirror: str, file: RemoteFile, target: Path, partial: Path, report: Report = silent) -> None:
    """Make `target` the file. It grows in `partial`, from where a later call carries on."""
    if target.exists() and _is_intact(target, file, report):
        return
    partial.parent.mkdir(parents=True, exist_ok=True)
    partial.touch()
    _fetch_patiently(mirror, file, partial, report)
    if not _is_intact(partial, file, report):
        partial.unlink()
        raise Refusal(f"{file.name} does not match its published checksum, so the download was discarded.")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(partial, target)


def _fetch_patiently(mirror: str, file: RemoteFile, partial: Path, report: Report) -> None:
    """Only failures in a row that bring nothing new count against a download."""
    failures = most = 0
    trouble = "The dump site sent too little"
    while (have := partial.stat().st_size) < file.size:
        if have > most:
            failures, most = 0, have
        if failures == len(PAUSES_IN_SECONDS):
            raise Refusal(f"{trouble}; a retry will resume {file.name} where it stopped.")
        report(f"Downloading {file.name}", have, file.size, "bytes")
        time.sleep(PAUSES_IN_SECONDS[failures])
        failures += 1
        try:
            _fetch_rest(mirror, file, partial, have, report)
        except requests.RequestException as error:
            trouble = _trouble(mirror, error)


def _fetch_rest(mirror: str, file: RemoteFile, partial: Path, have: int, report: Report) -> None:
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with _get(mirror, file.path, headers=headers, stream=True) as response:
        if response.status_code == 404:
            raise NotFound(f"The dump site no longer has {file.name}.")
        response.raise_for_status()
        # A server that ignores the range sends the whole file again.
        with partial.open("ab" if response.status_code == 206 else "wb") as out:
            for chunk in response.iter_content(CHUNK_BYTES):
                out.write(chunk)
                report(f"Downloading {file.name}", out.tell(), file.size, "bytes")
                if out.tell() > file.size:
                    break


def _is_intact(path: Path, file: RemoteFile, report: Report) -> bool:
    if path.stat().st_size != file.size:
        return False
    digest = hashlib.new(file.algorithm, usedforsecurity=False)
    with path.open("rb") as source:
        while chunk := source.read(1 << 20):
            digest.update(chunk)
            report(f"Checking {file.name}", source.tell(), file.size, "bytes")
    return digest.hexdigest() == file.checksum


def _get(
    mirror: str, path: str, headers: dict[str, str] | None = None, stream: bool = False
) -> requests.Response:
    def stay_on_mirror(response: requests.Response, **_: Any) -> None:
        if response.is_redirect:
            destination = urljoin(response.url, response.headers["Location"])
            if urlsplit(destination)[:2] != urlsplit(mirror)[:2]:
                raise Refusal("The dump site redirects elsewhere, and only the configured mirror is trusted.")

    return requests.get(
        f"{mirror.rstrip('/')}/{path}",
        headers=HEADERS | (headers or {}),
        stream=stream,
        timeout=TIMEOUT_SECONDS,
        hooks={"response": stay_on_mirror},
    )


def _trouble(mirror: str, error: requests.RequestException) -> str:
    site = f"The dump site at {urlsplit(mirror).hostname}"
    if error.response is not None:
        advice = " (it may want your address in WIKIREL_CONTACT)" * (error.response.status_code == 403)
        return f"{site} answered with status {error.response.status_code}{advice}"
    return f"{site} cannot be reached"
