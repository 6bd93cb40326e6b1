from pathlib import Path

import numpy as np
import pytest

import relatedness
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import filled, pearson, spearman
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.linking.lookup import pin
from relatedness.core.measures import ensemble
from relatedness.core.measures.scale import Scale
from tests.wikis import TINY


@pytest.fixture(scope="module")
def links_only(build_wiki):
    return build_wiki(TINY)


@pytest.fixture(params=["tiny", "links_only"])
def wiki(request):
    return request.getfixturevalue(request.param)


def result(wiki, a, b, measure="ensemble"):
    return wiki.compare(a, b, [measure]).results[measure]


def test_the_other_term_chooses_the_sense(wiki):
    assert result(wiki, "jaguar", "engine").a.title == "Jaguar Cars"
    assert result(wiki, "tiger", "jaguar").b.title == "Jaguar"
    assert result(wiki, "[[Jaguar]]", "engine").a.title == "Jaguar"


def test_a_label_that_is_rarely_used_does_not_displace_a_title(build_wiki):
    pages = {f"Place {n}": "[[Algeria]]" for n in range(200)} | {
        "Algeria": "A country.",
        "History of Algeria": "[[Egypt]]",
        "Egypt": "[[History of Algeria|Algeria]]",
    }
    assert result(build_wiki(pages), "Algeria", "Egypt").a.title == "Algeria"


def test_closer_terms_score_higher(wiki):
    close, far = wiki.score([("cheese", "bread"), ("cheese", "engine")])
    assert close > 0.5 > far


def test_without_words_a_shared_category_relates_and_a_small_one_more(build_wiki):
    pages = {f"Person {n}": "[[Category:People]]" for n in range(30)} | {
        "Ada": "[[Category:People]] [[Category:Poets]]",
        "Homer": "[[Category:Poets]]",
        "Rock": "[[Category:Stones]]",
    }
    pairs = [("[[Ada]]", pin(other)) for other in ("Homer", "Person 0", "Rock")]
    poet, person, rock = build_wiki(pages).score(pairs)
    assert poet > person > rock == 0


def test_a_signal_has_a_part_of_the_score_only_where_it_has_evidence(wiki):
    linked, alone = (result(wiki, "cat", other).details for other in ("tiger", "[[Hermit]]"))
    assert set(linked) == ({"neighbours", "link"} if wiki.manifest.links_only else set(ensemble.SIGNALS))
    assert min(linked.values()) > 0 and alone["link"] == alone["neighbours"] == 0


def test_parameters_change_the_scores_and_are_recorded(tiny, build_wiki):
    wiki = build_wiki(TINY, links_only=False, choices={"calibration": {"link_weight": 0}})
    assert wiki.manifest.components["calibration"].parameters["link_weight"] == 0
    assert result(wiki, "cat", "tiger").details["link"] == 0 < result(tiny, "cat", "tiger").details["link"]


def test_a_title_scores_as_its_pinned_article(wiki):
    typed, pinned = wiki.score([("milk", "BREAD"), ("[[Milk]]", "[[Bread]]")])
    assert typed == pinned


def test_one_term_under_two_names_scores_1(wiki):
    assert wiki.score([("automobile", "Car"), ("mice", "mouse")]).tolist() == [1, 1]
    assert wiki.score([("[[Jaguar]]", "[[Jaguar Cars]]")])[0] < 1


@pytest.mark.parametrize("measure", ["ensemble", "vectors", "esa", "lsa"])
def test_words_and_phrases_need_no_article(tiny, measure):
    found = result(tiny, "stripes", "wild cat", measure)
    assert (found.a, found.b) == (None, None)
    assert found.score > result(tiny, "stripes", "baked food", measure).score


@pytest.mark.parametrize("measure", ["ensemble", "vectors", "esa", "lsa"])
def test_a_phrase_is_not_cut_short(tiny, measure):
    assert np.isnan(tiny.score([("wild zebra", "tiger"), ("[[Stripes]]", "tiger")], measure)).all()


@pytest.mark.parametrize("measure", ["vectors", "esa", "lsa"])
def test_word_measures_say_why_a_links_only_wiki_lacks_them(links_only, measure):
    with pytest.raises(Refusal, match="links-only"):
        links_only.score([("cat", "dog")], measure)


@pytest.mark.parametrize("measure", ["ensemble", "esa", "lsa"])
def test_a_name_that_ends_in_signs_is_not_its_bare_letter(build_wiki, measure):
    pages = {"C++": "C++ is compiled.", "C": "C is a letter.", "Sharp": "[[C|C]] or C# is a note."}
    wiki = build_wiki(pages, links_only=False)
    scores = wiki.score([("C++", "C#"), ("C++", "C"), ("C#", "C")], measure)
    # Only articles can tell these apart, and the published measures read none.
    assert (scores < 1).tolist() == [False, measure == "ensemble", False] and not (scores == 1).any()
    assert wiki.score([("c++", "C++")], measure)[0] == 1


