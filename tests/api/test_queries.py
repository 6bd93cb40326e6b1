import json
import shlex

import pytest
from click.testing import CliRunner

from relatedness.core import limits
from wikirel_site.cli import main

pytestmark = pytest.mark.django_db
TEXT = "The cat and the tiger."


@pytest.fixture(autouse=True)
def installed(tiny, install):
    install(tiny)


def ask(client, route, body=None, **options):
    if body is None:
        return client.get(f"/api/v1/{route}&wiki=tiny", **options)
    return client.post(f"/api/v1/{route}", {"wiki": "tiny", **body}, "application/json", **options)


@pytest.mark.parametrize("charset", ["utf-16", "iso-8859-1"])
def test_an_address_is_read_as_utf_8_whatever_the_content_type_says(client, charset):
    route = "compare?a=caf%C3%A9&b=milk"
    answer = ask(client, route, headers={"Content-Type": f"text/plain; charset={charset}"})
    assert answer.json() == ask(client, route).json()


@pytest.mark.parametrize(
    ("route", "body", "command"),
    [
        (
            "compare?a=jaguar&b=car&measure=wlm&measure=aspl",
            None,
            "compare jaguar car --measure wlm --measure aspl",
        ),
        ("compare?a=cat&b=tigre", None, "compare cat tigre"),
        ("paths?a=cat&b=jungle&limit=2", None, "path cat jungle --limit 2"),
        ("related?term=cat&top=3", None, "related cat --top 3"),
        ("senses?term=jaguar", None, "senses jaguar"),
        ("batch", {"pairs": [["cat", "dog"], ["cat", "qqq"]]}, "score pairs.csv"),
        ("matrix", {"terms": ["cat", "car", "qqq"], "measure": "fspl"}, "matrix cat car qqq --measure fspl"),
        (
            "texts",
            {"a": TEXT, "b": TEXT, "measures": ["matching"]},
            "compare-texts text text --measure matching",
        ),
        ("topics", {"text": TEXT}, "topics text"),
        ("link", {"text": TEXT}, "link text"),
    ],
)
def test_an_answer_is_that_of_the_command(client, tmp_path, monkeypatch, route, body, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text").write_text(TEXT)
    (tmp_path / "pairs.csv").write_text("cat,dog\ncat,qqq")
    printed = json.loads(CliRunner().invoke(main, [*shlex.split(command), "--wiki", "tiny", "--json"]).stdout)
    assert printed and ask(client, route, body).json() == printed


def test_the_docs_and_their_schema_are_served_from_here(client):
    assert "http" not in client.get("/api/v1/docs").text
    assert "/api/v1/compare" in client.get("/api/v1/openapi.json").json()["paths"]


def test_wikis_list_their_measures(client):
    [wiki] = [each for each in client.get("/api/v1/wikis").json() if each["name"] == "tiny"]
    assert wiki["articles"] == 16 and "fwlvsm" in wiki["measures"] and "matching" in wiki["text_measures"]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("compare?a=cat", None, 400, "b: Field required"),
        ("compare?a=cat&b=%00", None, 400, "NUL"),
        ("compare?a=cat&b=dog&measure=nonsense", None, 404, "no measure"),
        ("batch", {"pairs": [["cat"]]}, 400, "pairs.0.1"),
        ("batch", {"pairs": [["a", "b"]] * (limits.BATCH_PAIRS + 1)}, 413, "Too many pairs"),
        ("matrix", {"terms": ["a"] * (limits.MATRIX_TERMS + 1)}, 413, "Too many terms"),
        ("link", {"text": "a" * (limits.TEXT_CHARACTERS + 1)}, 413, "characters"),
        ("link", {"texts": ["a" * limits.TEXT_CHARACTERS] * 11}, 413, "characters in a request"),
        ("link", {}, 400, "either text or texts"),
        ("topics", {"text": "a" * (limits.TEXT_CHARACTERS + 1)}, 413, "characters"),
        ("compare", {}, 405, "takes GET"),
        ("nowhere", {}, 404, "no such address"),
        ("runs", {"datasets": [1]}, 401, "needs a token"),
        (f"jobs/{10**30}?", None, 404, "nothing with that id"),
    ],
    ids=range(14),
)
def test_errors_have_one_shape(client, route, body, status, cause):
    response = ask(client, route, body)
    assert (response.status_code, list(response.json())) == (status, ["error"])
    assert cause in response.json()["error"]


@pytest.mark.parametrize("odd", ["", "\0", "\ud800", "🙂", "\u202eשלום", "[[", "%"], ids=ascii)
def test_odd_text_gets_an_answer(client, odd):
    bodies = {"batch": {"pairs": [[odd, odd]]}, "matrix": {"terms": [odd]}, "topics": {"text": odd}}
    bodies["link"] = {"texts": [odd]}
    for route, body in (bodies | {"texts": {"a": odd, "b": odd, "measures": ["matching"]}}).items():
        assert ask(client, route, body).status_code == 200


def test_strangers_are_limited_and_tokens_are_not(client, client_of, settings):
    settings.RATE_LIMIT = 1
    # Three requests, since a new minute may begin between two.
    answers = [ask(client, "topics", {"text": TEXT}, REMOTE_ADDR="127.0.0.77") for _ in range(3)]
    assert 429 in [answer.status_code for answer in answers]
    assert ask(client_of("ada"), "topics", {"text": TEXT}, REMOTE_ADDR="127.0.0.77").status_code == 200
    assert ask(client, "senses?term=cat", headers={"Authorization": "Bearer wrong"}).status_code == 401


def test_many_texts_are_linked_at_once(client):
    found = ask(client, "link", {"texts": ["a tiger met Zed Quux", ""], "names_only": True}).json()
    assert [[(each["text"], each["title"]) for each in links] for links in found] == [
        [("Zed Quux", None)],
        [],
    ]


def test_reasons_can_be_left_out(client):
    asked = {"a": "cat", "b": "dog", "wiki": "tiny"}
    full, brief = (client.get("/api/v1/compare", asked | more).json() for more in ({}, {"reasons": "false"}))
    assert full["reasons"] and brief == full | {"reasons": []}
