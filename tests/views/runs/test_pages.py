import csv
import io
import json

import pytest
from django.urls import reverse
from scipy.stats import rankdata

from relatedness.catalogue import load_bundled
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.storage import library
from relatedness.jobs import benchmark
from relatedness.jobs.steps import run_step
from relatedness.models.datasets import Dataset
from relatedness.models.runs import Part, Run
from tests.benchmarks import MARKUP, PAIRS, run_here, store


@pytest.fixture
def owner(db, install, tiny, client, django_user_model):
    install(tiny)
    user = django_user_model.objects.create(username="owner")
    client.force_login(user)
    return user


@pytest.fixture
def run(owner):
    return run_here(store("R&D <i>set</i>", owner=owner), owner=owner)


def newest_finished():
    """The test's transaction hides its rows from workers, so the steps are run here."""
    job = Run.objects.first().job
    for step in job.steps.all():
        run_step(job.pk, step.number)
    return Run.objects.finished().filter(job=job).first()


def download(client, run, name):
    return client.get(reverse("runs:export", args=[run.pk, name])).getvalue().decode()


def listed(client, run, **query):
    response = client.get(
        run.get_absolute_url(), {"measure": "fwlvsm"} | query, headers={"HX-Target": "pairs"}
    )
    return [tuple(side["text"] for side in row["sides"]) for row in response.context["rows"]]


@pytest.mark.parametrize(
    "query", [{}, {"view": "common", "statistic": "pearson"}, {"view": "?", "page": "-1"}]
)
def test_the_page_has_every_chart_and_no_users_markup(client, run, query):
    page = client.get(run.get_absolute_url(), query).text
    assert page.count('<figure class="chart"') == 5
    assert "really better?" in page
    assert "<i>set" not in page
    assert "<b>x" not in page


def test_pairs_are_sorted_searched_and_linked(client, run):
    worst_first = listed(client, run)
    gaps = abs(rankdata(run.scores()["fwlvsm"][:-1]) - rankdata([human for *_, human in PAIRS[:-1]]))
    assert (worst_first[0], worst_first[-1]) == (PAIRS[gaps.argmax()][:2], (MARKUP, "cat"))
    assert listed(client, run, sort="-a")[0][0] == "tiger"
    assert listed(client, run, q="CAR", sort="line") == [("automobile", "engine"), ("car", "road")]
    assert listed(client, run, only="unscored") == [(MARKUP, "cat")]
    assert client.get(reverse("runs:pair", args=[run.pk, 1])).url == "/compare/?a=cat&b=dog&wiki=tiny"
    assert client.get(reverse("runs:pair", args=[run.pk, 14])).status_code == 404


def test_long_texts_are_posted_to_their_comparison(client, owner):
    texts = store(pairs=[("cat " * 900, "dog", 1), ("cat", "milk", 2)], owner=owner, kind=Kind.TEXTS)
    run = run_here(texts, ["overlap"], owner=owner)
    assert "Compare these texts" in client.get(reverse("runs:pair", args=[run.pk, 1])).text
    assert client.get(reverse("runs:pair", args=[run.pk, 2])).url.startswith(reverse("explore:texts"))


def test_exports_hold_the_runs_numbers(client, run):
    rho = run.results["aspl"]["spearman"]
    assert json.loads(download(client, run, "results.json"))["results"]["aspl"]["spearman"] == rho
    rows = csv.DictReader(io.StringIO(download(client, run, "results.csv")))
    assert {(row["measure"], row["view"]): row["spearman"] for row in rows}["aspl", "all"] == str(rho)
    assert download(client, run, "pairs.csv").endswith(f"'{MARKUP},cat,3.0,,\r\n")
    assert "aspl,jungle,wanted" in download(client, run, "unknown.csv")
    table = download(client, run, "results.tex")
    assert f"{rho:.3f}" in table
    assert r"R\&D \textless{}i\textgreater{}set" in table


