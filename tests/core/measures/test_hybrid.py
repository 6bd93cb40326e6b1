"""`hybrid` with the real model. test_contract.py and test_text_contract.py hold it to the general rules."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

import relatedness
from relatedness.core.embeddings import pretrained
from relatedness.core.embeddings.model_files import ENGLISH, Unreachable
from relatedness.core.evaluation.catalogue import DATA
from relatedness.core.evaluation.correlation import filled
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.ingest import pipeline, rebuilding
from relatedness.core.storage import library
from tests.wikis import TINY, publish, write_dump

FEW_IN_ADVANCE = {"encodings": {"max_words": 1, "max_articles": 1}}
MINILM = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"


@pytest.fixture(scope="module")
def sample(ingested):
    return ingested(DATA / "sample-wiki.xml.bz2", encoder=True, choices=FEW_IN_ADVANCE)


@pytest.fixture
def dump(tmp_path, monkeypatch):
    monkeypatch.setenv("WIKIREL_HOME", str(tmp_path / "home"))
    return write_dump(tmp_path / "dump.xml", TINY)


def test_the_sample_agrees_with_people(sample):
    judged = read_pairs(DATA / "ws353.tsv")
    assert spearmanr(judged.human, filled(sample.score(judged.queries()))).statistic > 0.78


def test_the_sample_orders_everyday_pairs(sample):
    """Each row is a term, a closer one and a farther one. They are model-labelled."""
    lines = (Path(__file__).parents[2] / "data" / "everyday.tsv").read_text().splitlines()
    terms, closer, farther = zip(*(line.split("\t") for line in lines[1:]), strict=True)
    near, far = (sample.score(zip(terms, others, strict=True)) for others in (closer, farther))
    assert np.count_nonzero(near > far) >= 27


def test_the_default_depends_on_the_wiki(encoded, tiny):
    assert (encoded.compare("cat", "dog").measure, tiny.compare("cat", "dog").measure) == (
        "hybrid",
        "ensemble",
    )
    assert encoded.score([("cat", "dog")]) == encoded.score([("cat", "dog")], "hybrid")
    with pytest.raises(relatedness.Refusal, match="wikirel wikis upgrade tiny"):
        tiny.score([("cat", "dog")], "hybrid")


@pytest.mark.parametrize("name", ["Taylor Swift", "taylor swift", "[[Taylor Swift]]"])
def test_a_name_that_the_wiki_lacks_is_judged_by_the_encoder_alone(sample, name):
    music, bird = sample.compare(name, "music"), sample.compare(name, "bird")
    assert (music.a.read_as, music.a.title, music.b.read_as) == ("encoder", None, "term")
    assert music.result.score > bird.result.score
    assert music.result.details["encoder"] == pytest.approx(music.result.score)
    assert sample.score([(name, "Taylor_Swift")]) == 1


def test_a_phrase_is_read_as_words_only_if_the_wiki_writes_it(sample):
    """Only the encoder knows which of the others are names."""
    phrases = ["big city", "hunger games", "black mirror", "cold weather"]
    assert [sample.compare(each, "film", ["ensemble"]).a.read_as for each in phrases] == ["words"] * 4
    assert [sample.compare(each, "film").a.read_as for each in phrases] == ["words"] + ["encoder"] * 3


def test_beside_such_a_name_the_encoder_chooses_the_sense(sample):
    assert sample.compare("iPhone", "apple").b.title == "Apple Computer"
    assert sample.compare("apple", "smoothies").a.title == "Apple"


@pytest.mark.parametrize(
    "text", ["xqzjvk", "asdfghjkl", "aaaaaa", "qwrtp sdfgh", "привет мир", "日本語の本", "?!", "Q42"]
)
def test_what_the_encoder_cannot_read_has_no_score(encoded, text):
    found = encoded.compare(text, "cat")
    assert (found.result.score, found.a.read_as, found.b.read_as) == (None, None, "term")
    assert text == "Q42" or np.isnan(encoded.compare_texts(text, "The cat drinks milk."))


def test_new_words_are_not_taken_for_gibberish(encoded):
    words = ["covid", "iPhone", "bitcoin", "TikTok", "Beyoncé", "Kubernetes", "NFT", "1999", "unfeathered"]
    assert not np.isnan(encoded.score([(word, "cat") for word in words])).any()


def test_a_pinned_article_is_not_its_namesake(encoded):
    animal, maker = (
        encoded.score([(pin, "tiger"), (pin, "car")]) for pin in ("[[Jaguar]]", "[[Jaguar Cars]]")
    )
    assert animal[0] > animal[1] + 0.2 and maker[1] > maker[0] + 0.2


def test_only_the_same_thing_scores_one(encoded):
    assert encoded.score([("automobile", "car"), ("COVID", "covid")]).tolist() == [1, 1]
    assert (encoded.score([("covid", "covid-19"), ("unselfish", "selfish")]) < 0.995).all()
    assert encoded.compare_texts("The dog chases the cat.", "The cat chases the dog.") < 0.995


def test_what_is_encoded_in_advance_changes_no_score(encoded, build_wiki):
    late = build_wiki(TINY, links_only=False, encoder=True, choices=FEW_IN_ADVANCE)
    pairs = list(itertools.product(["cat", "jaguar", "food", "[[Road]]", "Jaguar Cars", "covid"], repeat=2))
    np.testing.assert_array_equal(late.score(pairs), encoded.score(pairs))
    assert late.related("cat", top=3) == encoded.related("cat", top=3)


def test_related_serves_a_word_that_the_wiki_lacks(encoded):
    (title, score), *_ = encoded.related("yoghurt")
    assert title in ("Milk", "Cheese") and score == encoded.score([("yoghurt", f"[[{title}]]")])


def test_the_end_of_a_long_text_counts(encoded):
    opening = "The dog sleeps on the mat all day. " * 70
    endings = [opening + each * 70 for each in ("Volcanoes pour out lava. ", "Banks lend money. ")]
    lava, money = encoded.score_texts([(text, "An eruption of magma") for text in endings])
    assert lava > money + 0.05


def test_the_signals_of_two_texts_make_up_their_score(encoded):
    texts = "The cat drinks milk.", "A tiger is a big cat."
    parts = encoded.text_signals(*texts)
    assert set(parts) == {"encoder", "partners", "subjects"} and min(parts.values()) > 0
    assert parts["encoder"] > parts["partners"] + parts["subjects"]


def test_known_words_do_not_load_the_model(encoded, install):
    install(encoded)
    program = (
        "import relatedness, sys; relatedness.open('encoded').compare('cat', 'animal'); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert not {"onnxruntime", "tokenizers", "huggingface_hub"} & set(modules.split())


def test_only_an_english_wiki_with_words_gets_an_encoder_unasked(dump, tmp_path):
    german = write_dump(tmp_path / "de.xml", TINY, language="de")
    cases = [(dump, False, True), (dump, True, False), (german, False, False)]
    for number, (path, links_only, gets_one) in enumerate(cases):
        manifest = pipeline.build([path], tmp_path / str(number), "a", links_only)
        expected = {"model": ENGLISH, "checksum": MINILM} if gets_one else None
        assert pretrained.encoder_record(manifest) == expected


def test_without_the_hub_an_ingest_finishes_and_an_upgrade_adds_the_encoder(dump, monkeypatch):
    def unreachable(*_):
        raise Unreachable("No answer.")

    with monkeypatch.context() as patch:
        patch.setattr(pretrained, "find_model", unreachable)
        manifest = publish([dump], "late", False, encoder=True)
    assert "run `wikirel wikis upgrade late`" in manifest.notices[0]
    assert relatedness.open("late").default_measure == "ensemble"
    rebuilding.upgrade(manifest, "second", {})
    assert relatedness.open("late").compare("covid", "cat").measure == "hybrid"


def test_a_changed_model_is_never_used(dump, monkeypatch):
    monkeypatch.setattr(pretrained, "_loaded", {})
    manifest = publish([dump], "changed", False, encoder=True)
    pretrained._loaded.clear()
    opened = relatedness.open("changed")
    with (opened.index.folder / "encoder" / "model.onnx").open("r+b") as file:
        file.seek(50_000_000)
        file.write(bytes(4096))
    for wiki in (opened, relatedness.open("changed")):
        with pytest.raises(relatedness.Refusal, match="encoder"):
            wiki.score([("covid", "cat")])
    assert relatedness.open("changed").score([("dog", "cat")], "ensemble") > 0
    rebuilding.repair(manifest, "second", None)
    assert relatedness.open("changed").score([("covid", "cat")]) > 0


def test_an_open_wiki_outlives_its_build(dump, monkeypatch):
    monkeypatch.setattr(pretrained, "_loaded", {})
    publish([dump], "old", False, encoder=True)
    opened = relatedness.open("old")
    publish([dump], "old", False, encoder=True)
    pretrained._loaded.clear()
    assert library.manifest_of("old").build != opened.manifest.build
    assert opened.score([("covid", "cat")]) > 0


def test_a_named_encoder_serves_any_language_and_a_links_only_wiki(encoded, build_wiki, tmp_path):
    choice = pretrained.encoder_choice(str(encoded.index.folder / "encoder"))
    wiki = build_wiki(TINY, links_only=True, choices=choice, language="de")
    assert wiki.default_measure == "hybrid" and not pretrained.has_usual_model(wiki.manifest)
    assert pretrained.encoder_record(wiki.manifest) == {"model": "encoder", "checksum": MINILM}
    assert wiki.score([("covid", "virus")]) > wiki.score([("covid", "road")])
    with pytest.raises(relatedness.NotFound):
        pretrained.encoder_choice(str(tmp_path))
