import json

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.papers import experiments
from relatedness.core.evaluation.papers.experiments import TRIALS, run_trials


def test_trials_are_seeded_and_keep_one_variables_rank_correlation():
    random = np.random.default_rng(1)
    lengths = random.integers(1, 7, (200, 1)).astype(float)
    human = random.normal(-lengths[:, 0], 2)
    found = run_trials(lengths, human)
    assert len(found) == TRIALS
    assert found.mean() == approx(-stats.spearmanr(lengths, human).statistic, abs=0.01)
    assert found.tolist() == run_trials(lengths, human).tolist() != run_trials(lengths, human, 1).tolist()


def test_trials_are_tested_on_pairs_that_they_were_not_fitted_to():
    # Thirty features fit thirty pairs of noise perfectly, and say nothing about the other seventy.
    random = np.random.default_rng(2)
    assert abs(run_trials(random.normal(size=(100, 30)), random.normal(size=100)).mean()) < 0.2


def test_only_titles_and_redirects_of_articles_count_as_having_articles(tiny):
    words = ["cat", "automobile", "[[Dog]]", "cats", "jungle", "zzyzx"]
    kept, a, _ = experiments.with_articles(tiny.index, Judgements(words, ["Pet"] * 6, np.arange(6.0)))
    assert kept.tolist() == [True, True, True, False, False, False]
    assert tiny.index.titles(a) == ["Cat", "Car", "Dog"]


@pytest.mark.parametrize("kind", [Kind.WORDS, Kind.TEXTS])
@pytest.mark.parametrize("words", [["zzyzx"] * 3, ["cat"], ["cat", "dog", "car"]])
def test_an_undefined_figure_is_null(tiny, kind, words):
    found = experiments.on_dataset(tiny, Judgements(words, ["pet"] * len(words), np.ones(len(words)), kind))
    assert {measure["value"] for measure in found["measures"].values()} == {None}
    json.dumps(found, allow_nan=False)


def test_path_lengths_in_a_chain(build_wiki):
    # Of the six ordered pairs, two are one link apart, one is two, and three have no path.
    found = experiments.path_lengths(build_wiki({"A": "[[B]]", "B": "[[C]]", "C": ""}).index)
    assert (found["reachable"], found["mean"]) == approx((1 / 2, 4 / 3), abs=0.02)
    assert np.array(found["counts"]) / found["sampled"] == approx([0, 2 / 6, 1 / 6], abs=0.02)


def test_a_single_article_has_no_paths_to_sample(build_wiki):
    found = experiments.path_lengths(build_wiki({"A": "Alone."}).index)
    assert found == {"sampled": 0, "reachable": None, "mean": None, "counts": []}