def test_an_undefined_correlation_is_explained(client, owner):
    run = run_here(store(pairs=[(a, b, 5) for a, b, _ in PAIRS], owner=owner), owner=owner)
    assert "People gave all these pairs the same score" in client.get(run.get_absolute_url()).text
    assert "undefined" in client.get(reverse("runs:leaderboard")).text
    assert "aspl & 11 & -- & --" in download(client, run, "results.tex")


@pytest.mark.parametrize(
    "pairs",
    [
        PAIRS[:1],
        PAIRS[:3],
        [("🙂", "שלום", 1), ("xq", "qx", 2), ("x" * 500, "[[", 3)],
        [("cat", "dog", 1e308), ("cat", "pet", -1e308), ("car", "dog", 0)],
    ],
)
def test_an_odd_dataset_still_has_its_pages(client, owner, pairs):
    run = run_here(store(pairs=pairs, owner=owner), owner=owner)
    for address in (run.get_absolute_url(), reverse("runs:batch", args=[run.job_id]), reverse("runs:list")):
        assert client.get(address, {"view": "common"}).status_code == 200
    assert len(json.loads(download(client, run, "results.json"))["pairs"]) == len(pairs)


def test_a_run_outlives_its_wiki(client, run):
    before = download(client, run, "results.json"), listed(client, run, q="car")
    library.remove("tiny")
    assert (download(client, run, "results.json"), listed(client, run, q="car")) == before
    assert "since deleted" in client.get(run.get_absolute_url()).text
    assert "replaced or deleted" in client.get(reverse("runs:leaderboard"), {"wiki": "tiny"}).text
    assert client.post(reverse("runs:again", args=[run.pk])).status_code == 404


def test_an_uploaded_system_joins_a_copy_of_the_run_and_later_runs(client, run):
    before = download(client, run, "results.json")
    file = io.BytesIO("\n".join(str(human * 3) for *_, human in PAIRS).encode())
    file.name = "mine.txt"
    client.post(reverse("runs:add-system", args=[run.pk]), {"name": "items", "file": file})
    joined = newest_finished()
    assert download(client, run, "results.json") == before
    assert joined.results["items"]["spearman"] == pytest.approx(1)
    assert joined.results["aspl"] == run.results["aspl"]
    assert len(joined.analysis["tests"]["all"]["spearman"]) == 3
    assert "Is <bdi>items</bdi> really better?" in client.get(joined.get_absolute_url()).text

    client.post(reverse("runs:again", args=[joined.pk]))
    assert newest_finished().analysis == joined.analysis

    suggested = client.get(reverse("runs:new")).context["form"].initial
    client.post(reverse("runs:new"), suggested)
    assert set(newest_finished().results) == {"hybrid", "ensemble", "fwlvsm", "wlm", "aspl", "items"}


def test_a_run_is_private_until_shared(client, run, django_user_model):
    stranger, other = type(client)(), type(client)()
    other.force_login(django_user_model.objects.create(username="other"))
    addresses = [
        run.get_absolute_url(),
        reverse("runs:export", args=[run.pk, "results.csv"]),
        reverse("runs:batch", args=[run.job_id]),
    ]

    def seen():
        pages = [
            visitor.get(address).status_code != 404 for visitor in (stranger, other) for address in addresses
        ]
        return {
            *pages,
            *("R&amp;D" in other.get(reverse(name)).text for name in ("runs:list", "runs:leaderboard")),
        }

    share, delete = reverse("runs:share", args=[run.pk]), reverse("runs:delete", args=[run.pk])
    assert seen() == {False}
    client.post(share, {"shared": "yes"})
    assert seen() == {True}
    assert [other.post(address).status_code for address in (share, delete)] == [404, 404]
    client.post(share, {"shared": "no"})
    assert seen() == {False}
    client.post(delete)
    assert not Run.objects.exists()


