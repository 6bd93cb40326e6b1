import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relatedness import Refusal
from relatedness.core.ingest.companions import informed, read_page_properties
from relatedness.core.ingest.site import CATEGORY, DISAMBIG, Site
from tests.wikis import RULES, edges

MODERN = RULES.with_name("modern-rules")
EXPECTED = json.loads((MODERN / "expected.json").read_text())
HEAD = (
    "-- Host: db1    Database: enwiki\n-- Server version 10\nCREATE TABLE `page_props` (\n`pp_page` int\n);\n"
)
END = "-- Dump completed on 2026-02-01\n"
ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n"})
NAMES = ["disambiguation", "hiddencat", "wikibase-shortdesc", "defaultsort"]
values = st.lists(st.sampled_from([*"\\'\"\n;é ", "),(", "(1,'hiddencat','',NULL)", "a"])).map("".join)
names = st.text('aÉЯ分 _"\\', min_size=1)
rows = st.tuples(st.integers(1, 2**32 - 1), st.sampled_from(NAMES), values)


def sql(statements, separator=","):
    def row(page, name, value):
        return f"({page},'{name}','{value.translate(ESCAPES)}',NULL)"

    inserts = (separator.join(row(*each) for each in rows) for rows in statements)
    return (
        HEAD + "".join(f"INSERT INTO `page_props` VALUES {insert};\n" for insert in inserts) + END
    ).encode()


def site_information(wiki="enwiki", alias="Kat", switch="__X__", trail="a-z", old=False):
    query = {
        "general": {"wikiid": wiki, "linktrail": f"/^([{trail}]+)(.*)$/sDu"},
        "namespaces": {"0": {"id": 0, "*" if old else "name": ""}},
        "namespacealiases": [{"id": 14, "*" if old else "alias": alias}],
        "magicwords": [{"name": "disambiguation", "aliases": [switch]}],
    }
    return json.dumps({"query": query}).encode()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Gives what a companion file with some content says."""
    folder, site = tmp_path_factory.mktemp("companions"), Site(dbname="enwiki")

    def read_file(name, content):
        (folder / name).write_bytes(content)
        return (informed if "siteinfo" in name else lambda a, b: read_page_properties(b, a))(
            site, [folder / name]
        )

    return read_file


@pytest.mark.parametrize("language", EXPECTED)
@pytest.mark.parametrize("with_site_information", [False, True])
def test_modern_rules(language, with_site_information, ingested, request):
    files, expected = list(MODERN.glob(f"{language}wiki-*")), EXPECTED[language]
    if with_site_information:
        files += request.getfixturevalue("shared").glob(f"wikis/modern/companions/{language}wiki-*siteinfo*")
    wiki = ingested(*files)
    assert edges(wiki) == sorted(map("\t".join, expected["links"]))
    for title, categories in expected.get("categories", {}).items():
        assert sorted(wiki.describe(title).categories) == categories
    for title, labels in expected.get("labels", {}).items():
        assert set(labels) <= dict(wiki.describe(title).labels).keys()
    for name, title in expected.get("names", {}).items():
        assert wiki.senses(name)[0].title == wiki.senses(f"[[{name}]]")[0].title == title
    for title, description in expected.get("descriptions", {}).items():
        assert wiki.index.definition(wiki.senses(title)[0].id) == description


@pytest.mark.parametrize("language", EXPECTED)
def test_the_links_are_right_from_the_xml_alone(language, ingested):
    wiki = ingested(*MODERN.glob(f"{language}wiki-*.xml"))
    assert edges(wiki) == sorted(map("\t".join, EXPECTED[language]["links"]))


def test_page_props_overrules_the_guesses(ingested, tmp_path):
    (props := tmp_path / "page_props.sql").write_bytes(sql([[(122, "disambiguation", "")]]))
    wiki = ingested(MODERN / "enwiki-20260201-pages-articles.xml", props)
    titles = [wiki.index.title(term) for term in range(wiki.manifest.articles)]
    page_ids = dict(zip(titles, wiki.index.pages.page_ids.tolist(), strict=True))
    assert page_ids == {"Anvil": 129, "Anvil (tool)": 136, "Anvil (band)": 143, "Blacksmith": 150}


@given(
    st.lists(st.lists(rows, min_size=1), min_size=1, max_size=3), st.sampled_from([",", ",\n"]), st.booleans()
)
def test_rows_are_read_in_any_layout(read, statements, separator, packed):
    content, every = sql(statements, separator), [row for rows in statements for row in rows]
    said = read("page_props.sql.gz", gzip.compress(content) if packed else content.replace(b"\n", b"\r\n"))
    pages = [said.disambiguation_pages, said.hidden_categories, said.described_pages]
    assert [each.tolist() for each in pages] == [[row[0] for row in every if row[1] == n] for n in NAMES[:3]]
    assert said.descriptions.texts() == [v.replace("\n", " ").strip() for _, n, v in every if n == NAMES[2]]


@given(names, names, st.sets(st.sampled_from("aéяب"), min_size=1), st.booleans())
def test_site_information_is_read_in_both_forms(read, alias, switch, letters, old):
    trail = "".join(f"\\x{{{ord(letter):04X}}}" if old else letter for letter in letters)
    site = read("siteinfo.json.gz", gzip.compress(site_information("enwiki", alias, switch, trail, old)))
    assert (site.prefixes[alias], site.switches[switch], set(site.trail)) == (CATEGORY, DISAMBIG, letters)


@pytest.mark.parametrize(
    ("name", "whole"),
    [("page_props.sql.gz", sql([[(1, "hiddencat", "")]] * 2)), ("siteinfo.json.gz", site_information())],
    ids=["page_props", "siteinfo"],
)
def test_a_file_that_is_cut_anywhere_is_refused_by_name(read, name, whole):
    for content in (whole, gzip.compress(whole)):
        read(name, content)
        for length in range(len(content)):
            if content[:length].rstrip().endswith(b"completed"):
                break
            with pytest.raises(Refusal, match=f"{name} is cut off"):
                read(name, content[:length])


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        (
            "page_props.sql.gz",
            sql([]).replace(b"enwiki", b"dewiki"),
            "belongs to dewiki, but the dump is of enwiki",
        ),
        ("ruwiki-20260201-page_props.sql.gz", b"INSERT INTO `page_props` VALUES (1);", "belongs to ruwiki"),
        (
            "page_props.sql.gz",
            sql([]).replace(b"page_props", b"page"),
            "not an SQL dump of the table page_props",
        ),
        ("siteinfo.json.gz", site_information("dewiki"), "belongs to dewiki"),
        ("siteinfo.json.gz", site_information(trail="z-a"), "not a wiki's site information"),
        ("siteinfo.json.gz", b"[1]", "not a wiki's site information"),
    ],
)
def test_a_wrong_file_is_refused_by_name(read, name, content, fault):
    with pytest.raises(Refusal, match=f"^{name} .*{fault}"):
        read(name, content)


def test_wikimedias_own_files_are_read(shared):
    folder = shared / "wikis/modern/companions"
    assert read_page_properties(list(folder.glob("loginwiki-*")), Site()) is None
    assert read_page_properties(list(folder.glob("rmwiki-*")), Site()).items.tolist() == [5296, 72, 662541]
    trails = {path.name[:2]: informed(Site(), [path]).trail for path in folder.glob("*siteinfo*")}
    assert (trails["zh"], trails["fi"][-3:], "ب" in trails["ar"], "·" in trails["ca"]) == (
        "",
        "zäö",
        True,
        True,
    )
