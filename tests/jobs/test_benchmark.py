import time

import numpy as np
import pytest
from scipy import stats

from relatedness import jobs
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.storage import library
from relatedness.jobs import benchmark
from relatedness.models.jobs import Job
from relatedness.models.runs import Run
from tests.benchmarks import MARKUP, PAIRS, run_here, store
from tests.wikis import TINY

TEXTS = [("A cat and a dog.", "The tiger.", 3), ("Milk and bread.", "Cheese.", 4), ("A car.", "A cat.", 1)]


@pytest.fixture(autouse=True)
def loaded(db, install, tiny):
    install(tiny)


@pytest.fixture(scope="module")
def bare(build_wiki):
    return build_wiki(TINY, name="bare")


def numbers(run):
    return {name: result | {"seconds": 0} for name, result in run.results.items()}, run.analysis


def test_a_run_holds_the_wikis_own_scores_and_what_they_came_from(tiny):
    dataset = store()
    record = run_here(dataset).as_json()
    expected = tiny.score([pair[:2] for pair in PAIRS], "fwlvsm")[:-1]
    assert [pair["scores"]["fwlvsm"] for pair in record["pairs"]] == [*expected, None]
    human = [pair[2] for pair in PAIRS]
    result = record["results"]["fwlvsm"]
    assert result["spearman"] == pytest.approx(stats.spearmanr(human, [*expected, np.median(expected)])[0])
    assert result["pearson_scored"] == pytest.approx(stats.pearsonr(human[:-1], expected)[0])
    assert record["wiki"]["checksum"] == tiny.manifest.checksum
    assert record["dataset"]["checksum"] == dataset.checksum


def test_senses_and_the_causes_of_missing_scores_are_kept():
    run = run_here(store())
    column = run.column("aspl")
    assert (column.used()[0][3], column.used()[0][-1]) == ("Car", "")
    assert column.unknown == {"jungle": "wanted", MARKUP: "absent"}
    assert run.results["aspl"]["unscored"] == {"wanted": 1, "absent": 1}


@pytest.mark.parametrize("measure", ["fspl", "bspl", "aspl"])
def test_an_article_is_not_blamed_for_its_partner(measure):
    pairs = [("jungle", "jungle", 9), ("jungle", "cat", 5), ("dog", "jungle", 2), ("milk", "xyzzy", 0)]
    assert run_here(store(pairs=pairs), [measure]).column(measure).unknown == {
        "jungle": "wanted",
        "xyzzy": "absent",
    }


def test_a_run_in_parts_gives_the_same_numbers(monkeypatch):
    dataset, measures = store(), ["ensemble", "aspl"]
    whole = run_here(dataset, measures)
    monkeypatch.setattr(benchmark, "PAIRS_A_PART", 5)
    parted = run_here(dataset, measures)
    assert parted.parts.count() == 6
    assert numbers(parted) == numbers(whole)
    assert parted.column("aspl").used()[1] == whole.column("aspl").used()[1]


def test_a_batch_on_workers_suits_the_measures_to_each_dataset_and_wiki(workers, admin_user, install, bare):
    install(bare)
    words, texts = store(), store("Texts", TEXTS, kind=Kind.TEXTS)
    job = benchmark.start(admin_user, [words, texts], ["tiny", "bare"], ["fwlvsm", "esa", "overlap"])
    deadline = time.monotonic() + 120
    while Job.objects.active().filter(pk=job.pk).exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert job.runs.finished().count() == 4
    assert job.runs.get(wiki="tiny", dataset=texts).measures == ["esa", "overlap"]
    results = job.runs.get(wiki="bare", dataset=words).results
    assert "only links" in results["esa"]["unavailable"]
    assert results["fwlvsm"]["views"]["common"]["pairs"] == 12
    assert numbers(job.runs.get(wiki="tiny", dataset=words)) == numbers(run_here(words, ["fwlvsm", "esa"]))


def test_a_run_never_mixes_two_builds(install, build_wiki):
    job = benchmark.draft(None, [store()], ["tiny"], ["fwlvsm"])
    library.remove("tiny")
    install(build_wiki(TINY, name="tiny"))
    with pytest.raises(Refusal, match="ingested again"):
        jobs.run_here(job)
    assert not job.runs.finished().exists()


def test_a_run_deleted_midway_leaves_the_rest_of_its_batch():
    doomed, kept = store("Doomed"), store("Kept")
    job = benchmark.draft(None, [doomed, kept], ["tiny"], ["fwlvsm", "aspl"])
    jobs.run_here(job, lambda *progress: Run.objects.filter(dataset=doomed).delete())
    assert job.runs.finished().get().dataset == kept


@pytest.mark.parametrize("measure", ["nonsense", "overlap"])
def test_a_wrong_measure_is_refused_and_leaves_nothing(measure):
    with pytest.raises(Refusal, match="no word measure named"):
        benchmark.draft(None, [store()], ["tiny"], [measure])
    assert not Job.objects.exists()


def test_the_first_starts_benchmark_is_public(tiny):
    job = benchmark.submit_public("tiny")
    assert job.public
    assert {run.dataset.key for run in Run.objects.filter(shared=True)} == {"ws353", "simlex999"}
    assert job.runs.first().measures == list(tiny.measures)
