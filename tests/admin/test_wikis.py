import bz2

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from relatedness import jobs
from relatedness.core.storage import library
from relatedness.jobs import ingest, sources
from relatedness.models.jobs import Job, State
from relatedness.models.wikis import Build, Term
from tests.ingests import NAME, ended, in_parts, leftovers
from tests.mirror import serving_mirror
from tests.wikis import TINY, write_dump

ADD = "/admin/relatedness/build/add/"


@pytest.fixture
def staff(client, django_user_model, library_of_one_test):
    """A member of staff who has been given no permission."""
    user = django_user_model.objects.create_user("staff", is_staff=True)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def dumps(settings):
    settings.DUMPS_FOLDER.mkdir(exist_ok=True)
    return settings.DUMPS_FOLDER


def test_files_from_the_dumps_folder(staff, workers, dumps):
    names = [path.name for path in in_parts(dumps, 2)]
    response = staff.post(ADD, {"paths": names, "name": NAME, "links_only": "on"})
    assert response.url == (job := Job.objects.get()).get_absolute_url()
    assert (ended(job).result["articles"], job.owner.username) == (16, "staff")


def test_nothing_outside_the_dumps_folder_is_read(staff, dumps, tmp_path):
    outside = write_dump(tmp_path / "outside.xml", TINY)
    (dumps / "link.xml").symlink_to(outside)
    (dumps / "linked").symlink_to(tmp_path)
    for path in (str(outside), f"../../..{outside}", "link.xml", "linked/outside.xml"):
        assert "Select a valid choice" in staff.post(ADD, {"paths": [path]}).text
    assert not Job.objects.exists()


def test_one_click_downloads_a_wiki_under_its_own_name(staff, workers, settings, tmp_path):
    assert 'value="zoowiki"' in staff.get(ADD, {"wiki": "zoowiki"}).text
    with serving_mirror() as mirror:
        settings.DUMP_MIRROR = mirror.url
        dump = bz2.compress(write_dump(tmp_path / "dump.xml", TINY).read_bytes())
        mirror.publish("zoowiki", "20260101", {"zoowiki-20260101-pages-articles.xml.bz2": dump})
        assert "no wiki named zzwiki" in staff.post(ADD, {"wiki": "zzwiki"}).text
        staff.post(ADD, {"wiki": "zoowiki", "links_only": "on"})
        assert ended(Job.objects.get()).state == State.DONE
    assert "zoowiki" in library.names()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"wiki": "simplewiki"}, "Give one source"),
        ({"name": "../x"}, "name is up to 64"),
        ({}, "Another job"),
    ],
)
def test_a_refused_upload_is_not_kept(staff, fields, complaint):
    Job.objects.create(kind="ingest", subject=ingest.subject(NAME), state=State.RUNNING)
    upload = SimpleUploadedFile(f"{NAME}-2026.xml", b"<mediawiki>")
    assert complaint in staff.post(ADD, {"upload": [upload], **fields}).text
    assert not list(sources.work_folder(NAME).glob("*"))


def test_the_record_can_be_browsed_and_deleted_but_not_edited(staff, tmp_path):
    jobs.run_here(ingest.draft(NAME, sources.files(in_parts(tmp_path, 1)), links_only=True))
    car = Term.objects.get(title="Car")

    def listed(model, **query):
        return staff.get(reverse(f"admin:relatedness_{model}_changelist"), query).context["cl"].result_list

    assert [build.name for build in listed("build")] == [NAME]
    assert len(listed("term")) == 17
    assert list(listed("term", q="automobile")) == [car]
    assert {link.target.title for link in listed("link", source=car.pk)} == {"Engine", "Road", "Jaguar Cars"}
    assert len(listed("link", q="car")) == 3
    assert [category.title for category in listed("category", q="feli")] == ["Felines"]

    page = reverse("admin:relatedness_term_change", args=[car.pk])
    assert "Transport" in staff.get(page).text
    assert staff.post(page, {"title": "Cart"}).status_code == 403

    staff.post(reverse("admin:relatedness_build_delete", args=[Build.objects.get().pk]), {"post": "yes"})
    assert NAME not in library.names()
    assert not leftovers()
    assert not listed("term")
