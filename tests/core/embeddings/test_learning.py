import numpy as np
import pytest

from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.config import WordParameters
from relatedness.core.embeddings import names, ppmi
from relatedness.core.embeddings.affixes import find_affixes
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.embeddings.corpus import BEGINS_TEXT, STAND_BITS
from relatedness.core.embeddings.svd import randomised_svd
from relatedness.core.embeddings.vocabulary import (
    embeddings_of,
    find_words,
    vocabulary_of,
    written_words,
)
from relatedness.core.linking.lookup import look_up
from relatedness.core.text.tokens import NAMED, OPENS, PLAIN
from tests.wikis import TINY, write_dump

PAIRS = [("cat", "dog"), ("jaguar", "car"), ("wild", "stripes"), ("jungle", "white milk")]
ALIKE = "A cat hunts stripes alone. A cat hunts coffee alone. "


def words(wiki, *forms):
    return find_words(wiki.index, *written_words(wiki.index, forms)).ids.tolist()


def test_inflections_and_cases_have_one_lemma(tiny):
    hunt, hunts, shouted, unknown = words(tiny, "hunt", "hunts", "HUNTED", "zebra")
    assert hunt == hunts == shouted >= 0
    assert unknown == -1


@pytest.fixture(scope="module")
def armoury(build_wiki):
    pages = {f"Body {n}": "An arm has an elbow, a wrist and muscle." for n in range(20)}
    pages |= {f"War {n}": "Soldiers carry arms, such as a rifle or cannon." for n in range(20)}
    pages["Arms"] = "Weapons."
    return build_wiki(TINY | pages, links_only=False)


@pytest.mark.parametrize("measure", ["ensemble", "vectors"])
def test_an_inflection_with_an_article_of_its_own_means_what_it_is_used_for(armoury, measure):
    (rifle, elbow), (_, arm_and_elbow) = armoury.score(
        [(word, other) for word in ("ARMS", "arm") for other in ("rifle", "elbow")], measure
    ).reshape(2, 2)
    assert rifle > elbow < arm_and_elbow


def test_an_inflection_keeps_its_meaning_in_a_text(armoury):
    assert armoury.compare_texts("arms", "a wrist") < armoury.compare_texts("arm", "a wrist")
    assert armoury.compare_texts("soldiers' rifles", "rifle, soldier") == 1


def test_accents_may_be_left_out(tiny):
    assert words(tiny, "CAFE") == words(tiny, "café") != [-1]


def test_markup_is_no_word(tiny):
    assert words(tiny, "Category", "Felines", "redirect") == [-1, -1, -1]


def test_a_links_only_wiki_knows_the_words_of_its_names(build_wiki):
    wiki = build_wiki(TINY)
    cars, stripes = words(wiki, "cars", "stripes")
    assert set(wiki.index.titles(vocabulary_of(wiki.index).postings.take(np.array([cars])).ids)) == {
        "Car",
        "Jaguar Cars",
    }
    assert stripes == -1


def test_a_description_favours_rare_and_early_words(tiny):
    hermit = look_up(tiny.index, ["Hermit"]).first
    assert embeddings_of(tiny.index).descriptions.take(hermit).ids[:2].tolist() == words(
        tiny, "hermit", "alone"
    )


def test_a_description_has_the_words_of_its_categories_and_more_of_a_small_one(build_wiki):
    pages = {f"Person {n}": "Poets or writers. [[Category:Writers]]" for n in range(20)}
    wiki = build_wiki(pages | {"Ada": "[[Category:Writers]] [[Category:Poets]]"}, links_only=False)
    ada = embeddings_of(wiki.index).descriptions.take(look_up(wiki.index, ["Ada"]).first)
    assert ada.ids.tolist() == words(wiki, "poet", "writer")


def test_a_list_shows_which_words_go_together_and_adds_no_word_or_concept(tiny, build_wiki):
    wiki = build_wiki(TINY | {"List of things": ALIKE * 5 + "Zebras."}, links_only=False)
    pair = [("stripes", "coffee")]
    assert wiki.score(pair, "vectors") > tiny.score(pair, "vectors") + 0.1
    assert wiki.score(pair, "esa") == tiny.score(pair, "esa")
    assert words(wiki, "zebras") == [-1]


def test_a_dump_in_parts_gives_the_same_scores(tiny, ingested, tmp_path):
    pages = list(TINY.items())
    parts = [write_dump(tmp_path / f"{n}.xml", dict(part)) for n, part in enumerate([pages[7:], pages[:9]])]
    again = ingested(*parts, links_only=False)
    for measure in ("ensemble", "vectors", "esa", "lsa"):
        assert np.array_equal(again.score(PAIRS, measure), tiny.score(PAIRS, measure))


def test_a_wiki_beyond_the_caps_still_gives_every_article_a_vector(build_wiki):
    caps = {"max_tokens": 120, "min_opening": 12, "max_lemmas": 30}
    wiki = build_wiki(TINY, links_only=False, choices={"words": caps})
    assert wiki.manifest.components["words"].parameters.items() >= caps.items()
    vocabulary = vocabulary_of(wiki.index)
    assert vocabulary.spellings.words.max() == 29
    assert vocabulary.postings.ids.max() == 9
    assert articles_of(wiki.index).vectors.scales.all()


