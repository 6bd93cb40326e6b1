import itertools

import numpy as np
import pytest
from playwright.sync_api import expect

from relatedness.core.evaluation.correlation import spearman
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.jobs import papers, steps
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job

PAIRS = list(itertools.combinations(["cat", "dog", "tiger", "car", "engine", "bread", "zzyzx"], 2))
HUMAN = np.arange(len(PAIRS), 0, -1.0)


def store(name, owner, kind=Kind.WORDS):
    a, b = map(list, zip(*PAIRS, strict=True))
    return Dataset.objects.store(Judgements(a, b, HUMAN, kind), name, owner)


def finish(job):
    for step in job.steps.all():
        steps.run_step(job.pk, step.number)
    job.refresh_from_db()
    return job


@pytest.fixture
def owner(db, django_user_model, install, tiny):
    install(tiny)
    return django_user_model.objects.create_user("owner")


def test_before_any_run_the_published_figures_show(client, db):
    page = client.get("/papers/").text
    assert all(shown in page for shown in ["0.84", "3.84", "Wikipedia Miner", "not run", "MTurk-287"])


def test_starting_takes_an_account_and_a_visible_dataset(client, owner, django_user_model):
    form = {"wiki": "tiny", "datasets": [store("Secret", owner).pk]}
    assert client.post("/papers/", form).url.startswith("/accounts/")
    client.force_login(django_user_model.objects.create_user("other"))
    assert client.post("/papers/", form).status_code == 400
    client.force_login(owner)
    assert client.post("/papers/", form | {"wiki": "../tiny"}).status_code == 400
    assert not Job.objects.exists()


def test_results_are_private_until_shared(client, owner, tiny):
    dataset = store("<b>Secret</b>", owner)
    job = finish(papers.start(owner, "tiny", [dataset]))
    detail, export = f"/papers/{job.pk}/", f"/papers/{job.pk}/results.json"
    assert [client.get(url).status_code for url in (detail, export)] == [404, 404]
    assert "Secret" not in client.get("/papers/").text

    Job.objects.update(public=True)
    page, wlm = client.get(detail).text, client.get(export).json()["datasets"][0]["measures"]["wlm"]
    assert (wlm["value"], wlm["pairs"]) == (spearman(HUMAN, tiny.score(PAIRS, "wlm")), 15)
    assert f"{wlm['value']:.3f}" in page
    assert "&lt;b&gt;Secret" in page and "<b>Secret" not in page


def test_a_wiki_that_was_replaced_fails_the_job_with_its_cause(client, owner):
    job = papers.start(owner, "tiny", [store("Mine", owner)])
    Job.objects.filter(pk=job.pk).update(params={"wiki": {"name": "tiny", "build": "earlier"}})
    client.force_login(owner)
    assert "was ingested again" in client.get(f"/papers/{finish(job).pk}/").text


def test_one_click_runs_both_papers(workers, owner, page, sign_in):
    store("Words", owner), store("Texts", owner, Kind.TEXTS)
    sign_in(owner)
    page.goto("/papers/?wiki=tiny")
    page.get_by_role("checkbox", name="Words").check()
    page.get_by_label("Texts (").check()
    page.get_by_role("button", name="Run both").click()
    expect(page.locator(".js-plotly-plot")).to_have_count(5, timeout=120_000)
    expect(page.get_by_role("region", name="Text measures")).to_contain_text("Matching on ASPL")
    expect(page.get_by_text("this wiki knows too few of its pairs")).to_be_visible()
