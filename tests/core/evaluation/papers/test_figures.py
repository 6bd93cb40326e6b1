"""The figures of docs/papers.md, on Simple English Wikipedia of April 2007."""

import pytest
from pytest import approx

from relatedness.core.evaluation.correlation import pearson
from relatedness.core.evaluation.papers import experiments
from relatedness.core.evaluation.reader import read_pairs


@pytest.fixture(scope="module")
def found(simple, shared):
    names = ["ws353", "mturk287"]
    return {
        name: experiments.on_dataset(simple, read_pairs(shared / f"benchmarks/{name}.tsv")) for name in names
    }


@pytest.mark.parametrize(
    ("dataset", "pairs", "plain"),
    [
        ("ws353", 183, {"fwlvsm-out": 0.523, "fwlvsm-in": 0.646, "fwlvsm": 0.656}),
        ("mturk287", 92, {"fwlvsm-out": 0.543, "fwlvsm-in": 0.550, "fwlvsm": 0.661}),
    ],
)
def test_fwlvsm_agrees_with_a_plain_implementation(found, dataset, pairs, plain):
    measures = found[dataset]["measures"]
    assert {name: measures[name]["value"] for name in plain} == approx(plain, abs=0.01)
    assert {measures[name]["pairs"] for name in plain} == {pairs}


def test_paths_agree_with_a_plain_implementation(found, simple):
    plain = {"fspl": 0.611, "bspl": 0.559, "aspl": 0.645}
    assert {name: found["ws353"]["ridge"][name]["value"] for name in plain} == approx(plain, abs=0.01)
    paths = experiments.path_lengths(simple.index)
    assert (paths["reachable"], paths["mean"]) == (approx(0.85, abs=0.01), approx(4.3, abs=0.06))


@pytest.mark.parametrize(
    ("measure", "floor"), [("wlvm", 0.51), ("wlm", 0.64), ("wikiwalk", 0.65), ("visiting-probability", 0.60)]
)
def test_the_other_link_measures_keep_their_accuracy(found, measure, floor):
    assert found["ws353"]["measures"][measure]["value"] >= floor


def test_matching_keeps_its_accuracy_on_lee(simple, shared):
    lee = read_pairs(shared / "benchmarks/lee/lee.cor", gold=shared / "benchmarks/lee/similarities0-1.txt")
    assert pearson(lee.human, simple.score_texts(lee.queries(), "matching")) >= 0.55
