import hashlib
import itertools
import random
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest import download
from relatedness.core.ingest.download import Downloader, RemoteFile
from tests.mirror import cut_after, serving_mirror, stall_after, status

PATH = "/dump.xml.bz2"
DATA = random.Random(0).randbytes(300_000)
FILE = RemoteFile(PATH[1:], len(DATA), "sha1", hashlib.sha1(DATA).hexdigest())


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(download, "PAUSES_IN_SECONDS", (0, 0))
    with serving_mirror() as mirror:
        mirror.files[PATH] = DATA
        yield mirror


@pytest.fixture
def fetch(mirror, tmp_path):
    def fetch(name="file", file=FILE, **options):
        Downloader(mirror.url, **options).download(file, tmp_path / name, tmp_path / f"{name}.growing")
        return (tmp_path / name).read_bytes()

    return fetch


def ranges(mirror):
    return [request.range for request in mirror.asked_for(PATH)]


def test_a_file_is_downloaded_once(mirror, fetch):
    assert fetch() == fetch() == DATA
    assert ranges(mirror) == [None]


@pytest.mark.parametrize("file", [FILE, FILE._replace(size=0)], ids=["size known", "size unknown"])
def test_a_broken_connection_is_resumed_as_often_as_it_brings_something(mirror, fetch, file):
    mirror.faults[PATH] = [cut_after(1000)] * 5
    assert fetch(file=file) == DATA
    assert ranges(mirror) == [None, *(f"bytes={n}000-" for n in range(1, 6))]


def test_a_stalled_connection_is_resumed(mirror, fetch, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 1)
    mirror.faults[PATH] = [stall_after(1000)]
    assert fetch() == DATA
    assert ranges(mirror) == [None, "bytes=1000-"]


def test_a_download_that_gave_up_is_resumed_by_the_next(mirror, fetch):
    mirror.faults[PATH] = [cut_after(1000), status(500), cut_after(0), status(503)]
    with pytest.raises(Refusal, match="status 503; a retry will resume"):
        fetch()
    assert fetch() == DATA
    assert ranges(mirror)[-1] == "bytes=1000-"


def test_a_server_that_ignores_or_rejects_ranges(mirror, fetch):
    mirror.honours_ranges, mirror.faults[PATH] = False, [cut_after(1000)]
    assert fetch() == DATA
    mirror.faults[PATH] = [cut_after(1000), status(416)]
    assert fetch("again") == DATA


def test_retry_after_is_honoured_beyond_the_tries_that_a_fault_gets(mirror, fetch):
    mirror.faults[PATH] = [
        status(429, Retry_After=2),
        status(429, Retry_After=1),
        lambda handler: status(503, Retry_After=formatdate(time.time() + 3, usegmt=True))(handler),
    ]
    stages = set()
    assert fetch(report=lambda stage, *_: stages.add(stage)) == DATA
    pauses = [later.time - earlier.time for earlier, later in itertools.pairwise(mirror.requests)]
    assert all(pause >= asked for pause, asked in zip(pauses, [2, 1, 2], strict=True))
    assert any("status 429 and asked for a wait of 2 s" in stage for stage in stages)


@pytest.mark.parametrize(("seconds", "options"), [(7200, {}), (60, {"patience": 10})])
def test_a_wait_that_is_too_long_is_named_and_not_cut_short(mirror, fetch, seconds, options):
    mirror.faults[PATH] = [status(429, Retry_After=seconds)]
    with pytest.raises(Refusal, match=f"a wait of {seconds:,} s; try again later"):
        fetch(**options)
    assert len(mirror.requests) == 1


def test_a_wait_can_be_cancelled(mirror, fetch):
    def cancel(stage, *_):
        if stage.startswith("Waiting"):
            raise InterruptedError

    mirror.faults[PATH] = [status(429, Retry_After=3000)]
    with pytest.raises(InterruptedError):
        fetch(report=cancel)
    assert fetch() == DATA


def test_many_at_once_open_two_connections(mirror, fetch):
    mirror.delay = 0.2
    with ThreadPoolExecutor(8) as pool:
        files = pool.map(fetch, "abcd")
        sizes = pool.map(Downloader(mirror.url).size, [FILE.path] * 4)
        assert (list(files), list(sizes)) == ([DATA] * 4, [len(DATA)] * 4)
    assert mirror.most_open <= 2


def test_the_contact_is_sent_and_a_refusal_names_its_setting(mirror, fetch):
    mirror.wants_contact = True
    with pytest.raises(Refusal, match="WIKIREL_CONTACT"):
        fetch(contact="")
    assert len(mirror.requests) == 1
    assert fetch(contact="Łucja\r\n<l@example.org>") == DATA
    assert mirror.requests[-1].agent.endswith(" (%C5%81ucja%0D%0A<l@example.org>)")


@pytest.mark.parametrize("served", [DATA[::-1], DATA + b"more"], ids=["altered", "longer"])
def test_a_wrong_checksum_leaves_nothing(mirror, fetch, tmp_path, served):
    mirror.files[PATH] = served
    with pytest.raises(Refusal, match="checksum"):
        fetch()
    assert not list(tmp_path.iterdir())


def test_another_file_of_that_name_is_not_overwritten(fetch, tmp_path):
    (tmp_path / "file").write_bytes(b"my excerpt")
    with pytest.raises(Refusal, match="differs from the published file"):
        fetch()
    assert (tmp_path / "file").read_bytes() == b"my excerpt"


def test_redirects_are_followed_only_within_the_site(mirror, fetch):
    with serving_mirror() as other:
        mirror.faults[PATH] = [status(302, Location=other.url + PATH), status(302, Location="/moved")]
        with pytest.raises(Refusal, match="only the configured site"):
            fetch()
        assert not other.requests
    mirror.files["/moved"] = DATA
    assert fetch() == DATA


def test_a_missing_file_and_a_site_that_is_down(mirror, fetch):
    with pytest.raises(NotFound, match="does not have other"):
        fetch(file=FILE._replace(path="other"))
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(Refusal, match="cannot be reached"):
        fetch()
