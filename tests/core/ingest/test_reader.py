import bz2
import gzip

import pytest

from relatedness import Refusal
from relatedness.core import limits
from relatedness.core.ingest import reader
from tests.wikis import RULES, edges

XML = (RULES / "dump.xml").read_bytes()
PACKED = bz2.compress(XML)
HALF = XML.index(b"<page>", len(XML) // 2)


def flipped(data):
    return data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 0xFF]) + data[len(data) // 2 + 1 :]


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(PACKED, id="bzip2"),
        pytest.param(bz2.compress(XML[:HALF]) + bz2.compress(XML[HALF:]), id="multistream"),
        pytest.param(gzip.compress(XML), id="gzip"),
        pytest.param(b"\xef\xbb\xbf<?xml version='1.0' encoding='utf-8'?>\n" + XML, id="declared"),
        pytest.param(XML.replace(b"\n", b"\r\n"), id="crlf"),
    ],
)
def test_every_packing_gives_the_same_links_whatever_the_file_is_called(content, tmp_path, ingested, rules):
    (tmp_path / "download").write_bytes(content)
    assert edges(ingested(tmp_path / "download")) == edges(rules)


def test_pages_may_straddle_chunks(monkeypatch, ingested, rules):
    monkeypatch.setattr(reader, "HEAD_BYTES", 4000)
    monkeypatch.setattr(reader, "CHUNK_BYTES", 4001)
    assert edges(ingested(RULES / "dump.xml")) == edges(rules)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (XML[:HALF], "is cut off"),
        (XML[: HALF + 50], "is cut off"),
        (XML[:300], "cut off or corrupt"),
        (PACKED[:-20], "cut off"),
        (PACKED[:-3], "cut off"),
        (PACKED[:8], "cut off"),
        (bz2.compress(XML[:HALF]), "is cut off"),
        (flipped(PACKED), "corrupt"),
        (gzip.compress(XML)[:-20], "cut off"),
        (flipped(gzip.compress(XML)), "corrupt"),
        (XML.replace(b"</page>", b"", 1), "is corrupt"),
        (XML[:HALF] + bytes(500) + XML[HALF:], "is corrupt"),
        (XML.decode().encode("latin-1", "replace"), "not UTF-8"),
        (b"%PDF-1.4", "is a PDF"),
        (gzip.compress(b"-- MySQL dump"), "is an SQL dump"),
        (b"<feed><doc/></feed>", "not a MediaWiki XML export"),
        (b"<mediawiki></mediawiki>", "no pages"),
        (b'<mediawiki><page><title>A</title><text bytes="9" /></page></mediawiki>', "stub dump"),
        (b"<mediawiki><page><title>Talk:A</title><text>Hello</text></page></mediawiki>", "no articles"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, tmp_path, ingested):
    (tmp_path / "dump").write_bytes(content)
    with pytest.raises(Refusal, match=cause):
        ingested(tmp_path / "dump")


def test_a_page_past_the_limit_is_refused(tmp_path, ingested):
    with gzip.open(tmp_path / "dump", "wb", compresslevel=1) as file:
        file.writelines([XML[:HALF], b"<page><title>A</title><text>", b"a" * limits.DUMP_PAGE_BYTES * 2])
    with pytest.raises(Refusal, match="more than 64 MB"):
        ingested(tmp_path / "dump")
