from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from relatedness.core.evaluation.catalogue import DATA
from relatedness.core.evaluation.reader import read_pairs
from relatedness.models.accounts import ApiToken
from relatedness.models.datasets import DRAFTS_PER_USER, Dataset, Draft

UNTIDY = b"Pilot\nw1;w2;similarity;relatedness\n<b>cat</b>;dog;7,5;9\nsun;moon;2,25;8\nx;;1;1\n=A1;tea;3;1\n"


@pytest.fixture
def owner(client, django_user_model):
    client.force_login(user := django_user_model.objects.create_user("owner"))
    return user


def upload(client, data, **more):
    files = {
        name: SimpleUploadedFile("pilot.csv", content) for name, content in {"file": data, **more}.items()
    }
    return client.post(reverse("datasets:upload"), files).url


def test_an_ambiguous_file_goes_through_a_question_to_a_private_dataset(client, owner):
    preview = upload(client, UNTIDY)
    asked = client.get(preview)
    assert client.post(preview, {"name": "Too soon"}).status_code == 200 and not Dataset.objects.exists()
    answered = preview + dict(asked.context["answers"])["similarity"]
    shown = client.get(answered).text
    assert "A term is missing" in shown and "&lt;b&gt;cat" in shown and "<b>cat" not in shown

    assert "Pilot" in client.post(answered, {"name": "Pilot"}, follow=True).text
    dataset = Dataset.objects.get(owner=owner, shared=False)
    stored = dataset.judgements(with_rejected=True)
    assert list(stored.rows()) == [("<b>cat</b>", "dog", 7.5), ("sun", "moon", 2.25), ("=A1", "tea", 3)]
    assert ([line.line for line in stored.rejected], stored.checksum()) == ([5], dataset.checksum)
    assert not Draft.objects.get().data
    assert b"\n=A1" not in b"".join(client.get(reverse("datasets:download", args=[dataset.pk])))


def test_changing_a_column_in_the_browser(page, sign_in, owner):
    sign_in(owner)
    page.goto(reverse("datasets:upload"))
    page.set_input_files("[name=file]", {"name": "pilot.csv", "mimeType": "text/csv", "buffer": UNTIDY})
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("link", name="relatedness").click()
    page.get_by_text("1 to 9").wait_for()
    page.get_by_label("Name").fill("My pilot")
    page.get_by_label("Score").select_option("3")
    page.get_by_text("2.25 to 7.50").wait_for()
    page.get_by_label("Score").select_option("4")
    page.get_by_text("1 to 9").wait_for()
    page.route("**/*score_column=3*", lambda route: None)  # The preview is slow to come.
    page.get_by_label("Score").select_option("3")
    page.get_by_role("button", name="Save the dataset").click()
    page.get_by_text("The dataset is saved").wait_for()
    assert Dataset.objects.get(name="My pilot").judgements().human.tolist() == [7.5, 2.25, 3]


def test_documents_with_a_matrix(client, owner):
    client.post(
        upload(client, b"one two three four five\nsix 7 8 9 10\n", gold=b"1 .4\n0 1"), {"name": "Texts"}
    )
    assert Dataset.objects.get(kind="texts").judgements().human.tolist() == [0.4]


def test_a_copy_of_a_known_set_is_recognised(client, owner):
    lines = (DATA / "ws353.tsv").read_text().splitlines()[2:]
    preview = upload(client, "\n".join(reversed(lines)).upper().replace("\t", ";").encode())
    assert "This is WS-353" in client.get(preview).text
    client.post(preview, {"name": "Mine"})
    assert Dataset.objects.values_list("key", "credit").get() == ("ws353", "Finkelstein et al. 2002")


@pytest.mark.parametrize(
    ("data", "query", "cause"),
    [
        (b"", "", "empty"),
        (b"%PDF-1.4\n", "", "PDF"),
        (UNTIDY, "?encoding=🙂", "no encoding"),
        (b"cat,dog\nsun,moon", "", "Upload both files"),
        (UNTIDY, "?kind=other", "valid choice"),
        (UNTIDY, "?a_column=1&b_column=1", "different columns"),
        (UNTIDY, "?score_column=2", "no column"),
    ],
)
def test_the_preview_names_what_is_wrong(client, owner, data, query, cause):
    response = client.get(upload(client, data) + query)
    assert response.status_code < 500 and cause in unescape(response.text) and "--gold" not in response.text


def test_only_the_owner_sees_a_dataset_until_it_is_shared(client, owner, django_user_model):
    dataset = Dataset.objects.store(read_pairs(b"cat,dog,1"), "Secret", owner)
    detail, share, delete = (
        reverse(f"datasets:{name}", args=[dataset.pk]) for name in ("detail", "share", "delete")
    )
    preview, other = upload(client, UNTIDY), type(client)()
    other.force_login(django_user_model.objects.create_user("other", is_staff=True))
    assert other.get(detail).status_code == other.get(preview).status_code == 404
    assert "Secret" not in other.get(reverse("datasets:list")).text

    client.post(share, {"shared": "yes"})
    assert "Secret" in other.get(detail).text and "Secret" in other.get(reverse("datasets:list")).text
    assert other.post(share).status_code == other.post(delete).status_code == 404

    assert "for good" in client.get(delete).text and Dataset.objects.exists()
    client.post(delete)
    assert not Dataset.objects.exists()


def test_abandoned_uploads_do_not_pile_up(client, owner):
    for _ in range(DRAFTS_PER_USER + 2):
        upload(client, UNTIDY)
    assert Draft.objects.count() == DRAFTS_PER_USER


def test_the_api_page_uploads_a_file_as_it_offers_to(page, owner):
    secret = ApiToken.issue(owner, name="page")
    page.goto("/api/v1/docs")
    page.set_extra_http_headers({"Authorization": f"Bearer {secret}"})
    operation = page.locator(".opblock-post", has=page.locator('[data-path$="/datasets"]'))
    operation.locator(".opblock-summary-control").click()
    file = {"name": "pets.csv", "mimeType": "text/csv", "buffer": b"cat,dog,7\nsun,moon,2"}
    operation.locator('[data-property-name="file"] input[type=file]').set_input_files(file)
    with page.expect_response("**/datasets") as answer:
        operation.get_by_role("button", name="Execute").click()
    assert answer.value.status == 201, answer.value.text()
    assert Dataset.objects.values_list("name", "size", "credit", "shared").get() == ("pets", 2, "", False)
