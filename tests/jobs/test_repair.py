import shutil

import pytest

import relatedness
from relatedness import jobs
from relatedness.core.storage import library
from relatedness.jobs import repair, startup
from relatedness.models.jobs import Job, State
from tests.ingests import NAME, arrays, ended, leftovers, until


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
