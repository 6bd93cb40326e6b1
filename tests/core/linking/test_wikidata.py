"""Wikidata ids as terms, and terms that are carried over from another wiki by them."""

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.html import strip_tags

from relatedness import NotFound, Refusal, schemas
from relatedness.core.evaluation.files.options import Options
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.evaluation.systems.measures import score_with_measure
from relatedness.core.ingest.writer import export
from tests.wikis import TINY

GERMAN = {"Hund": "[[Katze]]", "Katze": "[[Hund]]", "Käse": "[[Hund]]", "Dackel": "[[Hund]]"}
GERMAN |= {"Köter": "#REDIRECT [[Hund]]"}
ITEMS = {"Dog": 144, "Hund": 144, "Cat": 146, "Katze": 146, "Cheese": 10943, "Käse": 10943, "Dackel": 29099}
ITEMS |= {"Milk": 10, "Bread": 7802}


@pytest.fixture(scope="module")
def with_ids(ingested, tmp_path_factory):
    def build(name, language, pages):
        folder, base = tmp_path_factory.mktemp(name), f"https://{language}.wikipedia.org/wiki/Main"
        (folder / "dump.xml").write_bytes(b"".join(export(pages.items(), base=base, language=language)))
        ids = [(page, ITEMS[title]) for page, title in enumerate(pages, 1) if title in ITEMS]
        rows = ",".join(f"({page},'wikibase_item','Q{item}',NULL)" for page, item in ids)
        (folder / "page_props.sql").write_text(f"INSERT INTO `page_props` VALUES {rows};")
        return ingested(*folder.iterdir(), name=name, links_only=language != "en")

    titles = {
        "Q10": "#REDIRECT [[Engine]]",
        "Q4": "A quarter of a [[road]].",
        "Re:Zero": "A [[pet]] magazine.",
    }
    return build("english", "en", TINY | titles), build("german", "de", GERMAN)


@pytest.fixture
def wiki(with_ids, install):
    install(with_ids[1])
    return install(with_ids[0])


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        *[
            (typed, "Dog")
            for typed in ("Q144", " q144", "wd:Q144", "[[Q144]]", "<http://www.wikidata.org/entity/Q144>")
        ],
        *[(typed, "Dog") for typed in ("de:Hund", "DE:hunde", "german:Köter", "[[de:Hund]]", "de:[[Hund]]")],
        ("https://de.wikipedia.org/wiki/K%C3%A4se", "Cheese"),
        ("https://www.wikidata.org/wiki/Q146", "Cat"),
        ("Q10", "Milk"),
        ("[[Q10]]", "Engine"),
        ("Q4", "Q4"),
        ("re:Zero", "Re:Zero"),
    ],
)
def test_an_id_or_a_foreign_term_reaches_its_article(wiki, typed, title):
    found = wiki.compare(typed, "Mouse")
    assert (found.a.text, found.a.title) == (typed, title)
    assert found.result.score == wiki.score([(title if title in typed else f"[[{title}]]", "Mouse")])[0]


def test_the_wikis_own_prefix_changes_nothing(wiki):
    assert len(set(wiki.score([(term, "car") for term in ("jaguar", "en:jaguar", "english:jaguar")]))) == 1


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("Q99999999999", "is not in this wiki"),
        ("de:Dackel", "is not in this wiki"),
        ("de:cat", "is not in this wiki"),
        ("fr:cat", "No loaded wiki has the name or language “fr”"),
        ("tiny:cat", "The wiki tiny has no Wikidata ids"),
    ],
)
def test_what_cannot_be_carried_over_is_unknown(wiki, install, tiny, typed, reason):
    install(tiny)
    result = wiki.compare(typed, "dog").result
    assert result.score is None and reason in result.reason
    with pytest.raises(NotFound, match=reason):
        wiki.related(typed)


def test_answers_give_the_ids(wiki, tiny):
    assert [each.senses("cat")[0].wikidata for each in (wiki, tiny)] == ["Q146", None]
    related = {
        each.title: each.wikidata for each in schemas.related(wiki, "cat", ["fwlvsm"], 20, "articles", False)
    }
    assert (related["Dog"], related["Tiger"]) == ("Q144", None)
    assert dict(wiki.related("cat", "fwlvsm", 20)).keys() == related.keys()


@pytest.mark.parametrize("kind", [Kind.WORDS, Kind.TITLES])
def test_each_column_of_a_benchmark_may_have_its_own_wiki(wiki, tiny, kind):
    rows = "Cat\tHund\t3\nMilk\tKäse\t4\nCar\tKatze\t0\nDog\tDackel\t4".encode()
    judgements = read_pairs(rows, Options(kind=kind, a_wiki="en", b_wiki="german"))
    expected = wiki.score([("Cat", "Dog"), ("Milk", "Cheese"), ("Car", "Cat")], "fwlvsm")
    np.testing.assert_array_equal(score_with_measure(wiki, judgements, "fwlvsm").values, [*expected, np.nan])
    assert "tiny has no Wikidata ids" in score_with_measure(tiny, judgements, "fwlvsm").unavailable
    with pytest.raises(Refusal, match="No loaded wiki has the name or language “it”"):
        read_pairs(rows, Options(b_wiki="it"))


def test_the_encoder_does_not_read_an_id_or_a_prefix(encoded):
    assert np.isnan(
        encoded.score([(term, "dog") for term in ("Q144", "fr:chien", "[[de:Hund]]")], "hybrid")
    ).all()


def test_pages_and_the_api_take_a_foreign_term(wiki, admin_client):
    page = admin_client.get(reverse("explore:compare"), {"wiki": "english", "a": "de:Hund", "b": "Q146"}).text
    assert "Dog and Cat are" in " ".join(strip_tags(page).split())
    senses = admin_client.get("/api/v1/senses", {"wiki": "english", "term": "de:Katze"}).json()
    assert [(sense["title"], sense["wikidata"]) for sense in senses] == [("Cat", "Q146")]

    file = SimpleUploadedFile("pairs.csv", b"cat,Hund,3\nmilk,Katze,2\ncar,Katze,0\n")
    preview = admin_client.post(reverse("datasets:upload"), {"file": file}).url
    assert "Second terms are from" in admin_client.get(preview).text
    assert "german:Hund" in admin_client.post(preview, {"b_wiki": "german", "name": "Both"}, follow=True).text
