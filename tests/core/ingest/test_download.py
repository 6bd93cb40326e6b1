import random

import pytest

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest import download as downloads
from relatedness.core.ingest.download import download, newest_dump
from tests.mirror import serving_mirror

NAME = "xxwiki-20260101-pages-articles.xml.bz2"
PATH = f"/xxwiki/20260101/{NAME}"
DATA = random.Random(0).randbytes(300_000)


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(downloads, "PAUSES_IN_SECONDS", (0, 0))
    with serving_mirror() as mirror:
        mirror.publish("xxwiki", "20260101", {NAME: DATA})
        yield mirror


@pytest.fixture
def fetch(mirror, tmp_path):
    def fetch():
        (file,) = newest_dump(mirror.url, "xxwiki")
        download(mirror.url, file, tmp_path / file.name, tmp_path / "partial")
        return (tmp_path / file.name).read_bytes()

    return fetch


def ranges(mirror):
    return [wanted for path, wanted in mirror.requests if path == PATH]


def test_takes_the_newest_finished_dump_with_its_parts_in_order(mirror):
    parts = [f"xxwiki-20260201-pages-articles-multistream{n}.xml-p{n}p{n}.bz2" for n in (1, 2, 10)]
    others = ["xxwiki-20260201-pages-articles-multistream-index1.txt-p1p1.bz2", "../../evil.xml.bz2"]
    files = dict.fromkeys(parts[::-1] + others, b"x")
    mirror.publish("xxwiki", "20260201", files, job="articlesmultistreamdump")
    mirror.publish("xxwiki", "20260301", {NAME: b""}, status="in-progress")
    mirror.publish("xxwiki", "20260401", {NAME: b""})
    mirror.files["/xxwiki/20260401/dumpstatus.json"] = b'{"jobs": '
    assert [file.name for file in newest_dump(mirror.url, "xxwiki")] == parts


def test_a_file_is_downloaded_once(mirror, fetch):
    assert fetch() == fetch() == DATA
    assert ranges(mirror) == [None]


def test_a_broken_connection_is_resumed(mirror, fetch):
    mirror.cut_after = [1 << 16] * 3
    assert fetch() == DATA
    assert ranges(mirror) == [None, "bytes=65536-", "bytes=131072-", "bytes=196608-"]


def test_a_download_that_gave_up_is_resumed_by_the_next(mirror, fetch):
    mirror.cut_after = [1 << 16, 0, 0]
    with pytest.raises(Refusal, match="a retry will resume"):
        fetch()
    assert fetch() == DATA
    assert ranges(mirror)[-1] == "bytes=65536-"


def test_a_server_that_ignores_ranges(mirror, fetch):
    mirror.honours_ranges, mirror.cut_after = False, [1 << 16]
    assert fetch() == DATA


@pytest.mark.parametrize("served", [DATA[::-1], DATA + b"more"], ids=["altered", "longer"])
def test_a_wrong_checksum_leaves_nothing(mirror, fetch, tmp_path, served):
    mirror.files[PATH] = served
    with pytest.raises(Refusal, match="checksum"):
        fetch()
    assert not list(tmp_path.iterdir())


def test_redirects_are_followed_only_within_the_mirror(mirror, fetch):
    with serving_mirror() as other:
        mirror.redirects[PATH] = other.url + PATH
        with pytest.raises(Refusal, match="only the configured mirror"):
            fetch()
        assert not other.requests
    mirror.redirects[PATH], mirror.files["/moved"] = "/moved", DATA
    assert fetch() == DATA


@pytest.mark.parametrize("name", ["../xxwiki", "xxwiki/20260101", "xxwiki\n", "", "xx\0wiki"])
def test_only_names_of_wikis_are_asked_for(mirror, name):
    with pytest.raises(Refusal, match="not the name"):
        newest_dump(mirror.url, name)
    assert not mirror.requests


def test_an_unknown_wiki_and_a_site_that_is_down(mirror):
    with pytest.raises(NotFound, match="no wiki named zzwiki"):
        newest_dump(mirror.url, "zzwiki")
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(Refusal, match="cannot be reached"):
        newest_dump(mirror.url, "xxwiki")
