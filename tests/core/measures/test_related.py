import pytest

from relatedness.core.errors import NotFound, Refusal
from tests.wikis import TINY


def titles(found):
    return [each.title for each in found]


@pytest.fixture(scope="module", params=[True, False])
def wiki(build_wiki, request):
    dated = {
        "1999": "In this year the [[cat]] and the [[dog]] were [[pet]]s. [[2000]]",
        "2000": "[[1999]] [[cat]]",
    }
    return build_wiki(TINY | dated, links_only=request.param)


def test_years_are_left_out_unless_asked_for(wiki):
    assert "1999" in titles(wiki.related("cat", top=20, dates=True))
    assert "1999" not in titles(wiki.related("cat", top=20))
    assert "1999" in titles(wiki.related("2000"))


def test_several_terms_score_by_their_mean(wiki):
    found = wiki.related(["cheese", "bread"], top=3)
    assert {"Cheese", "Bread"}.isdisjoint(titles(found)) and found[0].title in {"Milk", "Café"}
    pairs = [(term, f"[[{found[0].title}]]") for term in ("cheese", "bread")]
    assert found[0].score == pytest.approx(wiki.score(pairs).mean())


def test_other_names_and_words(wiki):
    assert wiki.related("car", include="names") == [("Automobile", 1)]
    words = wiki.related("cat", include=["words"], top=5)
    assert {each.kind for each in words} == {"word"} and "cat" not in titles(words)
    assert {"dog", "tiger", "animal", "pet"} & set(titles(words))
    both = wiki.related("car", include=["articles", "names"], top=2)
    assert [each.kind for each in both] == ["name", "article"]


def test_one_unknown_term_among_several_is_named(wiki):
    with pytest.raises(NotFound, match="qqqq"):
        wiki.related(["cat", "qqqq"])


@pytest.mark.parametrize(
    "call",
    [
        lambda wiki: wiki.related([]),
        lambda wiki: wiki.related("cat", include="pictures"),
        lambda wiki: wiki.related("cat", top=2.5),
        lambda wiki: wiki.shared_links("cat", "dog", "both"),
        lambda wiki: wiki.shared_links("cat", "dog", limit=-1),
        lambda wiki: wiki.complete("c", -1),
        lambda wiki: wiki.suggest("c", 0),
        lambda wiki: wiki.describe("cat", -1),
    ],
)
def test_a_wrong_argument_is_refused(tiny, call):
    with pytest.raises(Refusal):
        call(tiny)


@pytest.mark.parametrize("measure", ["ensemble", "vectors", "fwlvsm"])
@pytest.mark.parametrize("term", ["cat", "jaguar", "[[Jaguar]]", "jungle"])
def test_each_score_is_that_of_the_pair(tiny, measure, term):
    found = tiny.related(term, measure, top=5)
    assert len(found) > 1
    assert [each.score for each in found] == pytest.approx(
        tiny.score([(term, f"[[{t}]]") for t in titles(found)], measure)
    )