def test_the_form_refuses_anothers_private_dataset(client, owner, admin_user):
    asked = {"datasets": [store(owner=admin_user).pk], "wikis": ["tiny"], "measures": ["fwlvsm"]}
    assert client.post(reverse("runs:new"), asked).status_code == 400
    assert not Run.objects.exists()


def test_the_leaderboard_keeps_published_figures_apart(client, owner):
    ws353 = next(dataset for dataset in load_bundled() if dataset.key == "ws353")
    run_here(ws353, owner=owner)
    newest = run_here(ws353, ["fwlvsm"], owner=owner)
    assert not newest.shared
    response = client.get(reverse("runs:leaderboard"))
    board = response.context["table"]
    cells = {row.label: row.cells[0] for row in board.rows}
    assert (cells["fwlvsm"].run, cells["fwlvsm"].value) == (newest.pk, newest.results["fwlvsm"]["spearman"])
    assert cells["aspl"].run != newest.pk
    assert "published 0.65" in response.text
    assert "Wikipedia Miner" in [row.label for row in board.elsewhere]
    table = client.get(reverse("runs:export-leaderboard", args=["leaderboard.tex"])).getvalue().decode()
    assert r"Wikipedia Miner & (0.79) \\" in table


def copies(run, count, **changed):
    """Further finished runs like this one, without scoring anything."""
    parts = list(run.parts.all())
    for _ in range(count):
        copy = Run.objects.get(pk=run.pk)
        vars(copy).update(changed, id=None)
        copy.save()
        for part in parts:
            part.pk, part.run = None, copy
        Part.objects.bulk_create(parts)


def test_the_leaderboard_leaves_nothing_out_in_silence(client, owner, run):
    names = [f"A name that is long enough to have been cut, number {number:02}" for number in range(52)]
    for name in names:
        copies(run, 1, dataset_id=store(name, owner=owner).pk)
    copies(run_here(run.dataset, ["wlm"], owner=owner), 500)
    first, second = (client.get(reverse("runs:leaderboard"), {"page": page}) for page in (1, 2))
    assert "Datasets 1 to 50 of 53" in first.text
    assert all(f"<bdi>{name}</bdi>" in first.text + second.text for name in names)
    assert {row.label for row in second.context["table"].rows if row.cells[-1].run} == {
        "wlm",
        "aspl",
        "fwlvsm",
    }

    chosen = {"page": 2, "dataset": run.dataset_id, "system": ["wlm", "gone"], "intervals": "yes"}
    table = (
        client.get(reverse("runs:export-leaderboard", args=["leaderboard.csv"]), chosen).getvalue().decode()
    )
    [row] = csv.DictReader(io.StringIO(table))
    assert row["system"] == "wlm" and float(row[f"{run.dataset} low"]) < float(row[run.dataset.name])


def test_anothers_system_of_the_same_name_does_not_replace_yours(client, owner, run, admin_user):
    run.dataset.share(True)
    human = run.dataset.judgements().human
    for user, scores in [(owner, human), (admin_user, -human)]:
        benchmark.with_system(run, user, "mine", Scoring(scores, outside=True))
        newest_finished().share(True)
    response = client.get(reverse("runs:leaderboard"))
    values = {row.label: row.cells[0].value for row in response.context["table"].rows}
    assert (values["mine (owner)"], values["mine (admin)"]) == pytest.approx((1, -1))
    assert "by <bdi>admin</bdi>" in response.text


@pytest.mark.parametrize("address", ["/runs/new/", "/papers/"])
def test_a_form_offers_few_of_many_datasets_and_finds_the_rest(client, owner, address):
    oldest, *_ = Dataset.objects.bulk_create(
        Dataset(name=f"Set {at}.", owner=owner, size=3) for at in range(5000)
    )
    page = client.get(address).text
    assert len(page) < 50_000 and "more, which you can find" in page and "Set 0." not in page
    found = client.get(reverse("datasets:choices"), {"search": "set 17.", "datasets": oldest.pk}).text
    assert f'value="{oldest.pk}" checked' in found and "Set 17." in found and found.count("<label") == 2
