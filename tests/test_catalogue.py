import hashlib
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from django.urls import reverse

from relatedness import catalogue
from relatedness.core.config import home
from relatedness.core.evaluation.catalogue import CATALOGUE
from relatedness.models.datasets import Dataset
from tests.mirror import serving_mirror

COPIES = {
    "EN-MTurk-287.txt": "mturk287.tsv",
    "MEN_dataset_lemma_form.dev": "layouts/MEN_dataset_lemma_form.dev",
    "lee.cor": "lee/lee.cor",
    "similarities0-1.txt": "lee/similarities0-1.txt",
    "rw-dev.csv": "rare-words-dev.tsv",
    "eng_dev_with_labels.csv": "semrel-eng-dev.csv",
    "stsb-en-dev.csv": "stsb-en-dev.csv",
    "KORE.txt": "kore.txt",
}


@pytest.fixture
def mirror(monkeypatch):
    with serving_mirror() as mirror:
        monkeypatch.setenv("WIKIREL_CATALOGUE_URL", mirror.url)
        yield mirror
    shutil.rmtree(home() / "catalogue", ignore_errors=True)


def click_on(client, key, back="/datasets/"):
    return client.post(reverse("datasets:fetch", args=[key]), {"next": back}, follow=True)


def test_the_bundled_sets_load_once(db):
    assert catalogue.load_bundled() == catalogue.load_bundled()
    assert set(Dataset.objects.public().values_list("key", "size")) == {("ws353", 353), ("simlex999", 999)}


@pytest.mark.parametrize(
    ("key", "size"),
    [
        ("mturk287", 287),
        ("men", 2000),
        ("lee", 1225),
        ("rw", 1356),
        ("semrel", 250),
        ("stsb", 1500),
        ("kore", 420),
    ],
)
def test_one_click_loads_a_published_set(admin_client, mirror, shared, key, size):
    for path in CATALOGUE[key].files:
        mirror.files[f"/{path}"] = (shared / "benchmarks" / COPIES[Path(path).name]).read_bytes()
    button = reverse("datasets:fetch", args=[key])
    assert button in admin_client.get("/datasets/").text
    assert button not in click_on(admin_client, key).text
    assert Dataset.objects.public().get(key=key, size=size).credit == CATALOGUE[key].credit


def test_a_download_must_match_its_checksum(admin_client, mirror, monkeypatch):
    files = {"pairs.txt": hashlib.sha256(b"cat dog 1").hexdigest()}
    monkeypatch.setitem(CATALOGUE, "men", replace(CATALOGUE["men"], files=files))
    mirror.files["/pairs.txt"] = b"cat dog 2"
    assert "wrong checksum" in click_on(admin_client, "men").text and not Dataset.objects.exists()
    mirror.files["/pairs.txt"] = b"cat dog 1"
    response = click_on(admin_client, "men", back="//elsewhere.example/")
    assert response.redirect_chain == [(Dataset.objects.get().get_absolute_url(), 302)]


def test_a_failed_download_names_the_files_to_upload(admin_client, mirror):
    assert "copy of lee.cor with similarities0-1.txt instead" in click_on(admin_client, "lee").text