def test_esa_is_the_cosine_of_tf_idf_vectors(build_wiki):
    wiki = build_wiki({"One": "sun sun moon", "Two": "moon", "Three": "sun"}, links_only=False)
    # Both words are in two articles, so their idf cancels.
    one = np.log1p([2, 1]) / np.linalg.norm(np.log1p([2, 1]))
    expected = one[0] * one[1] / np.hypot(one[0], 1) / np.hypot(one[1], 1)
    assert wiki.score([("sun", "moon")], "esa")[0] == pytest.approx(expected, abs=1e-5)
    # With as many dimensions as the matrix has, LSA loses nothing.
    assert wiki.score([("sun", "moon")], "lsa")[0] == pytest.approx((1 + expected) / 2, abs=0.01)


def test_a_batch_in_many_tiles_equals_one_tile(wiki):
    terms = [*list(TINY)[:17], "jungle", "stripes", "unknown"]
    pairs = [(a, b) for a in terms for b in terms]
    whole = wiki.score_with_senses(pairs, "ensemble")
    padded = wiki.score_with_senses(
        [(a + " " * (n % 200), b) for n, (a, b) in enumerate(pairs * 3)], "ensemble"
    )
    assert np.array_equal(np.tile(whole.scores, 3), padded.scores, equal_nan=True)
    assert np.array_equal(np.tile(whole.a, 3), padded.a)


def test_the_scale_keeps_evidence_in_order_where_the_sample_has_ties():
    scores = Scale(np.array([0, 0, 0, 1, 1, 2.0])).scores(np.linspace(0, 5, 50))
    assert scores[0] == 0
    assert (np.diff(scores) > 0).all()
    assert scores[-1] < 1


def test_agreement_with_people_on_the_tuning_set(simple, shared):
    men = read_pairs(shared / "benchmarks/men-dev.tsv")
    scores = simple.score(men.queries())
    assert np.isfinite(scores).mean() > 0.97
    assert spearman(men.human, filled(scores)) > 0.79
    assert pearson(men.human, filled(scores)) > 0.75


def test_agreement_with_people_on_the_bundled_sample(ingested):
    data = Path(relatedness.__file__).parent / "data"
    judged, wiki = read_pairs(data / "ws353.tsv"), ingested(data / "sample-wiki.xml.bz2")
    assert spearman(judged.human, filled(wiki.score(judged.queries(), "ensemble"))) > 0.6


def test_agreement_with_people_by_links_alone(ingested, shared):
    wiki = ingested(shared / "wikis/simplewiki-200704-pages-articles.xml.bz2")
    men = read_pairs(shared / "benchmarks/men-dev.tsv")
    assert spearman(men.human, filled(wiki.score(men.queries()))) > 0.58
    assert (wiki.score([("mountain", "fountain"), ("parrot", "carrot"), ("hostage", "host")]) < 0.5).all()


@pytest.mark.parametrize(
    ("word", "other", "title"),
    [
        ("mouse", "keyboard", "Computer mouse"),
        ("mouse", "rat", "Mouse"),
        ("java", "software", "Java (programming language)"),
        ("java", "Indonesia", "Java"),
        ("mercury", "god", "Mercury (god)"),
        ("saturn", "orbit", "Saturn (planet)"),
        ("turkey", "economy", "Turkey"),
    ],
)
def test_a_sense_is_chosen_by_its_own_article(simple, word, other, title):
    assert result(simple, word, other).a.title == result(simple, other, word).b.title == title


def test_real_senses_derived_words_and_typos(simple):
    assert result(simple, "jaguar", "car").a.title == "Jaguar (car)"
    assert result(simple, "jaguar", "tiger").a.title == "Jaguar"
    derived, typo = simple.score([("volcanically", "lava"), ("volcnao", "lava")])
    assert derived > 0.75
    assert np.isnan(typo)


@pytest.mark.parametrize("measure", ["ensemble", "vectors"])
def test_related_finds_what_an_exhaustive_search_finds(simple, measure):
    titles = np.array(simple.index.titles(np.arange(simple.manifest.articles)))
    terms = ["France", "Guitar", "Algebra", "Llama", "red wine", "happy"]
    scores = simple.score([(term, pin(title)) for title in titles for term in terms], measure)
    found = 0
    for term, row in zip(terms, scores.reshape(-1, len(terms)).T, strict=True):
        best = titles[np.argsort(-np.where(row == 1, 0, row))[:10]]
        found += len(set(best) & {related.title for related in simple.related(term, measure, 10)})
    assert found >= 0.95 * 10 * len(terms)
