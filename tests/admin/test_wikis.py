import bz2
import html

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template.defaultfilters import filesizeformat
from django.urls import reverse

from relatedness import jobs
from relatedness.core.config import home
from relatedness.core.ingest.writer import export
from relatedness.core.storage import library
from relatedness.jobs import contact, ingest, sources
from relatedness.models.jobs import Job, State
from relatedness.models.wikis import Build, Category, Term
from tests.ingests import NAME, ended, in_parts, leftovers
from tests.mirror import serving_mirror
from tests.wikis import TINY, write_dump

BASE = "https://wiki.example/wiki/Main_Page"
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


def uploaded(pages=TINY, name="dump.xml", **site):
    return SimpleUploadedFile(name, b"".join(export(pages.items(), base=BASE, **site)))


def plan(staff, **fields):
    """The page that shows what an ingest will need."""
    page = staff.post(ADD, fields, follow=True)
    assert page.redirect_chain, page.context["form"].errors
    return page


def start(staff, page, **fields):
    return staff.post(page.redirect_chain[-1][0], {"name": page.context["form"]["name"].value(), **fields})


def load(tmp_path, name=NAME):
    jobs.run_here(ingest.draft(name, sources.files(in_parts(tmp_path, 1)), links_only=True))
    return Build.objects.get(name=name)


def test_all_the_parts_in_the_dumps_folder_take_one_tick(staff, workers, dumps):
    in_parts(dumps, 3)
    assert "All of part*.xml (3 files" in staff.get(ADD).text
    assert "lacks part 1, between" in staff.post(ADD, {"paths": ["part0.xml", "part2.xml"]}).text
    page = plan(staff, paths=["part*.xml"], name=NAME, links_only="on")
    assert not Job.objects.active()
    urls = {start(staff, page).url for _click in range(2)}
    assert urls == {(job := Job.objects.get()).get_absolute_url()}
    assert (ended(job).result["articles"], job.owner.username) == (16, "staff")


def test_nothing_outside_the_dumps_folder_is_read(staff, dumps, tmp_path):
    outside = write_dump(tmp_path / "outside.xml", TINY)
    (dumps / "link.xml").symlink_to(outside)
    (dumps / "linked").symlink_to(tmp_path)
    for path in (str(outside), f"../../..{outside}", "link.xml", "linked/outside.xml"):
        assert "Select a valid choice" in staff.post(ADD, {"paths": [path]}).text
    assert not Job.objects.exists()


def test_a_download_asks_for_a_contact_once_and_shows_its_needs_first(staff, workers, settings, request):
    request.addfinalizer((home() / contact.FILE).unlink)
    assert 'value="zoowiki"' in staff.get(ADD, {"wiki": "zoowiki"}).text
    with serving_mirror() as mirror:
        settings.DUMP_MIRROR, mirror.wants_contact = mirror.url, True
        dump = bz2.compress(uploaded().read())
        mirror.publish("zoowiki", "20260101", {"zoowiki-20260101-pages-articles.xml.bz2": dump})
        assert "whom to contact" in staff.post(ADD, {"wiki": "zoowiki"}).text
        assert "Give an e-mail address" in staff.post(ADD, {"wiki": "zoowiki", "contact": "me"}).text
        assert not mirror.requests
        assert "no wiki named zzwiki" in staff.post(ADD, {"wiki": "zzwiki", "contact": "me@example.org"}).text
        page = plan(staff, wiki="ZooWiki", links_only="on")
        for fact in ("2026-01-01", f"{filesizeformat(len(dump))}, to download", "is free", "About 1 min"):
            assert fact in page.text
        assert not any(request.path.endswith(".bz2") for request in mirror.requests)
        start(staff, page)
        assert ended(Job.objects.get()).state == State.DONE
    assert all(request.agent.endswith("(me@example.org)") for request in mirror.requests)
    assert "zoowiki" in library.names()


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"wiki": "simplewiki"}, "Give one source"),
        ({"name": "../x"}, "name is up to 64"),
        ({"upload": SimpleUploadedFile("paper.xml", b"%PDF")}, "paper.xml is a PDF"),
    ],
)
def test_a_refused_upload_is_not_kept(staff, fields, complaint):
    assert complaint in staff.post(ADD, {"upload": uploaded(), **fields}).text
    assert not list(home().glob("work/*"))


