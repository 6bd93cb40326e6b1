"""A form that is sent twice acts once."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from relatedness.jobs import broker
from relatedness.models.accounts import ApiToken
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Run
from tests.benchmarks import run_here, store

PAGE = {"csrfmiddlewaretoken": "as one page had it"}


@pytest.fixture
def dataset(admin_user, install, tiny):
    install(tiny)
    return store(owner=admin_user)


def test_two_clicks_at_the_same_moment_start_one_run(transactional_db, admin_client, dataset, monkeypatch):
    monkeypatch.setattr(broker, "send", lambda job: None)
    asked = {"datasets": [dataset.pk], "wikis": ["tiny"], "measures": ["aspl"]}

    def click(token):
        client = Client()
        client.cookies.update(admin_client.cookies)
        try:
            return client.post("/runs/new/", asked | token).url
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(click, [PAGE] * 4)) == {Run.objects.get().get_absolute_url()}
        pool.submit(click, {"csrfmiddlewaretoken": "the page, loaded again"}).result()
    assert Run.objects.count() == 2


def test_repeating_and_deleting_twice_end_where_the_first_did(admin_client, admin_user, dataset):
    run = run_here(dataset, owner=admin_user)
    for act, left in [("again", 2), ("delete", 1)]:
        first, second = (admin_client.post(f"/runs/{run.pk}/{act}/", PAGE) for _ in range(2))
        assert (second.url, Run.objects.count()) == (first.url, left)


def test_saving_twice_or_going_back_leads_to_the_one_dataset(admin_client):
    file = SimpleUploadedFile("pilot.csv", b"cat,dog,8\ncar,road,7\ncat,car,1\n")
    preview = admin_client.post("/datasets/upload/", {"file": file}).url
    answers = [admin_client.post(preview, {"name": name}) for name in ("Pilot", "Again")]
    ends = {answer.url for answer in [*answers, admin_client.get(preview)]}
    assert ends == {Dataset.objects.get().get_absolute_url()}


def test_a_token_is_made_once(admin_client):
    for _ in range(2):
        assert admin_client.post("/accounts/tokens/", PAGE | {"name": "mine"}).url == "/accounts/tokens/"
    assert ApiToken.user_of(admin_client.get("/accounts/tokens/").context["secret"])
    assert ApiToken.objects.count() == 1
