import pytest

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.ingest import download
from relatedness.core.ingest.download import Downloader
from relatedness.core.ingest.mirror import newest_dump
from tests.mirror import serving_mirror, status

OLD, NEW = (f"xxwiki-{date}-pages-articles.xml.bz2" for date in (20260101, 20260201))
STATUS = "/xxwiki/20260201/dumpstatus.json"


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setattr(download, "PAUSES_IN_SECONDS", (0, 0))
    with serving_mirror() as mirror:
        yield mirror


@pytest.fixture
def two_months(mirror):
    mirror.publish("xxwiki", "20260101", {OLD: b"old"})
    mirror.publish("xxwiki", "20260201", {NEW: b"new"})
    return mirror


def newest(mirror, wiki="xxwiki"):
    return [file.name for file in newest_dump(Downloader(mirror.url, ""), wiki)]


def test_takes_the_newest_finished_dump_with_its_parts_in_order(two_months):
    parts = [f"xxwiki-20260301-pages-articles-multistream{n}.xml-p{n}p{n}.bz2" for n in (1, 2, 10)]
    others = ["xxwiki-20260301-pages-articles-multistream-index1.txt-p1p1.bz2", "../../evil.xml.bz2"]
    files = dict.fromkeys(parts[::-1] + others, b"x")
    two_months.publish("xxwiki", "20260301", files, job="articlesmultistreamdump")
    two_months.publish("xxwiki", "20260401", {NEW: b""}, status="in-progress")
    assert newest(two_months) == newest(two_months, "XXwiki") == parts


def test_the_companions_come_with_it(two_months):
    jobs = {
        "pagepropstable": "xxwiki-20260201-page_props.sql.gz",
        "namespaces": "xxwiki-20260201-siteinfo-namespaces.json.gz",
        "namespacesv2": "xxwiki-20260201-siteinfo2-namespacesv2.json.gz",
    }
    for job, name in jobs.items():
        two_months.publish("xxwiki", "20260201", {name: b"x"}, job=job)
    assert newest(two_months) == [NEW, jobs["pagepropstable"], jobs["namespacesv2"]]


@pytest.mark.parametrize("code", [403, 429, 500, 503])
def test_a_refusal_does_not_lead_to_last_month_s_dump(two_months, code):
    two_months.faults[STATUS] = [status(code)] * 9
    with pytest.raises(Refusal, match=f"status {code}"):
        newest(two_months)


@pytest.mark.parametrize("sent", [b'{"jobs": ', b"<html>Sign in to the network</html>", b"[]", b""])
def test_nor_does_an_unreadable_status(two_months, sent):
    two_months.files[STATUS] = sent
    with pytest.raises(Refusal, match="unreadable"):
        newest(two_months)


def test_only_a_404_means_not_there(two_months):
    two_months.faults[STATUS] = [status(429, Retry_After=1)]
    assert newest(two_months) == [NEW]
    del two_months.files[STATUS]
    assert newest(two_months) == [OLD]


def test_the_exports_stand_in_where_there_is_no_dump_of_articles(mirror):
    parts = {"xxwiki-2026-02-01-p10p99.xml.bz2": b"later", "xxwiki-2026-02-01-p1p9.xml.bz2": b"one"}
    mirror.export("xxwiki", "2026-02-01", parts)
    mirror.export("xxwiki", "2026-03-01", {"xxwiki-2026-03-01-p1p9.xml.bz2": b"x"}, complete=False)
    files = newest_dump(Downloader(mirror.url), "xxwiki")
    assert [(file.name, file.size) for file in files] == [
        (name, len(parts[name])) for name in reversed(parts)
    ]
    for date in ("20260201", "20260301"):
        mirror.publish("xxwiki", date, {f"xxwiki-{date}-page_props.sql.gz": b"x"}, job="pagepropstable")
    assert newest(mirror) == [*reversed(parts), "xxwiki-20260201-page_props.sql.gz"]


@pytest.mark.parametrize("name", ["../xxwiki", "xxwiki/20260101", "xxwiki\n", "", "xx\0wiki"])
def test_only_names_of_wikis_are_asked_for(mirror, name):
    with pytest.raises(Refusal, match="not the name"):
        newest(mirror, name)
    assert not mirror.requests


def test_an_unknown_wiki_is_told_from_an_unfinished_dump(mirror):
    with pytest.raises(NotFound, match="no wiki named xxwiki"):
        newest(mirror)
    mirror.publish("xxwiki", "20260101", {OLD: b""}, status="waiting")
    with pytest.raises(NotFound, match="no finished dump"):
        newest(mirror)