def test_nor_is_a_cancelled_one(staff):
    start(staff, plan(staff, upload=uploaded()), cancel="Cancel")
    assert not list(home().glob("work/*")) and not Job.objects.exists()


def test_an_upload_that_may_not_replace_a_wiki_needs_no_second_upload(staff, workers, tmp_path):
    load(tmp_path)
    page = plan(staff, upload=uploaded({"Cat": "[[Dog]]"}, sitename="Other"), name="Zoo", links_only="on")
    assert "16 articles" in page.text
    assert "this dump is from Other" in start(staff, page).text
    start(staff, page, name="other")
    assert ended(Job.objects.first()).state == State.DONE

    start(staff, plan(staff, upload=uploaded({"Cat": "[[Dog]]"}), name=NAME, links_only="on"))
    failed = ended(Job.objects.first())
    again = reverse("admin:relatedness_build_start", args=[failed.pk])
    assert "this dump has only 1" in failed.error and again in staff.get(failed.get_absolute_url()).text
    start(staff, staff.post(again, {"again": ""}, follow=True), replace="on")
    assert ended(Job.objects.first()).state == State.DONE
    assert library.manifest_of(NAME).articles == 1
    assert not list(home().glob("work/*"))

    page = staff.get(failed.get_absolute_url()).text
    assert "dump.xml is no longer kept" in page and "Retry</button>" not in page
    assert "no longer kept" in staff.post(reverse("jobs:retry", args=[failed.pk])).text


def test_a_deletion_says_and_logs_only_what_happened(staff, tmp_path):
    busy, free = load(tmp_path), load(tmp_path, "free")
    Job.objects.create(kind="ingest", title="Its ingest", subject=ingest.subject(NAME), state=State.RUNNING)
    one, many = (
        reverse("admin:relatedness_build_delete", args=[busy.pk]),
        reverse("admin:relatedness_build_changelist"),
    )
    chosen = {"action": "delete_selected", "_selected_action": [busy.pk, free.pk]}
    for page in (staff.get(one), staff.post(many, chosen | {"index": 0})):
        assert "runs and Papers results stay" in page.text and "Its ingest" in page.text

    def told(address, fields):
        page = staff.post(address, fields | {"post": "yes"}, follow=True)
        return [str(message).partition(".")[0] for message in page.context["messages"]]

    assert told(one, {}) == ["The wiki zoo was not deleted"]
    assert told(many, chosen) == ["The wiki free was deleted", "The wiki zoo was not deleted"]
    assert [entry.object_repr for entry in LogEntry.objects.all()] == ["free"]
    assert not leftovers() and "free" not in library.names() and NAME in library.names()


def test_the_record_can_be_browsed_but_not_edited(staff, tmp_path):
    build = load(tmp_path)
    car = Term.objects.get(title="Car")

    def page(model, **query):
        return staff.get(reverse(f"admin:relatedness_{model}_changelist"), query)

    def listed(model, **query):
        return page(model, **query).context["cl"].result_list

    assert [build.name for build in listed("build")] == [NAME]
    assert [len(listed("term", kind=kind)) for kind in ("", "articles", "wanted")] == [17, 16, 1]
    assert "16 articles, and 1 wanted" in page("term").text
    assert len(listed("link", kind="articles")) == build.manifest["links"] == len(listed("link")) - 2
    assert list(listed("term", q="automobile", wiki="Zoo")) == [car]
    assert {link.target.title for link in listed("link", source=car.pk)} == {"Engine", "Road", "Jaguar Cars"}
    assert 'href="?wiki=zoo"' in page("link", source=car.pk, wiki=NAME).text.partition("By source")[2]
    assert {link.source.title for link in listed("link", source=car.pk, q="dog")} == {"Dog"}
    assert (page("link", target=car.pk).status_code, page("link", source="x").status_code) == (400, 200)
    assert "no wiki named 'other'" in html.unescape(page("term", wiki="other").text)
    assert [category.title for category in listed("category", q="feli")] == ["Felines"]
    felines = Category.objects.get(title="Felines")
    assert "Animals" in staff.get(reverse("admin:relatedness_category_change", args=[felines.pk])).text

    address = reverse("admin:relatedness_term_change", args=[car.pk])
    assert "Transport" in staff.get(address).text
    assert staff.post(address, {"title": "Cart"}).status_code == 403
