import json
import shutil
import signal
import stat
import subprocess
import sys
from zipfile import ZipFile

import pytest
from django.core.management import call_command

import relatedness
from relatedness import jobs
from relatedness.core.evaluation.reader import read_pairs
from relatedness.jobs import benchmark, delete
from relatedness.models.accounts import ApiToken
from relatedness.models.datasets import Dataset
from tests.site.sites import manage, processes_of, with_settings
from tests.wikis import TINY, a_file_of, flip, write_dump

CONTENTS = """
import json, relatedness
from relatedness.models.accounts import ApiToken
from relatedness.models.runs import Run
from relatedness.models.wikis import Link
print(json.dumps({
    "runs": [run.as_json() for run in Run.objects.all()],
    "tokens": list(ApiToken.objects.values_list("user__username", "user__password", "digest")),
    "links": sorted(map(str, Link.objects.select_related("source", "target"))),
    "score": relatedness.open("saved").score([("cat", "dog")], "fwlvsm")[0],
}))
"""


@pytest.fixture
def full_site(transactional_db, admin_user, wikirel, tmp_path):
    wikirel("ingest", write_dump(tmp_path / "dump.xml", TINY), "--name", "saved", "--links-only")
    dataset = Dataset.objects.store(read_pairs(b"cat,dog,8\ncar,road,7\ncat,engine,1\n"), "Mine", admin_user)
    jobs.run_here(benchmark.draft(admin_user, [dataset], ["saved"], ["fwlvsm"]))
    ApiToken.issue(admin_user, name="mine")
    yield
    jobs.run_here(delete.draft("saved"))


def test_a_backup_carries_everything_into_an_empty_folder_and_no_other(full_site, wikirel, tmp_path, capsys):
    backup, home = tmp_path / "backup.zip", tmp_path / "home"
    wikirel("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert "is in use" in wikirel("restore", backup, check=False).stderr

    cut = tmp_path / "cut.zip"
    cut.write_bytes(backup.read_bytes()[:-100])
    assert "not a whole backup" in wikirel("restore", cut, check=False, WIKIREL_HOME=home).stderr
    wikirel("restore", backup, WIKIREL_HOME=home)
    assert not processes_of(home)

    call_command("shell", command=CONTENTS, verbosity=0)
    before = json.loads(capsys.readouterr().out)
    assert all(before.values())
    assert json.loads(manage("shell", "-v0", "-c", CONTENTS, WIKIREL_HOME=home)) == before


def test_a_damaged_site_does_not_replace_a_good_backup(full_site, wikirel, tmp_path):
    wikirel("backup", backup := tmp_path / "backup.zip")
    good, wiki = backup.read_bytes(), relatedness.open("saved")
    flip(a_file_of(wiki, "graph"), unseen=True)
    assert "damaged files in its graph" in wikirel("backup", backup, check=False).stderr
    (wiki.index.folder.parent / "manifest.json").write_text("")
    assert "manifest of the wiki saved is damaged" in wikirel("backup", backup, check=False).stderr
    shutil.rmtree(wiki.index.folder.parent)
    assert "files of the wiki saved are missing" in wikirel("backup", backup, check=False).stderr
    assert "is not a backup" in wikirel("backup", tmp_path / "dump.xml", check=False).stderr
    assert backup.read_bytes() == good


def test_a_backup_with_a_changed_array_is_restored_only_on_request(full_site, wikirel, tmp_path):
    wikirel("backup", good := tmp_path / "good.zip")
    with ZipFile(good) as old, ZipFile(bad := tmp_path / "bad.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name)[:-1] + b"!" if "links.ids" in name else old.read(name))
    home = tmp_path / "home"
    assert "damaged files in its record" in wikirel("restore", bad, check=False, WIKIREL_HOME=home).stderr
    for command in (["restore", bad, "--allow-damage"], ["wikis", "repair"], ["wikis", "verify", "saved"]):
        wikirel(*command, WIKIREL_HOME=home)


def killed(command, at, **environment):
    """Runs the command, which is killed as it calls the function `at` of the module `archive`."""
    script = f"""
import os, signal, sys
from wikirel_site import cli, services
with services.servers(with_redis=False):
    from wikirel_site import archive
    archive.{at} = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
    cli.main(sys.argv[1:])
"""
    result = subprocess.run([sys.executable, "-c", script, *command], env=with_settings(environment))
    assert result.returncode == -signal.SIGKILL


def test_killed_backups_and_restores_can_be_repeated_and_leave_nothing(full_site, wikirel, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    killed(["backup", folder / "monday.zip"], at="_add_wiki")
    wikirel("backup", backup := folder / "tuesday.zip")
    assert list(folder.iterdir()) == [backup]

    home = tmp_path / "home"
    for moment in ("_place", "migrate"):
        killed(["restore", backup], at=moment, WIKIREL_HOME=home)
        assert "has not finished" in wikirel("login", check=False, WIKIREL_HOME=home).stderr
    wikirel("restore", backup, WIKIREL_HOME=home)
    assert not list(home.glob("*restor*"))
    assert all(json.loads(manage("shell", "-v0", "-c", CONTENTS, WIKIREL_HOME=home)).values())
    assert "is in use" in wikirel("restore", backup, check=False, WIKIREL_HOME=home).stderr
