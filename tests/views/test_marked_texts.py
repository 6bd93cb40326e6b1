import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

import relatedness
from relatedness import deleting
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.marked_texts import read_marked_texts
from relatedness.jobs.steps import run_step
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Part, Run
from tests.benchmarks import run_here, store

TEXT = "A tiger drinks milk near <b>\0, an engine, a road sign and Zed Quux, quietly."


def mark(written, title):
    return {"start": TEXT.index(written), "end": TEXT.index(written) + len(written), "title": title}


MARKS = [
    mark("tiger", "tiger"),
    mark("milk", "Cheese"),
    mark("near", "Road"),
    mark("engine", None),
    mark("a road sign", "No such article"),
    mark("Zed Quux", "Automobile"),
    mark("quietly", None),
]
FILE = (json.dumps({"text": TEXT, "mentions": MARKS}) + '\n{"text": "a cat", "mentions": []}\n').encode()


@pytest.fixture
def owner(db, install, tiny, client, django_user_model):
    install(tiny)
    client.force_login(user := django_user_model.objects.create(username="owner"))
    return user


@pytest.fixture
def run(owner):
    return run_here(Dataset.objects.store(read_marked_texts(FILE), "Marked", owner), owner=owner)


def test_each_kind_of_error_is_counted(run):
    result = run.results["link"]
    assert {kind: count for kind, count in result["verdicts"].items() if count} == {
        "right": 1,
        "wrong article": 1,
        "missed": 1,
        "has no article": 1,
        "piece linked": 1,
        "taken for an unknown name": 1,
        "rightly unlinked": 1,
    }
    assert (result["precision"], result["recall"], result["f1"]) == (1 / 4, 1 / 4, 2 / (4 + 4))
    assert result["absent_titles"] == 1
    assert run.as_json()["errors"][0]["links"][0]["title"] == "Milk"


def test_python_gives_the_run_that_the_site_keeps(run, tiny, tmp_path):
    (file := tmp_path / "marked.jsonl").write_bytes(FILE)
    [ours], kept = relatedness.benchmark(file, wiki=tiny), run.as_json()
    assert ours["results"]["link"] | {"seconds": 0} == kept["results"]["link"] | {"seconds": 0}
    assert json.loads(json.dumps(ours["errors"])) == kept["errors"]
    assert ours["dataset"]["checksum"] == kept["dataset"]["checksum"]
    assert relatedness.leaderboard([ours]).columns == []
    with pytest.raises(Refusal, match="test the linker"):
        relatedness.benchmark([file, "ws353"], wiki=tiny)


def test_a_file_goes_from_upload_to_its_errors_in_the_text(client, owner):
    preview = client.post("/datasets/upload/", {"file": SimpleUploadedFile("news.jsonl", FILE)}).url
    assert "2 texts with 7 marked mentions" in client.get(preview).text
    assert "→ Cheese" in client.post(preview, {"name": "News"}, follow=True).text
    dataset = Dataset.objects.get()
    saved = client.get(f"/datasets/{dataset.pk}/pairs.csv").getvalue()
    assert read_marked_texts(saved) == read_marked_texts(FILE)

    page = client.post("/runs/new/", {"datasets": [dataset.pk], "wikis": ["tiny"]}).url
    assert "Errors by kind" not in client.get(page).text
    job = Run.objects.get().job
    for step in job.steps.all():
        run_step(job.pk, step.number)
    shown = client.get(page, {"kind": "wrong article"}).text
    assert "0.250" in shown and "<mark>milk</mark> near &lt;b&gt;" in shown and "<mark>engine" not in shown


def test_it_leaves_the_pages_of_pairs_alone(client, owner, run):
    run_here(store(owner=owner), owner=owner)
    for path in [
        "/",
        "/runs/",
        "/runs/leaderboard/",
        "/runs/new/",
        "/papers/",
        f"/runs/batches/{run.job_id}/",
    ]:
        assert client.get(path).status_code == 200
    assert "Marked" not in client.get("/runs/leaderboard/").text
    assert client.get(f"/runs/{run.pk}/pairs/1/").status_code == 400
    assert client.get(f"/runs/{run.pk}/export/results.tex").status_code == 404


def test_a_shared_run_of_private_texts_shows_only_its_figures(run):
    run.share(True)
    for path in [f"/runs/{run.pk}/", f"/runs/{run.pk}/export/results.json", f"/api/v1/runs/{run.pk}"]:
        shown = Client().get(path).getvalue().decode()
        assert "0.25" in shown and "Quux" not in shown and "Cheese" not in shown


def test_deleting_the_texts_erases_them_from_the_runs_of_others(run, django_user_model):
    other = run_here(run.dataset, owner=django_user_model.objects.create(username="other"))
    deleting.delete_dataset(run.dataset)
    assert list(Part.objects.values_list("run", "titles")) == [(other.pk, [])]


def test_the_shell_runs_them_too(transactional_db, install, tiny, wikirel, tmp_path):
    install(tiny)
    (file := tmp_path / "news.jsonl").write_bytes(FILE)
    record = json.loads(wikirel("benchmark", file, "--wiki", "tiny", "--json").stdout)
    assert (record["results"]["link"]["f1"], len(record["errors"])) == (0.25, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a cat"}', 'no list of "mentions"'),
        ('{"text": "a cat", "mentions": [{"start": 2, "end": 6, "title": "Cat"}]}', "no part of its text"),
        ('{"text": "a cat", "mentions": [{"start": 2, "end": 5}]}', '"title", which may be null'),
        ('{"text": "a cat", "mentions": [{"start": 2, "end": 5, "title": null}]}', "No mention"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(line, cause):
    with pytest.raises(Refusal, match=cause):
        read_marked_texts(line.encode())
