"""wikirel removes only what it made."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from relatedness.core.config import home
from relatedness.jobs import startup
from relatedness.models.jobs import Job
from tests.site.sites import with_settings
from tests.wikis import TINY, write_dump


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


FILL_AND_DELETE = """
set -e
mount -t tmpfs -o size=150m tmpfs "$WIKIREL_HOME"
wikirel() { "$PYTHON" -m wikirel_site "$@"; }
fill() { cat /dev/zero >> "$WIKIREL_HOME/filler" || true; }
jobs() { "$PYTHON" -c "
from wikirel_site.services import database
with database():
    from relatedness.jobs.repair import Job, draft
    $1"; }
wikirel ingest "$DUMP" --name zoo --links-only >&2
jobs "job = draft('zoo'); job.state = 'queued'; job.save()"
fill
wikirel wikis delete zoo 2>&1 || wikirel wikis verify zoo
rm "$WIKIREL_HOME/filler"
jobs "Job.objects.filter(kind='repair').delete()"
fill
wikirel wikis delete zoo
ls "$WIKIREL_HOME/wikis"
"""


def test_on_a_full_disk_a_refused_deletion_changes_nothing_and_another_works(tmp_path):
    (small := tmp_path / "home").mkdir()
    privately = ["unshare", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.call([*privately, f"mount -t tmpfs tmpfs {small}"]):
        pytest.skip("this user cannot mount a small disk")
    settings = {"WIKIREL_HOME": small, "PYTHON": sys.executable, "DUMP": write_dump(tmp_path / "a.xml", TINY)}
    result = subprocess.run(
        [*privately, FILL_AND_DELETE],
        env=with_settings(settings),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "No space left" in result.stderr
    assert re.fullmatch(
        r"Another job is at work .*\nThe \d+ files of zoo are whole.\nDeleted zoo.\n", result.stdout
    ), result.stderr