def test_texts_beyond_those_of_esa_still_show_which_words_go_together(build_wiki):
    pages = TINY | {f"List of {n}": ALIKE for n in range(4)}
    caps = {"max_tokens": 300 * (len(TINY) - 1), "min_opening": 300}
    more, fewer = (
        build_wiki(pages, links_only=False, choices={"words": caps | {"max_texts": most}}).score(
            [("stripes", "coffee")], "vectors"
        )
        for most in (1000, 0)
    )
    assert more > fewer + 0.05


@pytest.mark.parametrize("links_only", [True, False])
@pytest.mark.parametrize("pages", [{"A": "{{empty}}"}, {"A": "one"}, {"!": "?", "?": "[[!]]"}])
def test_a_wiki_with_next_to_nothing_builds(build_wiki, pages, links_only):
    wiki, title = build_wiki(pages, links_only=links_only), next(iter(pages))
    assert wiki.score([(title, title)]).tolist() == [1]
    assert np.isnan(wiki.compare_texts("unknown", title))


def test_neighbours_are_counted_as_in_plain_python():
    random = np.random.default_rng(0)
    text, starts = random.integers(12, size=300, dtype=np.int32), [0, 1, 120]
    stands, near = random.choice(np.int32([PLAIN, OPENS, NAMED]), 300), np.zeros((12, 12))
    stands[starts] = BEGINS_TEXT
    tokens = text << STAND_BITS | stands
    uses = np.bincount(tokens, minlength=48).reshape(12, 4)
    window = ppmi.Window.of(uses, WordParameters(window=15, context_words=9, subsampling=0.03))
    shares = np.append(np.sqrt(0.03 * 300 / np.bincount(text)[:9]), [1, 1, 1])
    for article in np.split(np.arange(300), starts[1:]):
        for place in article:
            for side in (article[article < place][::-1], article[article > place]):
                distance = 1
                for at in side:
                    distance += 2 * (stands[at + (at < place)] == OPENS)
                    weight = 0.2 ** (stands[place] == NAMED) * 0.5 ** (stands[at] == NAMED)
                    near[text[place], text[at]] += (distance <= 15) * weight * shares[text[at]] / distance
                    distance += shares[text[at]]
    ratios = near[:, :9] / near[:, :9].sum(axis=1, keepdims=True) / window.chances[:9]
    places = ppmi._occurrences(tokens, np.bincount(text), offsets := offsets_of(np.bincount(text)))
    found = Sparse(*ppmi._neighbours(tokens, offsets, places, np.arange(12), window))
    assert np.allclose(found.times_dense(np.eye(9, dtype=np.float32)), ratios * (ratios > 1), rtol=1e-5)


def test_a_frequent_word_is_sampled_at_even_steps():
    tokens = np.int32([0, 0, 1, 0, 0, 0, 0]) << STAND_BITS
    assert ppmi._occurrences(tokens, np.array([6, 1]), np.array([0, 3, 4])).tolist() == [1, 4, 6, 2]


def test_the_randomised_svd_equals_an_exact_one():
    random = np.random.default_rng(0)
    full = random.random((80, 5)) @ random.random((5, 60))
    matrix = Sparse.of_lengths(np.full(80, 60), np.tile(np.arange(60), 80), full.ravel())
    axes, lengths = randomised_svd(matrix, 60, count=5)
    _, expected_lengths, expected_axes = np.linalg.svd(full)
    assert np.allclose(lengths, expected_lengths[:5], rtol=1e-3)
    assert np.allclose(np.abs(expected_axes[:5] @ axes), np.eye(5), atol=0.01)
    assert np.allclose(randomised_svd(matrix, 60, count=2)[1], expected_lengths[:2], rtol=1e-3)


def test_affixes_are_found_in_any_language():
    stems = [f"{letter}alm" for letter in "bcdfghjklm"]
    affixes = find_affixes(
        Strings.of([form for s in stems for form in (s, f"{s}heit", f"un{s}", f"{s}e")]), 100
    )
    assert affixes.bases(["unschön", "schönheit", "schöne"]) == [["schön"], ["schön", "schöne"], []]


def test_names_beyond_the_caps_are_found_as_written(build_wiki, monkeypatch):
    monkeypatch.setattr(names, "FORMS_LOOKED_UP", 1)
    wiki = build_wiki(dict.fromkeys(["Mice", "Mice (film)", "Blind mice", "Geese", "Geese (band)"], "Text."))
    assert words(wiki, "mouse", "mice", "geese", "goose") == [0, 0, 1, -1]


def test_the_svd_keeps_axes_that_are_far_weaker_than_the_first():
    """In a large wiki, the last axis of the words has a fortieth of the strength of the first, or less."""
    strengths = np.append(100, np.linspace(2, 1, 19))
    matrix = Sparse.of_lengths(np.ones(20, np.int64), np.arange(20), strengths)
    _, found = randomised_svd(matrix, 20, 20)
    assert found == pytest.approx(strengths, rel=0.01)
