import io

import pytest
from django.urls import reverse

import relatedness
from relatedness import jobs
from relatedness.core.storage import library
from relatedness.jobs import ingest, sources
from relatedness.models.accounts import ApiToken
from relatedness.models.jobs import Job, State
from relatedness.models.wikis import Build
from tests.ingests import NAME, ended, in_parts, leftovers
from tests.wikis import a_file_of, flip

LIST, IMPORT = reverse("admin:relatedness_build_changelist"), reverse("admin:relatedness_build_import")


@pytest.fixture
def build(workers, library_of_one_test, tmp_path):
    parts = sources.files(in_parts(tmp_path, 1))
    jobs.run_here(ingest.draft(NAME, parts, links_only=True, choices={"encoder": None}))
    return Build.objects.get(name=NAME)


def url(action, build):
    return reverse(f"admin:relatedness_build_{action}", args=[build.pk])


def last_job():
    job = ended(Job.objects.first())
    assert job.state == State.DONE, job.error
    return job


def test_one_click_adds_the_encoder(build, admin_client):
    assert "Upgrade: add the encoder" in admin_client.get(LIST).text
    assert admin_client.post(url("upgrade", build)).url == last_job().get_absolute_url()
    assert relatedness.open(NAME).default_measure == "hybrid"
    assert "Upgrade:" not in admin_client.get(LIST).text and not leftovers()


def test_damage_is_shown_and_one_click_repairs_it(build, admin_client):
    flip(a_file_of(relatedness.open(NAME), "pages"))
    assert "damaged files in its pages" in admin_client.get(LIST).text
    admin_client.post(url("repair", build))
    last_job()
    assert not library.problem(NAME) and library.manifest_of(NAME).build == build.key


def test_an_export_comes_back_through_the_form(build, admin_client):
    content = admin_client.get(url("export", build)).getvalue()

    def upload(content, **fields):
        return admin_client.post(IMPORT, {"upload": io.BytesIO(content), **fields})

    assert "There is a wiki named zoo already" in upload(content).text
    assert "not a whole file" in upload(content[:-50], name="copy").text
    assert not list(sources.work_folder(NAME).parent.iterdir())
    assert upload(content, name="copy").url == last_job().get_absolute_url()
    assert library.manifest_of("copy").files == library.manifest_of(NAME).files
    assert not list(sources.work_folder(NAME).parent.iterdir())


def test_the_same_through_rest(build, client, admin_user, settings):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {ApiToken.issue(admin_user, name='mine')}"
    settings.DUMPS_FOLDER.mkdir(exist_ok=True)
    (settings.DUMPS_FOLDER / "a.wikirel").write_bytes(client.get(f"/api/v1/wikis/{NAME}/export").getvalue())
    started = client.post("/api/v1/wikis/import", {"path": "a.wikirel", "name": "copy"}, "application/json")
    assert (started.status_code, started.json()["id"]) == (202, last_job().pk)

    flip(bad := a_file_of(relatedness.open("copy"), "graph"), unseen=True)
    assert client.post("/api/v1/wikis/copy/verify").json() == {"damage": {"graph": [bad.name]}}
    listed = {wiki["name"]: wiki for wiki in client.get("/api/v1/wikis").json()}
    assert bad.name in listed["copy"]["damage"] and not listed["copy"]["measures"]
    assert listed[NAME]["measures"] and not listed[NAME]["damage"]
    client.post("/api/v1/wikis/copy/repair")
    last_job()
    assert client.post("/api/v1/wikis/copy/verify").json() == {"damage": {}}
