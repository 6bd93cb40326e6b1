import io
import pickle
import sys
import time

import numpy as np
import pandas as pd
import pytest

import relatedness
from relatedness.core.arrays.batches import with_progress
from tests.wikis import TINY, a_file_of, flip, write_dump

PAIRS = [("cat", "dog"), ("cat", None), ("milk", "cheese")]


@pytest.mark.parametrize(
    "held",
    [
        iter,
        np.array,
        pd.DataFrame,
        lambda pairs: pd.DataFrame(pairs, dtype="string"),
        lambda pairs: pd.DataFrame(pairs, dtype="category"),
        lambda pairs: pd.DataFrame(pairs).itertuples(index=False),
        lambda pairs: pd.read_csv(io.StringIO(pd.DataFrame(pairs).to_csv(index=False))),
    ],
)
@pytest.mark.parametrize("method", ["score", "score_texts"])
def test_pairs_come_in_any_container_and_a_missing_cell_has_no_score(tiny, held, method):
    score = getattr(tiny, method)
    first, last = score(PAIRS[::2])
    assert np.array_equal(score(held(PAIRS)), [first, np.nan, last], equal_nan=True)


def test_a_column_with_a_gap_and_its_own_index_serves_every_operation(tiny):
    column = pd.Series(["dog", np.nan, "cheese", "tiger"], index=[9, 7, 5, 3])
    assert [each.position for each in tiny.rank("cat", column)][-1] == 1
    assert np.isnan(tiny.embed(column)).any(axis=1).tolist() == [False, True, False, False]
    assert np.isnan(tiny.matrix(column)).all(axis=1).tolist() == [False, True, False, False]
    assert tiny.cluster(column, 2)[-1].positions == [1]
    assert tiny.disambiguate(column)[1] is None
    assert [len(links) for links in tiny.link(pd.Series(["Jaguar Cars", None]))] == [1, 0]


@pytest.mark.parametrize(
    "wrong", ["cat", [["cat"]], [1, 2], [("a", 0.5)], pd.DataFrame([["a", "b", "c"]]), None]
)
def test_what_is_no_list_of_pairs_is_refused(tiny, wrong):
    with pytest.raises(relatedness.Refusal):
        tiny.score(wrong)


def test_results_make_a_data_frame_and_show_as_text_in_a_notebook(tiny):
    assert list(pd.DataFrame(tiny.related("cat"))) == ["title", "score"]
    assert pd.DataFrame(tiny.senses("jaguar")).title.tolist() == ["Jaguar", "Jaguar Cars"]
    for shown in tiny.rank("cat", ["<b>dog"]), tiny.compare("cat", "<b>dog"):
        assert "&lt;b&gt;dog" in shown._repr_html_() and "<b>dog" not in shown._repr_html_()


@pytest.mark.parametrize("in_notebook", [True, False])
def test_only_a_person_is_shown_the_progress_of_long_work(in_notebook, monkeypatch, capsys):
    if in_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", None)
    assert len(list(with_progress(map(time.sleep, [2.1, 0]), 2, "Scoring"))) == 2
    assert ("Scoring:  50%" in capsys.readouterr().err) == in_notebook


@pytest.mark.parametrize(
    ("articles", "keys", "terms"),
    [
        (False, ["cat", "stripe"], ["cat", "stripe"]),
        (True, ["ENTITY/Car", "ENTITY/Jaguar_Cars"], ["[[Car]]", "[[Jaguar Cars]]"]),
    ],
)
def test_gensim_loads_the_exported_vectors_and_agrees(tiny, tmp_path, articles, keys, terms):
    models = pytest.importorskip("gensim.models")
    (tmp_path / "vectors.txt").write_bytes(b"".join(tiny.word2vec(articles)))
    loaded = models.KeyedVectors.load_word2vec_format(tmp_path / "vectors.txt")
    assert (1 + loaded.similarity(*keys)) / 2 == pytest.approx(tiny.score([terms], "vectors")[0], abs=1e-3)
    if articles:
        theirs = [
            key.removeprefix("ENTITY/").replace("_", " ") for key, _ in loaded.most_similar(keys[0], topn=3)
        ]
        assert theirs == [each.title for each in tiny.related(terms[0], "vectors", top=3)]


def test_a_wiki_from_an_exported_file_pickles_as_that_file(tiny, tmp_path):
    tiny.save(tmp_path / "tiny.wikirel")
    pickled = pickle.dumps(relatedness.open(tmp_path / "tiny.wikirel"))
    assert bytes(tmp_path / "tiny.wikirel") in pickled
    assert pickle.loads(pickled).score(PAIRS[:1]) == tiny.score(PAIRS[:1])


def test_a_wiki_checks_its_own_files(build_wiki):
    (wiki := build_wiki(TINY)).verify()
    flip(a_file_of(wiki, "calibration"))
    with pytest.raises(relatedness.Refusal, match="calibration"):
        wiki.verify()


def test_a_wiki_is_built_apart_with_other_parameters(tiny, tmp_path):
    variant = relatedness.build(tiny, tmp_path / "variant", calibration={"link_weight": 0})
    assert (
        variant.compare("cat", "dog").result.details["link"]
        == 0
        < tiny.compare("cat", "dog").result.details["link"]
    )
    dump = write_dump(tmp_path / "dump.xml", TINY)
    relatedness.build(dump, tmp_path / "small", words={"dimensions": 4}, encoder=None)
    assert next(relatedness.open(tmp_path / "small").word2vec(articles=True)) == b"16 4\n"
    for source, folder, parameters in [(dump, "small", {}), (tiny, "other", {"words": {"dimensions": 4}})]:
        with pytest.raises(relatedness.Refusal):
            relatedness.build(source, tmp_path / folder, **parameters)
    assert {path.name for path in tmp_path.iterdir()} == {"variant", "small", "dump.xml"}
