"""What a dump's wiki is called, and when it may take the place of a loaded one."""

import json

import pytest

import relatedness
from relatedness import jobs
from relatedness.core.errors import Refusal
from relatedness.core.ingest.writer import export
from relatedness.core.storage import library
from relatedness.jobs import delete, ingest, sources
from tests.ingests import NAME
from tests.wikis import TINY

SITE = {"base": "https://zoo.example/wiki/Main_Page", "date": "2026-02-01"}


@pytest.fixture
def dump(tmp_path, library_of_one_test):
    def write(pages=TINY, dbname="zoowiki", file="pages-articles.xml", **site):
        xml = b"".join(export(pages.items(), **SITE | site))
        (tmp_path / file).write_bytes(xml.replace(b"<base>", f"<dbname>{dbname}</dbname><base>".encode()))
        return tmp_path / file

    return write


def load(path, name=NAME, **options):
    return jobs.run_here(ingest.draft(name, sources.files([path]), links_only=True, **options))


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"base": "https://farm.example/wiki/Main_Page"}, "this dump is from .*farm.example"),
        ({"dbname": "farmwiki"}, "this dump is from .*farmwiki"),
        ({"language": "de"}, "this dump is from .* de"),
        ({"date": "2026-01-01"}, "older, of 2026-01-01"),
        ({"pages": dict(list(TINY.items())[:8])}, "16 articles, and this dump has only 8"),
    ],
    ids=["address", "dbname", "language", "older", "smaller"],
)
def test_only_replace_lets_another_dump_take_a_wiki_s_place(dump, other, cause):
    load(dump())
    loaded = library.manifest_of(NAME)
    with pytest.raises(Refusal, match=f"{cause}.*--replace"):
        load(dump(**other))
    assert relatedness.open(NAME).manifest == loaded
    load(dump(**other), replace=True)
    assert library.manifest_of(NAME).checksum != loaded.checksum


def test_a_later_dump_replaces_one_that_had_no_dbname(dump):
    load(dump(dbname="", base="http://zoo.example/wiki/Home"))
    load(dump(dict(list(TINY.items())[1:]), date="2026-03-01"))
    assert library.manifest_of(NAME).articles == 15


@pytest.mark.parametrize(("dbname", "name"), [("zoowiki", "zoowiki"), ("", "pages"), ("../a b", "a")])
def test_the_default_name_is_the_dump_s_own(dump, dbname, name):
    assert sources.name_for(sources.files([dump(dbname=dbname)])) == name


def test_letter_case_does_not_make_another_wiki(dump):
    load(dump(), "Zoo")
    load(dump(), "zOO")
    assert (
        [name for name in library.names() if name.lower() == NAME]
        == [relatedness.open("ZOO").name]
        == ["Zoo"]
    )
    jobs.run_here(delete.draft("zoo"))
    assert "Zoo" not in library.names()


def test_in_the_shell(dump, wikirel):
    assert json.loads(wikirel("ingest", dump(), "--links-only", "--json").stdout)["name"] == "zoowiki"
    assert "--replace" in wikirel("ingest", dump(date="2020-01-01"), "--links-only", check=False).stderr
    wikirel("ingest", dump(date="2020-01-01"), "--links-only", "--replace")
    assert library.manifest_of("zoowiki").dump_date == "2020-01-01"
    gapped = [dump(file=f"pages-articles{number}.xml") for number in (1, 3)]
    assert "lacks part 2, between" in wikirel("ingest", *gapped, "--replace", check=False).stderr


def test_a_wiki_that_only_postgresql_still_has_is_not_replaced_either(dump):
    load(dump())
    library.remove(NAME)
    with pytest.raises(Refusal, match="older"):
        load(dump(date="2020-01-01"))


def test_one_later_part_loads_as_an_excerpt_but_replaces_nothing(dump):
    load(dump(file="pages-articles.xml-p500p900"))
    with pytest.raises(Refusal, match="only one part"):
        load(dump(file="pages-articles.xml-p901p1400"))
    load(dump(file="zoowiki-2026-02-01-p3p1400.xml"))


@pytest.fixture
def three_parts(tmp_path, library_of_one_test):
    """Each in a folder of its own, so that only their contents can show that one is missing."""
    pages = [(f"Page {number}", f"[[Page {number + 1}]]") for number in range(1, 21)]
    ids, paths = {title: number for number, (title, _) in enumerate(pages, 1)}, []
    for number, part in enumerate((pages[:9], pages[9:18], pages[18:]), 1):
        paths.append(tmp_path / str(number) / f"pages-articles{number}.xml")
        paths[-1].parent.mkdir()
        paths[-1].write_bytes(b"".join(export(part, ids=ids)))
    return paths


def load_all(paths):
    return jobs.run_here(ingest.draft(NAME, sources.files(paths), links_only=True))


def test_parts_without_the_last_say_where_they_end_and_replace_no_whole_wiki(three_parts):
    assert "2 parts, ending with pages-articles2.xml" in load_all(three_parts[:2]).result["summary"]
    load_all(three_parts)
    with pytest.raises(Refusal, match="after page 18, where these parts end"):
        load_all(three_parts[:2])
    assert load_all(three_parts).result["articles"] == 20


def test_page_props_shows_that_the_last_part_is_missing(three_parts, tmp_path):
    rows = ",".join(f"({page},'wikibase_item','Q{page}',NULL)" for page in range(1, 21))
    (props := tmp_path / "page_props.sql").write_text(f"INSERT INTO `page_props` VALUES {rows};\n")
    with pytest.raises(Refusal, match="lacks the pages after number 18"):
        load_all([*three_parts[:2], props])
    assert load_all([*three_parts, props]).result["articles"] == 20
