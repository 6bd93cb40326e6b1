import numpy as np
import pytest

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.options import Question
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.systems.score_files import read_scores

NAN = np.nan
DATASET = Judgements(
    ["cat", "bank", "money", "cat"], ["dog", "money", "bank", "dog"], np.array([7.0, 8, 9, 6])
)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("cat,dog,.1\nbank,money,.2\nmoney,bank,.3\ncat,dog,.4", [0.1, 0.2, 0.3, 0.4]),
        ("w1\tw2\tcosine\nsun\tmoon\t0.9\nDog\tCat\t-0.5", [-0.5, NAN, NAN, -0.5]),
        ("cat,dog,0.5\nbank,money,nan\nsun,moon,0.1", [0.5, NAN, NAN, 0.5]),
        ("cosine\n0.1\nNA\n0,3\n4e-1\n\n", [0.1, NAN, 0.3, 0.4]),
        ("1\ninf\n3\n\n", [1, NAN, 3, NAN]),
    ],
)
def test_scores_are_lined_up_with_the_dataset(file, expected):
    np.testing.assert_array_equal(read_scores(file.encode(), DATASET).values, expected)


@pytest.mark.parametrize("scale", [1, 0.1])
def test_among_several_columns_none_is_guessed(scale):
    rows = [f"{a},{b},{human * scale},.{at + 1}" for at, (a, b, human) in enumerate(DATASET.rows())]
    file = "\n".join(["word1,word2,human,prediction", *rows]).encode()
    with pytest.raises(Question, match=r"3 \(human\), 4 \(prediction\)"):
        read_scores(file, DATASET)
    read = read_scores(file, DATASET, "prediction")
    assert read.values.tolist() == [0.1, 0.2, 0.3, 0.4] and "column 4 (prediction)" in read.source


def test_the_datasets_own_file_is_not_a_system():
    with pytest.raises(Question, match="own human scores"):
        read_scores(b"cat,dog,7\nbank,money,8\nmoney,bank,9\ncat,dog,6", DATASET)


@pytest.mark.parametrize(
    ("file", "words"),
    [("1\n2\n3", "has 3 scores, and the dataset has 4"), ("sun,moon,1\nsea,sky,2", "None of the pairs")],
)
def test_scores_for_other_pairs_are_refused(file, words):
    with pytest.raises(Refusal, match=words):
        read_scores(file.encode(), DATASET)
