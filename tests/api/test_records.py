"""Datasets, runs and jobs."""

import gzip
import time

from django.core.files.uploadedfile import SimpleUploadedFile

from relatedness import jobs
from relatedness.core.evaluation.judgements import Rejected
from tests.benchmarks import run_here, store

PAIRS = b"w1,w2,similarity,relatedness\ncat,dog,7,8\ncat,car,1,2\ncar,road,2,9\nmilk,,3,3\n"
JSON = "application/json"


def upload(client, **fields):
    return client.post("/api/v1/datasets", {"file": SimpleUploadedFile("pilot.csv", PAIRS), **fields})


def test_a_dataset_is_its_owners_until_shared(client, client_of):
    owner, other = client_of("owner"), client_of("other")
    assert "give the field score_column" in upload(owner).json()["error"]
    made = upload(owner, score_column="relatedness", header="").json()
    assert (made["name"], made["size"], made["rejected"]) == (
        "pilot",
        3,
        [{"line": 5, "reason": "a term is missing"}],
    )
    address = f"/api/v1/datasets/{made['id']}"
    pairs = owner.get(f"{address}/pairs?offset=1&limit=1").json()
    assert pairs == {"count": 3, "items": [{"a": "cat", "b": "car", "human": 2}]}
    assert other.get(address).status_code == client.get(f"{address}/pairs").status_code == 404
    assert other.post("/api/v1/runs", {"datasets": [made["id"]]}, JSON).status_code == 404

    owner.patch(address, {"shared": True}, JSON)
    assert client.get("/api/v1/datasets").json()["items"][0]["checksum"] == made["checksum"]
    assert (
        other.patch(address, {"shared": False}, JSON).status_code == other.delete(address).status_code == 404
    )
    assert (owner.delete(address).status_code, owner.get(address).status_code) == (204, 404)


def test_many_rejected_lines_come_in_pages(client, db):
    dataset = store(shared=True, rejected=[Rejected(line, "no score", "") for line in range(2_500)])
    found = client.get(f"/api/v1/datasets/{dataset.pk}").json()
    assert (found["rejected_count"], len(found["rejected"])) == (2_500, 1_000)
    last = client.get(f"/api/v1/datasets/{dataset.pk}/rejected?offset=2499").json()
    assert last == {"count": 2_500, "items": [{"line": 2_499, "reason": "no score"}]}


def test_a_malformed_form_gets_the_usual_error(client_of):
    response = client_of("owner").post("/api/v1/datasets", b"x", "multipart/form-data")
    assert response.status_code == 400 and "malformed" in response.json()["error"]


def test_a_session_cannot_write(admin_client):
    assert upload(admin_client, score_column="3").status_code == 401


def test_a_run_from_start_to_end(workers, client, client_of, tiny, install):
    install(tiny)
    owner = client_of("owner")
    new = {
        "datasets": [upload(owner, score_column="4").json()["id"]],
        "wikis": ["tiny"],
        "measures": ["aspl"],
    }
    job = owner.post("/api/v1/runs", new, JSON).json()
    address, run = f"/api/v1/jobs/{job['id']}", f"/api/v1/runs/{job['runs'][0]}"
    deadline = time.monotonic() + 120
    while not owner.get(address).json()["finished"] and time.monotonic() < deadline:
        time.sleep(0.1)

    assert owner.post(f"{address}/cancel").json()["state"] == "done"
    assert owner.post(f"{address}/retry").status_code == 400
    assert owner.get(run).json()["pairs"][2] == {"a": "car", "b": "road", "human": 9, "scores": {"aspl": 0.5}}
    assert owner.get("/api/v1/runs").json()["items"][0]["results"]["aspl"]["scored"] == 3
    assert (owner.get("/api/v1/jobs").json()["count"], client.get("/api/v1/jobs").json()["count"]) == (1, 0)
    assert client.get(run).status_code == client.get(address).status_code == 404
    assert (owner.delete(run).status_code, owner.get(run).status_code) == (204, 404)


def test_scores_and_vectors_join_a_copy_of_a_run(client_of, django_user_model, tiny, install, monkeypatch):
    install(tiny)
    monkeypatch.setattr(jobs, "submit", jobs.run_here)
    client, owner = client_of("owner"), django_user_model.objects.get()
    run = run_here(store(owner=owner), owner=owner)

    def add(data, **fields):
        sent = {"name": "mine", "file": SimpleUploadedFile("mine", data), **fields}
        answer = client.post(f"/api/v1/runs/{run.pk}/systems", sent).json()
        return answer.get("error") or client.get(f"/api/v1/runs/{answer['runs'][0]}").json()

    scores = b"word1,word2,human,prediction\ncat,dog,8,.1\ntiger,cat,9,.2\ncar,road,7,.3"
    assert "give the field scores_column" in add(scores)
    assert "own measures" in add(scores, name="WLM")
    assert add(scores, scores_column="prediction")["pairs"][0]["scores"]["mine"] == 0.1
    assert add(gzip.compress(b"cat 1 0\ndog 3 4\n"), vectors=True)["pairs"][0]["scores"]["mine"] == 0.6
