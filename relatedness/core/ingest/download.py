"""The one downloader. It names itself, waits when told to, resumes, and checks what it got.

All the processes of a data folder together open at most two connections to a site: one for a file and one for
look-ups. Whoever is told to wait keeps its turn meanwhile, so the others wait too.
"""

import hashlib
import math
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from string import punctuation
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote, urljoin, urlsplit

import filelock
import requests
import urllib3

from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage.progress import Report, silent

TIMEOUT_SECONDS = 20
PAUSES_IN_SECONDS = (1, 3, 10, 30)  # after failures in a row that brought nothing new
LOOK_UP_PAUSES = 2
MOST_WAITS = 20  # in a row, where the site says how long
LONGEST_WAIT_SECONDS = 3600
PAGE_PATIENCE_SECONDS = 10  # where someone waits for a page to load
CHUNK_BYTES = 1 << 16
NETWORK_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)

Answer = TypeVar("Answer")


class RemoteFile(NamedTuple):
    path: str  # below the site's address
    size: int  # 0 if it is not published
    algorithm: str
    checksum: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Downloader:
    """Fetches from below `address`, and from nowhere else. `patience` limits the seconds spent waiting."""

    address: str
    contact: str | None = None  # None for a site that never asks for one
    report: Report = silent
    patience: float = math.inf

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or self.address

    def text(self, path: str) -> str | None:
        """None only if the site says that there is no such page."""
        with suppress(NotFound):
            return self._look_up("GET", path).text
        return None

    def size(self, path: str) -> int:
        length = self._look_up("HEAD", path).headers.get("Content-Length", "")
        return int(length) if length.isdecimal() else 0

    def download(self, file: RemoteFile, target: Path, growing: Path) -> None:
        """Make `target` the file. It grows in `growing`, from where a later call carries on."""
        if target.exists():
            if self._is_intact(target, file):
                return
            raise Refusal(f"{target} differs from the published file of that name; move it, or delete it.")
        growing.parent.mkdir(parents=True, exist_ok=True)
        growing.touch()
        with self._turn("file"):
            fetch = partial(self._fetch_rest, file, growing)
            self._retrying(fetch, file.name, PAUSES_IN_SECONDS, lambda: growing.stat().st_size)
        if not self._is_intact(growing, file):
            growing.unlink()
            raise Refusal(f"{file.name} arrived with the wrong checksum, so the download was discarded.")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(growing, target)

    def _look_up(self, method: str, path: str) -> requests.Response:
        with self._turn("look-up"):
            ask = partial(self._request, method, path)
            return self._retrying(ask, path, PAUSES_IN_SECONDS[:LOOK_UP_PAUSES], lambda: 0)

    def _fetch_rest(self, file: RemoteFile, growing: Path) -> None:
        have, stage = growing.stat().st_size, f"Downloading {file.name}"
        if 0 < file.size <= have:
            return
        self.report(stage, have, file.size, "bytes")
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        response = self._request("GET", file.path, headers, stream=True)
        # A site that ignores the range sends the whole file. One that rejects it is asked for that next.
        mode = "ab" if response.status_code == HTTPStatus.PARTIAL_CONTENT else "wb"
        with response, growing.open(mode) as out:
            while response.ok and (chunk := response.raw.read1(CHUNK_BYTES)):
                out.write(chunk)
                self.report(stage, out.tell(), file.size, "bytes")
                if 0 < file.size < out.tell():
                    return
        if growing.stat().st_size < max(file.size, 1):
            raise urllib3.exceptions.ProtocolError

    def _is_intact(self, path: Path, file: RemoteFile) -> bool:
        digest, size = hashlib.new(file.algorithm, usedforsecurity=False), path.stat().st_size
        with path.open("rb") as source:
            while chunk := source.read(1 << 20):
                digest.update(chunk)
                self.report(f"Checking {file.name}", source.tell(), size, "bytes")
        return digest.hexdigest() == file.checksum

    def _request(
        self, method: str, path: str, headers: dict[str, str] | None = None, stream: bool = False
    ) -> requests.Response:
        def stay_on_site(response: requests.Response, **_: Any) -> None:
            destination = urljoin(response.url, response.headers.get("Location", ""))
            if response.is_redirect and urlsplit(destination)[:2] != urlsplit(self.address)[:2]:
                raise Refusal(f"{self.host} redirects elsewhere, and only the configured site is trusted.")

        contact = f" ({quote(self.contact, safe=punctuation + ' ')})" if self.contact else ""
        response = requests.request(
            method,
            f"{self.address.rstrip('/')}/{path}",
            headers={"User-Agent": f"wikirel/{version('wikirel')}{contact}", **(headers or {})},
            stream=stream,
            timeout=min(TIMEOUT_SECONDS, self.patience),
            hooks={"response": stay_on_site},
        )
        if response.ok or response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return response
        response.close()
        if response.status_code == HTTPStatus.NOT_FOUND:
            raise NotFound(f"{self.host} does not have {path}.")
        if response.status_code == HTTPStatus.FORBIDDEN:
            advice = "; it may want your e-mail or web address, in WIKIREL_CONTACT" * (
                self.contact is not None
            )
            raise Refusal(f"{self.host} refused to give {path} (status 403){advice}.")
        raise requests.HTTPError(response=response)

    def _retrying(
        self, attempt: Callable[[], Answer], what: str, pauses: tuple[int, ...], received: Callable[[], int]
    ) -> Answer:
        """Only failures in a row that bring nothing new count."""
        faults, waits, waited, most = 0, 0, 0.0, received()
        while True:
            try:
                return attempt()
            except NETWORK_ERRORS as error:
                if received() > most:
                    faults, waits, most = 0, 0, received()
                    continue
                asked, trouble = _retry_after(error), f"{self.host} {_trouble(error, what)}"
                pause = asked or (*pauses, math.inf)[faults]
                faults, waits, waited = faults + (not asked), waits + bool(asked), waited + pause
                if waits > MOST_WAITS or pause > LONGEST_WAIT_SECONDS or waited > self.patience:
                    advice = (
                        f"a retry will resume {what} where it stopped" if received() else "try again later"
                    )
                    raise Refusal(f"{trouble}; {advice}.") from error
            self._pause(f"Waiting, because {trouble}", pause)

    def _pause(self, stage: str, seconds: float) -> None:
        """Reports as it waits, so that the work can be cancelled."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.report(stage, seconds - left, seconds)
            time.sleep(min(left, 0.25))

    @contextmanager
    def _turn(self, purpose: str) -> Iterator[None]:
        (folder := home() / "locks").mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / f"{quote(self.host, safe='')}-{purpose}")
        deadline = time.monotonic() + self.patience
        while True:
            with suppress(filelock.Timeout), lock.acquire(timeout=0.5):
                yield
                return
            if time.monotonic() > deadline:
                raise Refusal(f"Another download is waiting for {self.host}; try again later.")
            self.report(f"Waiting for another download from {self.host}")


def _retry_after(error: Exception) -> float:
    """The seconds that the site asked us to wait, or 0 if it did not say."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        with suppress(urllib3.exceptions.InvalidHeader):
            return max(1, urllib3.Retry().parse_retry_after(error.response.headers.get("Retry-After", "")))
    return 0


def _trouble(error: Exception, what: str) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        wait = f" and asked for a wait of {seconds:,.0f} s" if (seconds := _retry_after(error)) else ""
        return f"answered {what} with status {error.response.status_code}{wait}"
    if isinstance(error, requests.ReadTimeout | urllib3.exceptions.TimeoutError):
        return "stopped answering"
    if isinstance(error, requests.exceptions.SSLError):
        return "has no certificate that this machine trusts"
    if isinstance(error, requests.exceptions.ChunkedEncodingError | urllib3.exceptions.HTTPError):
        return "broke the connection off"
    return "cannot be reached"
