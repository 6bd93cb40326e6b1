import json
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse

from relatedness import jobs
from relatedness.core.evaluation.reader import read_pairs
from relatedness.jobs import benchmark, papers
from relatedness.models.accounts import ApiToken
from relatedness.models.datasets import Dataset, Draft

PAIRS = b"a,b,score\ncat,dog,8\ncar,road,7\nmilk,cheese,6\ncat,engine,1\n"
PRIVATE_PAIRS = PAIRS + b"confidential,cat,2\n"


class Visitors:
    """Four people, and the private things of one of them. Whatever a request changes is rolled back."""

    def __init__(self):
        self.client, self.sessions, self.tokens = Client(), {}, {}
        for role in ["other", "staff", "owner"]:
            user = User.objects.create_user(role, is_staff=role == "staff", is_superuser=role == "staff")
            self.client.cookies.clear()
            self.client.force_login(user)
            self.sessions[role] = self.client.session.session_key
            self.tokens[role] = ApiToken.issue(user, name="mine")
        dataset = Dataset.objects.store(read_pairs(PRIVATE_PAIRS), "Unpublished", user)
        job = jobs.run_here(benchmark.draft(user, [dataset], ["tiny"], ["fwlvsm", "aspl"]))
        self.ids = {
            "DATASET": dataset.pk,
            "DRAFT": Draft.objects.keep(user, "pairs.csv", PRIVATE_PAIRS, None).pk,
            "JOB": job.pk,
            "RUN": job.runs.get().pk,
            "PAPERS": papers.start(user, "tiny", [dataset]).pk,
            "TOKEN": ApiToken.objects.get(user=user).pk,
        }

    def url(self, name, path):
        return reverse(name, kwargs=self._filled(path))

    def ask(self, role, method, url, fields, with_token=True):
        self.client.cookies.clear()
        self.client.defaults.clear()
        if role != "stranger":
            self.client.cookies["sessionid"] = self.sessions[role]
            if url.startswith("/api/") and with_token:
                self.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {self.tokens[role]}"
        with transaction.atomic():
            response = self._send(method, url, self._filled(fields))
            response.body = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        return response

    def _send(self, method, url, fields):
        if method == "GET":
            return self.client.get(url, fields)
        if url.startswith("/api/") and "file" not in fields:
            return self.client.generic(method, url, json.dumps(fields), "application/json")
        if method == "POST":
            return self.client.post(url, fields)
        return self.client.generic(method, f"{url}?{urlencode(fields)}")

    def _filled(self, value):
        if isinstance(value, dict):
            return {name: self._filled(each) for name, each in value.items()}
        if isinstance(value, list):
            return [self._filled(each) for each in value]
        return SimpleUploadedFile("pairs.csv", PAIRS) if value == "FILE" else self.ids.get(value, value)


@pytest.fixture
def visitors(db, tiny, install, settings):
    settings.RATE_LIMIT = 0
    install(tiny)
    return Visitors()
