import shutil

import psutil
import pytest

import relatedness
from relatedness import jobs
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.storage import library
from relatedness.jobs import benchmark, delete, repair, startup
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job, State
from tests.ingests import NAME, arrays, ended, leftovers, until
from tests.wikis import a_file_of, flip


def folder():
    return library.build_folder(NAME, library.manifest_of(NAME).build)


def test_a_start_notices_lost_arrays_and_the_words_survive(workers, draft):
    jobs.run_here(draft(links_only=False))
    Job.objects.create(kind="sample")
    manifest, before = library.manifest_of(NAME), arrays()
    assert not repair.damaged()
    for path in folder().glob("graph/graph.*"):
        path.unlink()
    cut = folder() / "record/record.links.ids.npy"
    cut.write_bytes(cut.read_bytes()[:-8])
    startup.on_start()
    assert ended(until(Job.objects.filter(kind="repair").first)).state == State.DONE
    assert (library.manifest_of(NAME), arrays()) == (manifest, before)
    assert not leftovers()


@pytest.mark.parametrize(
    "harm",
    [shutil.rmtree, lambda wiki: (wiki / library.MANIFEST).write_text("{")],
    ids=["folder deleted", "manifest damaged"],
)
def test_a_links_only_wiki_comes_back_byte_for_byte(draft, harm):
    jobs.run_here(draft())
    before = arrays()
    harm(library.wiki_folder(NAME))
    assert repair.damaged() == [NAME]
    jobs.run_here(repair.draft(NAME))
    assert arrays() == before


def test_without_its_words_a_wiki_becomes_another_build(draft):
    jobs.run_here(draft(links_only=False))
    before = relatedness.open(NAME)
    shutil.rmtree(library.wiki_folder(NAME))
    assert "links-only" in jobs.run_here(repair.draft(NAME)).result["summary"]
    after = relatedness.open(NAME)
    assert (after.manifest.links_only, after.manifest.build != before.manifest.build) == (True, True)
    assert after.score([("cat", "dog")], "wlm") == before.score([("cat", "dog")], "wlm")
    assert not leftovers()


@pytest.mark.parametrize("array", ["scale.quantiles", "scale.texts.lengths"])
def test_what_the_remaining_words_can_give_is_made_again(draft, array):
    jobs.run_here(draft(links_only=False))
    manifest, before = library.manifest_of(NAME), arrays()
    (folder() / f"calibration/{array}.npy").write_bytes(b"")
    jobs.run_here(repair.draft(NAME))
    assert (library.manifest_of(NAME), arrays()) == (manifest, before)


def test_words_with_one_array_missing_keep_the_others_and_come_back_with_it(workers, draft, tmp_path):
    jobs.run_here(draft(links_only=False))
    wiki, before = relatedness.open(NAME), arrays()
    lost = a_file_of(wiki, "words")
    shutil.move(lost, tmp_path / "found")
    flip(a_file_of(wiki, "record"), unseen=True)
    with pytest.raises(relatedness.Refusal, match=f"{lost.name}.*ingest it again"):
        jobs.run_here(repair.draft(NAME))
    repair.submit_where_needed()
    assert Job.objects.filter(kind="repair").count() == 1
    assert arrays().items() == before.items() - {(lost.name, before[lost.name])}
    shutil.move(tmp_path / "found", lost)
    assert relatedness.open(NAME).measures.keys() == wiki.measures.keys()
    assert not leftovers()


def test_a_start_finds_what_a_failing_disk_changed(workers, draft):
    jobs.run_here(draft())
    Job.objects.create(kind="sample")
    before = arrays()
    flip(a_file_of(relatedness.open(NAME), "record"), unseen=True)
    startup.on_start()
    assert ended(until(Job.objects.filter(kind="repair").first)).state == State.DONE
    assert arrays() == before


def test_an_idle_worker_lets_go_of_a_deleted_wiki(workers, draft, admin_user):
    def mapped():
        processes = psutil.Process(workers["benchmarks"].pid()).children()
        return [
            each.path for process in processes for each in process.memory_maps() if str(build) in each.path
        ]

    jobs.run_here(draft(links_only=False))
    build = folder()
    dataset = Dataset.objects.store(read_pairs(b"cat,dog,8\ncar,road,7\ncat,engine,1\n"), "Mine", admin_user)
    assert (
        ended(jobs.submit(benchmark.draft(admin_user, [dataset], [NAME], ["ensemble"]))).state == State.DONE
    )
    assert mapped()
    jobs.run_here(delete.draft(NAME))
    until(lambda: not mapped(), seconds=30)
