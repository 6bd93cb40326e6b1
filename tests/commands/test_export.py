import csv
import io
import json
import re
from html import unescape

import pytest

from tests.wikis import RULES

PAGES = {
    "Ant": "[[Bee]] [[bee]] [[Gone]] [[Category:Insects]] [[Category:Small things]]",
    "Bee": '[[Ant]] [["Café"]] [[Gone]]',
    '"Café"': "Alone.",
}


@pytest.fixture(scope="module")
def export(build_wiki, wikirel):
    home = build_wiki(PAGES).index.folder.parents[2]
    return lambda *arguments: wikirel("export", *arguments, WIKIREL_HOME=home).stdout


def test_links_with_their_counts(export):
    assert sorted(export("links", "--counts").splitlines()) == [
        "Ant\tBee\t2",
        'Bee\t"Café"\t1',
        "Bee\tAnt\t1",
    ]


def test_every_article_with_its_ids_and_categories(export):
    articles = {each["title"]: each for each in map(json.loads, export("terms", "--json").splitlines())}
    assert articles.keys() == PAGES.keys()
    assert sorted(articles["Ant"]["categories"]) == ["Insects", "Small things"]
    rows = list(csv.DictReader(io.StringIO(export("terms")), delimiter="\t", quoting=csv.QUOTE_NONE))
    assert [(row["title"], int(row["id"]), row["categories"]) for row in rows] == [
        (title, each["id"], "|".join(each["categories"])) for title, each in articles.items()
    ]


def test_page_ids_are_those_of_the_dump(rules):
    page = re.compile(r"<title>(.*?)</title>\s*<ns>0</ns>\s*<id>(\d+)</id>")
    ids = {unescape(title): int(number) for title, number in page.findall((RULES / "dump.xml").read_text())}
    assert {(article.title, article.page_id) for article in rules.articles()} <= ids.items()
