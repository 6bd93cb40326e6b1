import itertools

import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import silhouette_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from relatedness import Refusal
from relatedness.core.arrays.vectors import unit
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.lists import closest, clustering, items
from relatedness.sklearn import WikiVectorizer
from tests.wikis import TINY

ANIMALS, FOODS, CARS = (
    ["cat", "dog", "tiger", "mouse"],
    ["milk", "cheese", "bread"],
    ["car", "engine", "road"],
)
TERMS = [*ANIMALS, *FOODS, *CARS]
TEXTS = [
    "The cat and the tiger hunt a mouse.",
    "People drive a fast car on the road.",
    "A tiger is a wild cat that hunts.",
    "This car has a big engine for the road.",
    "The cat and a tiger hunt the mouse!",
]


@pytest.fixture(scope="module", params=["tiny", "encoded", "links"])
def wiki(request, build_wiki):
    return build_wiki(TINY) if request.param == "links" else request.getfixturevalue(request.param)


@pytest.mark.parametrize("block", [7, 1 << 20])
def test_a_matrix_has_the_scores_of_its_pairs(wiki, block, monkeypatch):
    monkeypatch.setattr(items, "BLOCK_PAIRS", block)
    for listed, score in (([*TERMS, "cat", "zzyzx"], wiki.score), (TEXTS, wiki.score_texts)):
        expected = score(itertools.product(listed, repeat=2)).reshape(len(listed), -1)
        np.testing.assert_allclose(wiki.matrix(listed), expected, atol=1e-6)
        np.testing.assert_allclose(wiki.matrix(listed[:2], columns=listed[1:]), expected[:2, 1:], atol=1e-6)


def test_a_block_of_a_matrix_reads_only_its_own_items(tiny, monkeypatch):
    monkeypatch.setattr(items, "BLOCK_PAIRS", 25)
    read, score = [], items.Items.score
    monkeypatch.setattr(items.Items, "score", lambda self, a, b: read.append({*a, *b}) or score(self, a, b))
    tiny.matrix(TERMS * 3)
    assert max(map(len, read)) == 10


def test_a_directed_matrix_goes_from_row_to_column(tiny):
    expected = tiny.score(itertools.product(TERMS, repeat=2), "fspl")
    np.testing.assert_array_equal(tiny.matrix(TERMS, "fspl").ravel(), expected)


def test_python_has_no_limit_of_500_terms(tiny):
    assert tiny.matrix(TERMS * 51).shape == (510, 510)


def test_length_tells_texts_from_terms(tiny):
    assert [tiny.kind_of(each) for each in (TERMS, TEXTS, [], [*TERMS, TEXTS[0]])] == [
        "terms",
        "texts",
        "terms",
        "terms",
    ]
    assert tiny.kind_of(["cat"], TEXTS) == tiny.kind_of(TERMS, measure="overlap") == "texts"
    assert tiny.matrix(["cat", "dog"], kind="texts")[0, 1] == tiny.compare_texts("cat", "dog")


def test_rank_orders_by_score_with_the_unknown_last(wiki):
    ranked = wiki.rank("cheese", iter(["zzyzx", "road", "milk"]))
    assert [(each.text, each.position) for each in ranked] == [("milk", 2), ("road", 1), ("zzyzx", 0)]
    assert ranked[0].score == wiki.score([("cheese", "milk")]) and np.isnan(ranked[2].score)
    assert {each.position for each in wiki.rank("engine", TEXTS, top=2)} == {1, 3}


def test_vectors_follow_the_default_measure(wiki):
    for listed in (TERMS, TEXTS):
        vectors, upper = wiki.embed(listed), np.triu_indices(len(listed), 1)
        assert vectors.dtype == np.float32 and np.linalg.norm(vectors, axis=1) == pytest.approx(1)
        assert pearsonr((vectors @ vectors.T)[upper], wiki.matrix(listed)[upper]).statistic > 0.7


def test_a_vector_does_not_depend_on_its_batch(wiki):
    mixed = ["cat", TEXTS[0], "zzyzx", "", "road"]
    together = wiki.embed(mixed)
    np.testing.assert_allclose(together, np.concatenate([wiki.embed([item]) for item in mixed]), atol=1e-6)
    assert np.isnan(together).all(axis=1).tolist() == [False, False, True, True, False]


def test_a_term_finds_its_texts_among_the_vectors(wiki):
    products = wiki.embed(TEXTS) @ wiki.embed(["car"])[0]
    assert products[[1, 3]].min() > products[[0, 2, 4]].max() + 0.1


def test_closest_pairs_of_a_long_list_are_those_of_all_its_pairs(wiki, monkeypatch):
    texts = (
        [f"The {a} and the {b} are here." for a, b in itertools.combinations(TERMS, 2)]
        + TEXTS
        + ["", TEXTS[1]]
    )
    exact = wiki.closest_pairs(texts, 2)
    assert {(pair.i, pair.j) for pair in exact} == {(45, 49), (46, 51)}
    assert exact[1].score == pytest.approx(wiki.compare_texts(exact[1].a, exact[1].b))
    monkeypatch.setattr(closest, "PROPOSED", 10)
    monkeypatch.setattr(closest, "BLOCK_CELLS", 300)
    assert wiki.closest_pairs(texts, 2) == exact


