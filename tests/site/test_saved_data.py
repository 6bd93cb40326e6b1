"""What users stored with an earlier version still opens. scripts/save_format.py saves each format, once."""

import json
from pathlib import Path

import pytest

from tests.site.sites import manage

SAVED = Path(__file__).parent.parent / "data"

CONTENTS = """
import json, relatedness
from django.contrib.auth.models import User
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Run
from relatedness.models.wikis import Link
wiki = relatedness.open("saved")
pairs = [("cat", "dog"), ("AUTOMOBILE", "jaguar"), ("cheeses", "café")]
assert wiki.related("cat", "vectors") and wiki.related("cat")
assert 0 < wiki.compare_texts("cat and dog", "cat and tiger") < 1
print(json.dumps({
    "signs in": User.objects.get(username="owner").check_password("saved password"),
    "pairs": [list(dataset.judgements().rows()) for dataset in Dataset.objects.all()],
    "runs": [(run.wiki, run.seed, run.as_json()["results"]["wlm"]["spearman"]) for run in Run.objects.all()],
    "links": sorted(map(str, Link.objects.select_related("source", "target"))),
    "scores": {name: wiki.score(pairs, name).round(6).tolist() for name in ("fwlvsm", "aspl", "wikirelate")},
    "words": {name: wiki.score([("wheels", "fuel")], name).round(4).tolist() for name in ("esa", "vectors")},
    "known": bool(wiki.score([("cat", "tiger")]) > wiki.score([("cat", "engine")]) + 0.3),
    "completed": [term.title for term in wiki.complete("ca")],
    "defined": wiki.senses("cheese")[0].definition,
    "linked": "Jaguar Cars" in [link.title for link in wiki.link("An engine by Jaguar Cars.")],
}, indent=1, ensure_ascii=False))
"""


@pytest.mark.parametrize("folder", sorted(SAVED.glob("format-*")), ids=lambda folder: folder.name)
def test_a_saved_data_folder_opens_whole(folder, wikirel, tmp_path):
    wikirel("restore", folder / "backup.zip", WIKIREL_HOME=tmp_path / "home")
    found = manage("shell", "-v0", "-c", CONTENTS, WIKIREL_HOME=tmp_path / "home")
    saved = json.loads((folder / "contents.json").read_text())
    assert {key: value for key, value in json.loads(found).items() if key in saved} == saved
