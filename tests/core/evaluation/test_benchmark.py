import numpy as np
import pytest
from scipy.stats import spearmanr

import relatedness
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.embeddings.model_files import ENGLISH
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.reader import read_pairs

PETS = read_pairs(b"cat,dog,8\ntiger,cat,9\ncar,road,7\ndog,engine,1\nhunts,bread,2\niPhone,cat,0")
TEXTS = Judgements(
    ["A cat.", "A car.", "Blockchain"], ["A dog.", "Milk.", "Bitcoin"], np.arange(3.0), Kind.TEXTS
)
GERMAN = [
    "Auto",
    "Fahrt",
    "Küste",
    "Ufer",
    "Junge",
    "Bursche",
    "Zauberer",
    "Mönch",
    "Friedhof",
    "Hügel",
    "Edelstein",
    "Juwel",
    "Vogel",
    "Kranich",
]


def lengths(pairs):
    return [len(a + b) for a, b in pairs]


def test_functions_vectors_and_files_join_the_measures(tiny, tmp_path):
    (vectors := tmp_path / "vectors.txt").write_text("cat 1 0\ndog 1 1\ntiger 3 1\nengine -1 0\n")
    (first := tmp_path / "one.csv").write_text("dog,cat,.5\ncar,road,.2\ncat,tiger,.9\n")
    (second := tmp_path / "two.txt").write_text("1\n2\n3\n")
    pets, texts = relatedness.benchmark(
        {"Pets": PETS, "Texts": TEXTS},
        ["fwlvsm"],
        wiki=tiny,
        scorers=lengths,
        vectors=vectors,
        scores={"mine": [first, second]},
    )
    assert (
        set(pets["results"]) == {"fwlvsm", "lengths", "vectors (2)", "mine"} == {*texts["results"], "fwlvsm"}
    )
    assert pets["results"]["lengths"]["spearman"] == pytest.approx(
        spearmanr(PETS.human, lengths(PETS.queries()))[0]
    )
    expected = {"fwlvsm": tiny.score([("cat", "dog")], "fwlvsm")[0], "lengths": 6, "vectors (2)": 0.5**0.5}
    assert pets["pairs"][0]["scores"] == pytest.approx(expected | {"mine": 0.5})
    assert (texts["dataset"]["name"], texts["results"]["mine"]["spearman"]) == ("Texts", pytest.approx(1))


def test_a_known_set_by_its_name_needs_no_wiki():
    [run] = relatedness.benchmark("SimLex-999", [], scorers={"Length": lengths})
    assert (run["dataset"]["key"], run["wiki"], run["results"]["Length"]["scored"]) == (
        "simlex999",
        None,
        999,
    )
    with pytest.raises(relatedness.NotFound, match="ws353"):
        relatedness.benchmark("no-such-set", [], scorers=lengths)


@pytest.mark.parametrize(
    ("scorer", "cause"),
    [
        (lambda pairs: 1 / 0, "ZeroDivisionError"),
        (lambda pairs: [pairs.clear()], "1 scores for 6 pairs"),
        (lambda pairs: ["high"] * 6, "high"),
        (lambda pairs: exit(3), "SystemExit"),
    ],
)
def test_a_scorer_that_fails_harms_no_other(scorer, cause):
    with pytest.warns(UserWarning, match=f"The scorer bad .*{cause}"):
        [run] = relatedness.benchmark(PETS, [], scorers={"bad": scorer, "good": lengths})
    [alone] = relatedness.benchmark(PETS, [], scorers={"good": lengths})
    assert run["results"]["good"]["views"] == alone["results"]["good"]["views"]
    assert cause in run["results"]["bad"]["unavailable"]


def test_each_result_says_how_its_pairs_were_read(encoded):
    pets, texts = relatedness.benchmark(
        [PETS, TEXTS], ["hybrid", "ensemble"], wiki=encoded, encoders={"raw": ENGLISH}
    )
    assert {name: list(result["read_as"].values()) for name, result in pets["results"].items()} == {
        "hybrid": [4, 1, 1],
        "ensemble": [4, 1, 0],
        "raw": [0, 0, 6],
    }
    assert texts["results"]["hybrid"]["read_as"] == {"term": 0, "words": 2, "encoder": 1}
    cat, dog = Encoder.load(ENGLISH).encode(["cat", "dog"])
    assert pets["pairs"][0]["scores"]["raw"] == pytest.approx(cat @ dog, abs=1e-6)


def test_a_dataset_in_another_language_says_so(tiny):
    german = Judgements(GERMAN[::2], GERMAN[1::2], np.arange(7.0))
    foreign, english = relatedness.benchmark([german, "ws353"], wiki=tiny)
    assert "(German)" in foreign["language"] and "(English)" in foreign["language"]
    assert english["language"] is None
