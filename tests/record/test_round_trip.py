import numpy as np
import pytest

from relatedness.core.graph.record import REDIRECT
from relatedness.models.wikis import Category, Link, Term
from relatedness.record import reading, writing
from tests.wikis import RULES, edges


@pytest.fixture
def stored(db, monkeypatch):
    for module in (writing, reading):
        monkeypatch.setattr(module, "ROWS_A_SLICE", 7)
    return lambda wiki: writing.write(wiki.index)


def leaves(part):
    return [leaf for field in part for leaf in leaves(field)] if isinstance(part, tuple) else [part]


def test_the_arrays_come_back_as_they_went_in(stored, rules, tiny, build_wiki):
    for wiki in (rules, tiny, build_wiki({"Alone": "No links, and no categories."})):
        for back, original in zip(leaves(reading.read(stored(wiki))), leaves(wiki.index.record), strict=True):
            np.testing.assert_array_equal(back, original, strict=True)


def test_page_ids_and_descriptions_come_back_too(stored, rules, ingested):
    informed = ingested(*RULES.with_name("modern-rules").glob("enwiki*"))
    assert informed.index.pages.items.any() and informed.index.pages.descriptions.size
    for wiki in (rules, informed):
        for back, original in zip(
            leaves(reading.read_pages(stored(wiki))), leaves(wiki.index.pages), strict=True
        ):
            np.testing.assert_array_equal(back, original, strict=True)


def test_the_orm_sees_each_build_apart(stored, rules, tiny):
    first, second = stored(rules), stored(tiny)
    links = (
        Link.objects.of(first).filter(target__has_article=True).values_list("source__title", "target__title")
    )
    assert sorted(map("\t".join, links)) == edges(rules)

    terms = Term.objects.of(second)
    car = terms.get(title="Car")
    assert car.name_kinds[car.names.index("Automobile")] == REDIRECT
    assert Category.objects.of(second).get(number__in=car.categories).title == "Transport"
    assert terms.get(has_article=False).title == "Jungle"
    assert {link.source.title for link in terms.get(title="Jungle").links_in.all()} == {"Tiger", "Jaguar"}

    writing.drop(first)
    assert Term.objects.count() == tiny.manifest.terms
