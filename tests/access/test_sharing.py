"""Every sequence of share, unshare, copy and delete, by two accounts, against a model of the rules.

The walk tries every act in every state that can be reached, and checks that the site then holds just what the
model does. So a longer sequence can only come back to a state that was checked.
"""

import json
import re
from itertools import product
from typing import NamedTuple

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from relatedness import deleting, jobs
from relatedness.jobs import benchmark, papers
from relatedness.jobs.steps import run_step
from relatedness.models.datasets import Dataset, DatasetContent
from relatedness.models.jobs import Job
from relatedness.models.runs import Part, Run
from tests.benchmarks import PAIRS, run_here, store

TERM, NAME = "confidential", "Unpublished"
ACCOUNTS = ["ann", "bob"]
OTHER = {"ann": "bob", "bob": "ann"}
PRIVATE, SHARED, GONE = "private", "shared", "gone"


class State(NamedTuple):
    """Ann's dataset, and each account's one run of it."""

    dataset: str
    ann: str
    bob: str
    closed: bool = False  # Ann's account is deleted.

    def sees_pairs(self, who):
        return self.dataset == SHARED or (self.dataset == PRIVATE and who == "ann")

    def sees_run(self, who, owner):
        return getattr(self, owner) == SHARED or (getattr(self, owner) == PRIVATE and who == owner)

    def after(self, who, act, thing):
        if act == "close":
            return self._replace(dataset=GONE, ann=GONE, closed=True)
        if act == "copy":
            return (
                self._replace(**{who: PRIVATE})
                if self.sees_run(who, thing) and self.sees_pairs(who)
                else self
            )
        if who != ("ann" if thing == "dataset" else thing) or getattr(self, thing) == GONE:
            return self
        if (act, thing) == ("delete", "dataset"):
            return self._replace(dataset=GONE, ann=GONE)
        if (act, thing, self.dataset, self.ann) == ("unshare", "dataset", SHARED, SHARED):
            return self._replace(dataset=PRIVATE, ann=PRIVATE)
        return self._replace(**{thing: {"share": SHARED, "unshare": PRIVATE, "delete": GONE}[act]})

    def acts(self):
        present = ["bob"] if self.closed else ACCOUNTS
        yield from product(present, ["share", "unshare", "delete"], ["dataset", *ACCOUNTS])
        yield from ((who, "copy", OTHER[who]) for who in present if getattr(self, who) == GONE)
        if not self.closed:
            yield "staff", "close", "ann"


def finish(job):
    for step in job.steps.all():
        run_step(job.pk, step.number)
    job.refresh_from_db()
    return job


class Site:
    def __init__(self):
        self.users = {name: User.objects.create_user(name) for name in ACCOUNTS}
        self.users["staff"] = User.objects.create_superuser("staff")
        self.clients = {name: Client() for name in [*self.users, "visitor"]}
        for name, user in self.users.items():
            self.clients[name].force_login(user)
        self.dataset = store(NAME, [*PAIRS, (TERM, "cat", 4)], self.users["ann"])
        self.figure = run_here(self.dataset, ["fwlvsm"], owner=self.users["ann"]).results["fwlvsm"][
            "spearman"
        ]

    def run_of(self, who):
        return Run.objects.filter(owner=self.users[who].pk).values_list("pk", flat=True).first() or 0

    def do(self, who, act, thing):
        post = self.clients[who].post
        if act == "close":
            return post(f"/admin/auth/user/{self.users[thing].pk}/delete/", {"post": "yes"})
        address = f"/datasets/{self.dataset.pk}" if thing == "dataset" else f"/runs/{self.run_of(thing)}"
        if act == "copy":
            scores = SimpleUploadedFile("mine.txt", "\n".join(map(str, range(self.dataset.size))).encode())
            if post(f"{address}/add-system/", {"name": f"{who}-system", "file": scores}).status_code == 302:
                finish(Job.objects.first())
        elif act == "delete":
            post(f"{address}/delete/")
        else:
            post(f"{address}/share/", {"shared": "yes" if act == "share" else "no"})

    def state(self):
        rows = [Dataset.objects, *(Run.objects.filter(owner=self.users[who].pk) for who in ACCOUNTS)]
        found = [[SHARED if row.shared else PRIVATE for row in each.all()] or [GONE] for each in rows]
        return State(*(only for (only,) in found), not User.objects.filter(username="ann").exists())

    def check(self, state, who):
        def get(address):
            response = self.clients[who].get(address)
            assert response.status_code in (200, 404)
            return response.getvalue().decode() if response.status_code == 200 else ""

        lists = ["/datasets/", "/runs/", "/runs/leaderboard/", "/jobs/", "/api/v1/runs", "/api/v1/jobs"]
        seen = [get(address) for address in lists]
        for address in (f"/datasets/{self.dataset.pk}/", f"/api/v1/datasets/{self.dataset.pk}/pairs"):
            assert (TERM in get(address)) == state.sees_pairs(who)
        for owner in ACCOUNTS:
            run, visible = self.run_of(owner), state.sees_run(who, owner)
            record = get(f"/api/v1/runs/{run}")
            with_pairs = [record, get(f"/runs/{run}/"), get(f"/runs/{run}/export/pairs.csv")]
            assert {TERM in text for text in with_pairs} == {visible and state.sees_pairs(who)}
            assert bool(record) == bool(with_pairs[1]) == visible
            if visible:
                assert json.loads(record)["results"]["fwlvsm"]["spearman"] == self.figure
            seen += [*with_pairs, get(f"/runs/{run}/export/results.tex")]
        everything = "".join(seen)
        assert state.sees_pairs(who) or TERM not in everything
        assert who in ACCOUNTS or SHARED in (state.dataset, state.ann) or NAME not in everything
        assert who == "bob" or state.bob == SHARED or "bob-system" not in everything
        if who == "bob" and state.bob != GONE:
            assert get(f"/runs/{self.run_of(who)}/export/scores.csv").endswith(",13.0\r\n")


