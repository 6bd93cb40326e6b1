"""A real package, built and installed apart from wikirel."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from django.urls import reverse

import relatedness
from relatedness.core import measures
from relatedness.warmup import exercise
from tests.benchmarks import PAIRS, run_here, store


@pytest.fixture(scope="module")
def site_packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site-packages")
    install = [
        "pip",
        "install",
        "--offline",
        "--no-cache",
        "--no-build-isolation",
        "--python",
        sys.executable,
    ]
    subprocess.run(
        [sys.executable, "-m", "uv", *install, "--target", folder, Path(__file__).with_name("plugin")],
        check=True,
    )
    return folder


@pytest.fixture
def plugin(site_packages, monkeypatch, install, tiny):
    install(tiny)
    monkeypatch.syspath_prepend(site_packages)
    measures._plugins.cache_clear()
    yield site_packages
    measures._plugins.cache_clear()


def test_it_scores_in_python_rest_pages_and_benchmarks(plugin, tiny, client, transactional_db):
    [score] = tiny.score([("cat", "dog")], "dice")
    assert 0 < score < 1 and tiny.related("cat", "dice")
    relatedness.check_measure("dice", tiny)
    asked = {"pairs": [["cat", "dog"]], "measures": ["dice"], "wiki": "tiny"}
    assert client.post("/api/v1/batch", asked, content_type="application/json").json()[0]["scores"] == {
        "dice": score
    }
    listed = client.get(reverse("explore:measures"), {"a": "cat", "b": "dog", "wiki": "tiny"}).text
    assert "dice" in listed and "The plug-in broken failed" in listed
    run = run_here(store(), ["dice", "broken"])
    assert (run.scores()["dice"][0], run.results["dice"]["source"]) == (score, "the plug-in wikirel-dice 0.1")
    run.share(True)
    assert "RuntimeError: out of order" in client.get(run.get_absolute_url()).text


def test_one_that_fails_is_named_and_harms_nothing_else(plugin, tiny, client, db):
    for name, cause in [("broken", "out of order"), ("missing", "no_such_module")]:
        with pytest.raises(relatedness.Refusal, match=f"The plug-in {name} failed.*{cause}"):
            tiny.score([("cat", "dog")], name)
    assert not tiny.measures["wlm"].plugin
    exercise(tiny)
    assert (
        client.get(
            reverse("explore:text_measures"), {"a": "A cat.", "b": "A dog.", "wiki": "tiny"}
        ).status_code
        == 200
    )


def test_the_shell_finds_it(plugin, wikirel, tiny, transactional_db, tmp_path):
    (file := tmp_path / "pets.tsv").write_text("".join(f"{a}\t{b}\t{human}\n" for a, b, human in PAIRS))
    asked = ["benchmark", file, "--wiki", "tiny", "--measure", "dice", "--measure", "broken", "--json"]
    done = wikirel(*asked, check=False, PYTHONPATH=f"{plugin}:{Path(relatedness.__file__).parents[1]}")
    assert json.loads(done.stdout)["pairs"][0]["scores"]["dice"] == tiny.score([("cat", "dog")], "dice")[0]
    assert done.returncode and "The plug-in broken failed" in done.stderr


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda scores, pairs: scores[1:], "scores for"),
        (lambda scores, pairs: scores * 2, "between 0 and 1"),
        (lambda scores, pairs: scores / 2, "beside itself"),
        (lambda scores, pairs: scores**0, "two different things"),
        (lambda scores, pairs: scores ** len(pairs), "rest of the batch"),
        (lambda scores, pairs: scores ** [1 + (a < b) for a, b in pairs], "order of a pair"),
        (lambda scores, pairs: scores * float("nan"), "scores no pair"),
        (
            lambda scores, pairs: [
                0 if x != x and a != b else x for x, (a, b) in zip(scores, pairs, strict=True)
            ],
            "not NaN",
        ),
    ],
)
def test_the_check_names_a_broken_promise(tiny, change, fault):
    with pytest.raises(AssertionError, match=fault):
        relatedness.check_measure(lambda wiki, pairs: change(wiki.score(pairs, "vectors"), pairs), tiny)
