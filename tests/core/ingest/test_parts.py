import json
from pathlib import Path

import pytest

from relatedness.core.errors import Refusal
from relatedness.core.ingest import parts
from relatedness.core.ingest.parts import pattern_of

RANGES = ["p1p358", "p359p1020", "p1021p1365", "p1366p1589", "p1590p2034", "p2035p2689"]
SETS = {
    "ranges": [f"pages-articles.xml-{pages}.bz2" for pages in RANGES],
    "numbers": [f"xxwiki-20260101-pages-articles{n}.xml.bz2" for n in range(1, 13)],
    "both": [f"xxwiki-20260101-pages-articles-multistream{n // 2 + 1}.xml-{RANGES[n]}.bz2" for n in range(6)],
    "exports": [f"xxwiki-2026-01-01-p{n}0007p{n}9990.xml.bz2" for n in range(5)],
    "plain": [f"part{n}.xml" for n in range(1, 5)],
}


def check_complete(names, folder=Path("no such folder")):
    parts.check_complete([folder / name for name in names])


@pytest.mark.parametrize("names", SETS.values(), ids=SETS)
@pytest.mark.parametrize("beside", ["part", "dumpstatus.json", "xxwiki-20260101-sha1sums.txt", "SHA256SUMS"])
def test_a_last_part_that_the_folder_has_or_lists_is_missed(names, beside, tmp_path):
    listed = [*names, "xxwiki-20260101-pages-articles.xml.bz2", "xxwiki-20260201-pages-articles13.xml.bz2"]
    if beside == "part":
        (tmp_path / names[-1]).touch()
    elif beside.endswith("json"):
        (tmp_path / beside).write_text(json.dumps({"files": {name: {"url": f"/{name}"} for name in listed}}))
    else:
        (tmp_path / beside).write_text("".join(f"0f3a  ./{name}\r\n" for name in listed))
    for given in (names, [name.removesuffix(".bz2") for name in names]):
        check_complete(given, tmp_path)
        check_complete(given[:1], tmp_path)
        with pytest.raises(Refusal, match=f"lacks {names[-1]}, which"):
            check_complete(given[:-1], tmp_path)


@pytest.mark.parametrize("names", SETS.values(), ids=SETS)
def test_any_missing_part_but_the_last_is_noticed(names):
    check_complete([*reversed(names), "xxwiki-20260101-page_props.sql.gz"])
    assert len({pattern_of(name) for name in names}) == 1
    for missing in range(len(names) - 1):
        check_complete([names[missing]])
        with pytest.raises(Refusal, match=names[missing + 1]):
            check_complete(names[:missing] + names[missing + 1 :])


def test_the_gap_is_named():
    with pytest.raises(
        Refusal, match=r"lacks pages 359 to 1020, between \S+p1p358.bz2 and \S+p1021p1365.bz2"
    ):
        check_complete([SETS["ranges"][0], SETS["ranges"][2]])
    with pytest.raises(Refusal, match=r"lacks part 1, before part2\.xml"):
        check_complete(SETS["plain"][1:])


def test_dates_are_no_part_numbers():
    check_complete(["articles2024.xml", "articles2026.xml", "xxwiki-20260101-pages-articles.xml"])