def test_a_lowest_score_gives_every_pair_that_reaches_it(tiny):
    assert len(tiny.closest_pairs(["cat"] * 40 + ["road"], min_score=0.999)) == 40 * 39 // 2


def test_each_text_goes_through_the_model_once(encoded, monkeypatch):
    monkeypatch.setattr(closest, "PROPOSED", 0)
    encoded_texts, run = [], Encoder.encode_tokens
    monkeypatch.setattr(
        Encoder, "encode_tokens", lambda self, texts: encoded_texts.extend(texts) or run(self, texts)
    )
    encoded.closest_pairs([f"Once, the {term} was here." for term in TERMS], 1)
    assert len(encoded_texts) == len(TERMS)


@pytest.mark.parametrize("groups", [None, 3])
def test_terms_fall_into_labelled_groups(encoded, groups):
    *found, unknown = encoded.cluster([*TERMS, "zzyzx"], groups)
    assert [set(group.members) for group in found] in (
        [set(ANIMALS), *each] for each in itertools.permutations([set(FOODS), set(CARS)])
    )
    assert {group.label for group in found[1:]} == {"Food", "Transport"}
    assert all(
        TERMS[at] == member
        for group in found
        for at, member in zip(group.positions, group.members, strict=True)
    )
    assert unknown == (None, ["zzyzx"], [len(TERMS)])


def test_terms_that_share_no_category_are_labelled_by_their_titles(encoded):
    (group,) = encoded.cluster(["[[Cat]]", "[[Road]]"], 1)
    assert sorted(group.label.split(", ")) == ["Cat", "Road"]


def test_texts_are_labelled_by_their_words(wiki):
    cats, cars = wiki.cluster(TEXTS, 2)
    assert sorted(cats.positions) == [0, 2, 4] and "tiger" in cats.label and "road" in cars.label


def test_items_beyond_the_sample_join_the_closest_group(encoded, monkeypatch):
    monkeypatch.setattr(clustering, "LINKED", 20)
    assert [len(group.members) for group in encoded.cluster(TERMS * 10, 3)] == [40, 30, 30]


@pytest.mark.parametrize(("spread", "expected"), [(1.5, range(12, 25)), (0.3, [50])])
def test_many_groups_are_found_only_where_they_are_clear(spread, expected):
    random = np.random.default_rng(0)
    vectors = unit(np.repeat(random.normal(size=(50, 40)), 8, axis=0) + random.normal(0, spread, (400, 40)))
    assert len(clustering._groups(vectors, None)) in expected


def test_the_silhouette_is_that_of_scikit_learn():
    random = np.random.default_rng(0)
    points, labels = random.random(30), np.append(random.integers(4, size=29), 9)
    distances = abs(points[:, None] - points)
    expected = silhouette_score(distances, labels, metric="precomputed")
    assert clustering.silhouette(distances, labels) == pytest.approx(expected)


def test_empty_and_tiny_lists(wiki):
    assert (
        wiki.rank("cat", [])
        == wiki.closest_pairs([])
        == wiki.closest_pairs(["cat"])
        == wiki.cluster([])
        == []
    )
    assert wiki.matrix([]).shape == (0, 0) and len(wiki.embed([])) == 0
    assert [group.members for group in wiki.cluster(["cat"], 5)] == [["cat"]]
    assert [group.members for group in wiki.cluster(["cat", "cat", "cat"])] == [["cat"] * 3]


@pytest.mark.parametrize(
    "ask",
    [
        lambda wiki: wiki.embed("cat"),
        lambda wiki: wiki.rank("cat", TERMS, top=0),
        lambda wiki: wiki.cluster(TERMS, 0),
        lambda wiki: wiki.matrix(TERMS, TERMS),
        lambda wiki: wiki.matrix(TERMS, kind="words"),
        lambda wiki: wiki.matrix(TERMS * 1001),
        lambda wiki: wiki.embed(["x" * 100_001]),
    ],
)
def test_wrong_arguments_are_refused(tiny, ask):
    with pytest.raises(Refusal):
        ask(tiny)


def test_the_transformer_works_in_a_pipeline(encoded, install):
    install(encoded)
    words = np.array([*ANIMALS, "horse", "lion", *CARS, "truck", "bus", "wheel"])
    pipeline = make_pipeline(WikiVectorizer("encoded"), LogisticRegression())
    assert cross_val_score(pipeline, words[:, None], [0] * 6 + [1] * 6, cv=3).mean() > 0.9
    vectorizer = WikiVectorizer(encoded)
    known, unknown = vectorizer.fit_transform(["cat", "zzyzx"])
    assert known.any() and not unknown.any() and len(vectorizer.get_feature_names_out()) == len(known)
