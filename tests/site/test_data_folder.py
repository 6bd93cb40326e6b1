"""wikirel removes only what it made."""

import os
import shutil

import pytest

from relatedness.core.config import home
from relatedness.jobs import startup
from relatedness.models.jobs import Job


def write_long_ago(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    for path in folder.rglob("*"):
        os.utime(path, (0, 0))


@pytest.mark.parametrize("command", [["login"], ["restore", "backup.zip"], ["wikis", "delete", "thesis"]])
@pytest.mark.parametrize("file", ["work/thesis/draft.tex", "wikis/thesis/notes.txt", "address"])
def test_a_folder_that_holds_other_things_is_refused_and_left_alone(wikirel, tmp_path, command, file):
    write_long_ago(tmp_path, file)
    before = set(tmp_path.rglob("*"))
    assert "not wikirel's" in wikirel(*command, check=False, WIKIREL_HOME=tmp_path).stderr
    assert set(tmp_path.rglob("*")) == before


def test_dumps_may_be_put_there_first(wikirel, tmp_path):
    write_long_ago(tmp_path, "dumps/a.xml", "lost+found/1")
    wikirel("login", WIKIREL_HOME=tmp_path)


def test_a_start_clears_forgotten_scans_but_nothing_that_a_user_put_beside_them(workers):
    Job.objects.create(kind="sample")
    mine = ["thesis/chapters/one.tex", "thesis/build/thesis.pdf", "thesis/draft.tex"]
    write_long_ago(
        work := home() / "work", *mine, "old/0123456789abcdef/links/scanned.json", "old/build/lock"
    )
    startup.on_start()
    assert not (work / "old").exists()
    for name in mine:
        assert (work / name).read_text() == "mine"
    shutil.rmtree(work / "thesis")