@pytest.fixture
def site(db, tiny, install, settings):
    settings.RATE_LIMIT = 0
    install(tiny)
    return Site()


def test_every_sequence_of_sharing_unsharing_copying_and_deleting(site):
    reached = set()

    def walk(state, history):
        reached.add(state)
        for who in ["visitor", "staff", "bob", *([] if state.closed else ["ann"])]:
            site.check(state, who)
        if state.dataset == GONE:
            assert not DatasetContent.objects.exists()
            assert TERM not in str(list(Part.objects.values()))
            assert Dataset.with_deleted.exists() == (state.bob != GONE)
        for act in state.acts():
            with transaction.atomic():
                site.do(*act)
                expected = state.after(*act)
                assert site.state() == expected, [*history, act]
                if expected not in reached:
                    walk(expected, [*history, act])
                transaction.set_rollback(True)

    walk(State(PRIVATE, PRIVATE, GONE), [])
    assert len(reached) == 2 * 3 * 3 + 3 + 3


def test_every_way_to_start_a_run_makes_a_private_one(site):
    site.dataset.share(True)
    (run := Run.objects.get()).share(True)
    asked = {"datasets": [site.dataset.pk], "wikis": ["tiny"], "measures": ["aspl"]}
    site.clients["ann"].post("/runs/new/", asked)
    site.clients["ann"].post(f"/runs/{run.pk}/again/")
    site.clients["ann"].post("/papers/", asked | {"wiki": "tiny"})
    run_here(store("The site’s own", shared=True))
    assert (Run.objects.count(), Run.objects.get(shared=True)) == (4, run)
    assert (Job.objects.count(), Job.objects.filter(public=True).count()) == (5, 0)


def test_staff_who_unshare_the_sites_dataset_hide_their_own_results_on_it(site):
    dataset = store("The site’s own", shared=True)
    run = finish(benchmark.start(site.users["staff"], [dataset], ["tiny"], ["fwlvsm"])).runs.get()
    run.share(True)
    site.clients["staff"].post(f"/datasets/{dataset.pk}/share/", {"shared": "no"})
    assert site.clients["visitor"].get(f"/runs/{run.pk}/").status_code == 404


def test_work_that_was_waiting_finishes_before_deleted_pairs_are_erased(site):
    site.dataset.share(True)
    waiting = [
        benchmark.start(site.users["bob"], [site.dataset], ["tiny"], ["fwlvsm"]),
        papers.start(site.users["bob"], "tiny", [site.dataset]),
    ]
    deleting.delete_dataset(site.dataset)
    assert site.clients["bob"].get(f"/runs/{site.run_of('bob')}/pairs/1/").status_code == 404
    assert [finish(job).state for job in waiting] == ["done", "done"]
    assert Run.objects.get().results["fwlvsm"]["spearman"] == site.figure
    assert not DatasetContent.objects.exists()


def test_papers_results_keep_their_rows_and_their_privacy(site):
    site.dataset.share(True)
    job = finish(papers.start(site.users["bob"], "tiny", [site.dataset, store("Public", shared=True)]))
    bob, visitor, export = site.clients["bob"], site.clients["visitor"], f"/papers/{job.pk}/results.json"
    before = bob.get(export).json()
    site.do("ann", "delete", "dataset")
    assert bob.get(export).json() == before
    assert visitor.get(export).status_code == site.clients["staff"].get(export).status_code == 404

    bob.post(f"/papers/{job.pk}/share/", {"shared": "yes"})
    assert visitor.get(export).json()["datasets"][0]["measures"] == before["datasets"][0]["measures"]
    assert NAME not in visitor.get(export).text + visitor.get("/papers/").text
    bob.post(f"/papers/{job.pk}/share/", {"shared": "no"})
    assert visitor.get(export).status_code == 404
    bob.post(f"/papers/{job.pk}/delete/")
    assert not Dataset.with_deleted.filter(name=NAME).exists()


def test_staff_read_no_private_name_and_get_no_link_that_they_cannot_follow(site):
    job, ann, staff = Job.objects.get(), site.clients["ann"], site.clients["staff"]
    pages = [job.get_absolute_url(), "/admin/relatedness/job/", f"/admin/auth/user/{job.owner_id}/delete/"]
    assert not [page for page in pages if NAME in staff.get(page).text]
    assert NAME in ann.get(pages[0]).text
    assert ["See the result" in each.get(pages[0]).text for each in (ann, staff)] == [True, False]
    site.do("ann", "delete", "ann")
    assert "See the result" not in ann.get(pages[0]).text


def test_a_batch_leads_to_the_runs_that_are_left(site):
    datasets = [site.dataset, store("Second", owner=site.users["ann"])]
    job = jobs.run_here(benchmark.draft(site.users["ann"], datasets, ["tiny"], ["aspl"]))
    deleting.delete_dataset(site.dataset)
    page = site.clients["ann"].get(job.get_absolute_url()).text
    assert site.clients["ann"].get(re.search('href="([^"]+)">See the result', page)[1]).status_code == 200
