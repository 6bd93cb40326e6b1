"""A live data folder of release 1.2.0, made by that release itself from the project's history."""

import json
import subprocess
import sys
import tarfile
from io import BytesIO

import pytest

from tests.site.sites import CHECKOUT, manage, with_settings
from tests.wikis import TINY, write_dump

RELEASE = "c2e9bbe"

FILL = """
from django.contrib.auth.models import User
from relatedness import jobs
from relatedness.core.evaluation.reader import read_pairs
from relatedness.jobs import benchmark
from relatedness.models.datasets import Dataset
owner = User.objects.create_user("owner", password="old password")
dataset = Dataset.objects.store(read_pairs(b"cat,dog,8\\ncar,road,7\\ncat,engine,1\\n"), "Mine", owner)
jobs.run_here(benchmark.draft(owner, [dataset], ["old"], ["fwlvsm", "vectors"]))
"""

CONTENTS = """
import json, relatedness
from django.contrib.auth.models import User
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Run
from relatedness.models.wikis import Link
wiki = relatedness.open("old")
pairs = [("cat", "dog"), ("Automobile", "tiger"), ("milk", "bread")]
words = [("wheel", "fuel"), ("wild", "stripe"), ("white", "baked")]
print(json.dumps({
    "signs in": User.objects.get(username="owner").check_password("old password"),
    "pairs": [list(dataset.judgements().rows()) for dataset in Dataset.objects.all()],
    "runs": [[row["spearman"] for row in run.as_json()["results"].values()] for run in Run.objects.all()],
    "is their build": [run.manifest["build"] == wiki.manifest.build for run in Run.objects.all()],
    "links": sorted(map(str, Link.objects.select_related("source", "target"))),
    "by links": {name: wiki.score(pairs, name).round(6).tolist() for name in ("fwlvsm", "wlm", "aspl")},
    "by words": {name: wiki.score(words, name).round(4).tolist() for name in ("esa", "lsa")},
    "related": wiki.related("cat")[0].title in ("Tiger", "Dog", "Pet", "Animal", "Mouse"),
    "order": bool(wiki.score([("cat", "tiger")]) > wiki.score([("cat", "engine")])),
}))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Runs Python in that release's checkout."""
    folder = tmp_path_factory.mktemp("release")
    packed = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, capture_output=True)
    if packed.returncode:
        pytest.skip("this checkout lacks the project's history")
    with tarfile.open(fileobj=BytesIO(packed.stdout)) as archive:
        archive.extractall(folder, filter="data")
    (folder / "pooch.py").touch()  # It downloaded datasets with this library, which is no longer installed.

    def run(*arguments, **environment):
        settings = with_settings({"PYTHONPATH": folder} | environment)
        return subprocess.check_output([sys.executable, *arguments], cwd=folder, env=settings, text=True)

    return run


def test_its_folder_and_its_backup_open_whole(release, wikirel, tmp_path):
    live, restored, backup = tmp_path / "live", tmp_path / "restored", tmp_path / "backup.zip"
    dump = write_dump(tmp_path / "dump.xml", TINY)
    release("-m", "wikirel_site", "ingest", dump, "--name", "old", WIKIREL_HOME=live)
    before = json.loads(release("manage.py", "shell", "-v0", "-c", FILL + CONTENTS, WIKIREL_HOME=live))
    release("-m", "wikirel_site", "backup", backup, WIKIREL_HOME=live)
    (live / "notes.txt").write_text("That release let a folder hold other things.")
    assert all(before.values())

    assert json.loads(wikirel("compare", "cat", "dog", "--json", WIKIREL_HOME=live).stdout)["scores"][
        "ensemble"
    ]
    (live / "wikis/old/manifest.json").write_text("")
    wikirel("wikis", "repair", WIKIREL_HOME=live)
    wikirel("restore", backup, WIKIREL_HOME=restored)
    for home in (live, restored):
        assert json.loads(manage("shell", "-v0", "-c", CONTENTS, WIKIREL_HOME=home)) == before
