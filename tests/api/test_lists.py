"""The operations on lists give the same in REST, the shell and Python."""

import json
import shlex

import pytest
from click.testing import CliRunner

from relatedness.core import limits
from wikirel_site.cli import main

pytestmark = pytest.mark.django_db
TERMS = ["cat", "car", "zzyzx", "tiger", "engine"]
TEXTS = ["The cat, the dog and the tiger hunt.", "People drive a car on the road.", "A tiger is a cat."]


@pytest.fixture(autouse=True)
def installed(encoded, install):
    install(encoded)


def ask(client, route, **body):
    return client.post(f"/api/v1/{route}", {"wiki": "encoded", **body}, "application/json")


def run(line, items):
    arguments = [*shlex.split(line), "--file", "-", "--wiki", "encoded"]
    return CliRunner().invoke(main, arguments, "\r\n".join(items), catch_exceptions=False).stdout


@pytest.mark.parametrize("items", [TERMS, TEXTS], ids=["terms", "texts"])
def test_rest_and_the_shell_agree_with_python(client, encoded, items):
    def both(command, **body):
        answer = ask(client, command.split()[0], **body).json()
        assert answer == json.loads(run(f"{command} --json", items)) and answer["measure"] == "hybrid"
        assert items[0] in run(command, items)
        return answer

    ranked = both("rank dog --top 2", query="dog", candidates=items, top=2)["ranked"]
    assert ranked == [each._asdict() for each in encoded.rank("dog", items, 2)]
    pairs = both("closest-pairs", items=items)["pairs"]
    assert pairs == [each._asdict() for each in encoded.closest_pairs(items)]
    clusters = both("cluster --groups 2", items=items, groups=2)["clusters"]
    assert clusters == [each._asdict() for each in encoded.cluster(items, 2)]
    assert both("embed", items=items)["vectors"][0] == pytest.approx(encoded.embed(items)[0], abs=1e-6)
    assert both("matrix", terms=items)["scores"][0][1] == encoded.matrix(items)[0, 1]


def test_rest_gives_every_pair_that_reaches_a_score(client, encoded):
    items = ["cat", "dog", "tiger", "mouse", "pet", "animal"]
    assert len(ask(client, "closest-pairs", items=items, min_score=0.001).json()["pairs"]) == 15


def test_a_matrix_with_columns(client, encoded, tmp_path):
    (tmp_path / "columns.txt").write_text("dog\nroad\n", "utf-16")
    answer = ask(client, "matrix", terms=TERMS, columns=["dog", "road"]).json()
    assert answer == json.loads(run(f"matrix --columns {tmp_path}/columns.txt --json", TERMS))
    assert answer["scores"][1][1] == encoded.score([("car", "road")]) and answer["scores"][2] == [None, None]


def test_unknown_items_are_null(client):
    assert ask(client, "embed", items=["zzyzx"]).json()["vectors"] == [None]
    assert ask(client, "rank", query="cat", candidates=TERMS).json()["ranked"][-1]["score"] is None


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("embed", {"items": ["a"] * (limits.EMBEDDED_ITEMS + 1)}),
        ("cluster", {"items": ["a"] * (limits.LIST_ITEMS + 1)}),
        ("rank", {"query": "a", "candidates": ["a" * 100_000] * 10}),
        ("batch", {"pairs": [["a" * 500, "b"]] * 2_000}),
        ("matrix", {"terms": ["a" * 1_000] * limits.MATRIX_TERMS}),
    ],
)
def test_too_much_is_refused(client, route, body):
    assert ask(client, route, **body).status_code == 413
