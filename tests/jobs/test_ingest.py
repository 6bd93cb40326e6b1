import bz2
import json
import os

import pytest

import relatedness
from relatedness import jobs
from relatedness.core.errors import Refusal
from relatedness.core.storage import library
from relatedness.jobs import delete, sample, startup
from relatedness.models.jobs import Job, State
from relatedness.models.runs import Run
from tests.ingests import NAME, ended, leftovers, until
from tests.wikis import RULES, TINY, write_dump


def test_the_commands_ingest_export_list_and_delete(wikirel, library_of_one_test):
    expected = (RULES / "links.tsv").read_text().splitlines()
    loaded = wikirel("ingest", RULES / "dump.xml", "--name", NAME, "--links-only", "--json")
    assert json.loads(loaded.stdout)["links"] == len(expected)
    assert "Scanning dump.xml" in loaded.stderr
    assert sorted(wikirel("export", "links", "--wiki", NAME).stdout.splitlines()) == sorted(expected)
    assert NAME in [wiki["name"] for wiki in json.loads(wikirel("wikis", "--json").stdout)]
    wikirel("wikis", "delete", NAME, input="")
    assert NAME not in library.names()
    assert not leftovers()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda whole: bz2.compress(whole)[:-40], "cut off"),
        (lambda whole: b"%PDF-1.4", "a PDF"),
        (lambda whole: whole.replace(b"<title>", b"<title>List of "), "no articles"),
    ],
    ids=["cut off", "wrong", "no articles"],
)
def test_a_bad_dump_leaves_the_earlier_build_and_nothing_else(draft, tmp_path, content, cause):
    jobs.run_here(draft())
    earlier = library.manifest_of(NAME)
    bad = write_dump(tmp_path / "bad", TINY)
    bad.write_bytes(content(bad.read_bytes()))
    with pytest.raises(Refusal, match=cause):
        jobs.run_here(draft([bad]))
    assert not Job.objects.active()
    assert relatedness.open(NAME).manifest == earlier
    assert not leftovers()


def test_a_file_that_has_changed_is_scanned_again(draft, parts):
    good = parts[2].read_bytes()
    parts[2].write_bytes(good[:-30])
    with pytest.raises(Refusal, match=r"part2\.xml is cut off"):
        jobs.run_here(draft())
    parts[2].write_bytes(good)
    write_dump(parts[0], {"Platypus": "[[Car]]"})
    jobs.run_here(draft())
    assert relatedness.open(NAME).senses("Platypus")


def test_a_file_name_need_not_be_text(draft, tmp_path):
    try:
        odd = write_dump(tmp_path / os.fsdecode(b"caf\xe9.xml"), TINY)
    except OSError:
        pytest.skip("this file system takes only text")
    assert jobs.run_here(draft([odd])).result["articles"] == 16


def test_the_first_start_loads_and_benchmarks_the_sample_once(
    workers, parts, monkeypatch, library_of_one_test
):
    monkeypatch.setattr(sample, "SAMPLE_DUMP", write_dump(parts[0], TINY))
    startup.on_start()
    startup.on_start()
    until(lambda: not sample.loading())
    assert sorted((job.kind, job.public, ended(job).state) for job in Job.objects.all()) == [
        (kind, True, State.DONE) for kind in ("benchmark", "papers", "sample")
    ]
    assert Run.objects.exclude(finished=None).count() == 2
    jobs.run_here(delete.draft(sample.SAMPLE_NAME))
    startup.on_start()
    assert not Job.objects.active()
