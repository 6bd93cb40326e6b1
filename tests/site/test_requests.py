"""What stands before every view: size limits, the rate limit, turns, and the client's address."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper
from django.test import Client

from relatedness import throttle
from relatedness.api.app import api
from relatedness.core import limits

pytestmark = pytest.mark.django_db
JSON = "application/json"


@pytest.fixture
def budget(settings, tiny, install):
    """Sets the rate. Each rate is counted apart, so a test that has its own starts afresh."""
    install(tiny)
    return lambda units: setattr(settings, "RATE_LIMIT", units)


@pytest.fixture
def two_a_minute(budget):
    budget(2)
    for key in throttle.redis_client().keys("wikirel:LIMITER*"):
        throttle.redis_client().delete(key)


def texts(client, characters=3, measures=1, **options):
    asked = {"a": "c" * characters, "b": "dog", "measures": ["overlap"] * measures}
    return client.post("/api/v1/texts", asked, JSON, **options)


def statuses(client, **options):
    return [texts(client, **options).status_code for _ in range(3)]


def test_a_request_is_charged_for_its_text_times_its_measures(client, budget):
    budget(30)
    assert [texts(client, 5_000, 20).status_code for _ in range(2)] == [200, 429]
    assert [texts(client).status_code for _ in range(10)] == [200] * 9 + [429]


@pytest.mark.parametrize("top", [-(10**9), 10**400])
def test_an_absurd_number_is_refused_and_refunds_nothing(client, two_a_minute, top):
    assert client.post("/api/v1/closest-pairs", {"items": ["cat"], "top": top}, JSON).status_code in {
        400,
        413,
    }
    assert client.get("/api/v1/related", {"term": "cat", "top": top}).status_code in {400, 413}
    assert statuses(client)[-1] == 429


def test_large_requests_take_turns_and_small_ones_pass_them(client, budget, monkeypatch):
    budget(0)
    monkeypatch.setattr(throttle, "LARGE", lane := throttle.Lane(running=1, waiting=1))
    with ThreadPoolExecutor() as pool, ExitStack() as running:
        lane.enter(running)
        waiting = pool.submit(texts, Client(), 10_000)
        while lane.places._value and not waiting.done():
            time.sleep(0.01)
        refused = texts(client, 10_000)
        assert (refused.status_code, refused["Retry-After"]) == (429, "5")
        assert texts(client).status_code == client.get("/api/v1/compare?a=cat&b=dog").status_code == 200
        assert not waiting.done()
    assert waiting.result().status_code == 200
    assert [texts(client, 10**6).status_code for _ in range(3)] == [413] * 3  # A refusal ends its turn too.


def test_too_many_items_are_refused_before_any_is_validated(client):
    response = client.post("/api/v1/batch", {"pairs": [[1, 2]] * 500_000}, JSON)
    assert response.status_code == 413
    assert response.json() == {"error": "Too many pairs in one request: the limit is 10,000."}


def test_every_list_in_a_request_has_a_limit():
    schema = api.get_openapi_schema()

    def unbounded(part, place):
        if isinstance(part, dict):
            if "$ref" in part:
                yield from unbounded(schema["components"]["schemas"][part["$ref"].split("/")[-1]], place)
            if part.get("type") == "array" and "maxItems" not in part:
                yield place
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            if isinstance(inner, dict | list):
                yield from unbounded(inner, f"{place} {key}")

    bodies = {
        path: route["requestBody"]
        for path, routes in schema["paths"].items()
        for route in routes.values()
        if "requestBody" in route
    }
    assert "/api/v1/batch" in bodies
    assert not list(unbounded(bodies, ""))


@pytest.mark.parametrize("address", ["/", "/runs/", "/admin/", "/accounts/tokens/", "/api/v1/datasets"])
def test_without_the_database_the_answer_is_503(admin_client, monkeypatch, address):
    def away(*_):
        raise OperationalError("the database system is starting up")

    admin_client.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr(CursorWrapper, "execute", away)
        response = admin_client.get(address)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert "The database is not answering" in response.text


def test_each_stranger_has_a_rate_and_users_have_none(client, admin_client, two_a_minute):
    assert statuses(client) == statuses(client, REMOTE_ADDR="192.0.2.1") == [200, 200, 429]
    assert statuses(admin_client) == [200, 200, 200]


def test_a_forwarded_address_counts_only_behind_a_proxy(client, two_a_minute, settings):
    statuses(client)
    assert statuses(client, headers={"x-forwarded-for": "192.0.2.1"}) == [429, 429, 429]
    settings.PROXIES = 1
    assert statuses(client, headers={"x-forwarded-for": "192.0.2.1"}) == [200, 200, 429]
    assert statuses(client, headers={"x-forwarded-for": "192.0.2.2, 192.0.2.1"}) == [429, 429, 429]


def test_pages_answer_without_redis_and_the_health_check_says_so(client, two_a_minute, settings, tmp_path):
    settings.REDIS_URL = f"unix://{tmp_path}/none"
    throttle.redis_client.cache_clear()
    try:
        assert statuses(client) == [200, 200, 200]
        health = client.get("/healthz")
    finally:
        throttle.redis_client.cache_clear()
    assert health.status_code == 503
    assert health.json() == {"status": "down", "database": True, "redis": False}


def test_an_upload_past_its_sender_s_limit_is_refused_unread(client, admin_client):
    def send(sender, size):
        return sender.post("/admin/login/", {"a": "b"}, CONTENT_LENGTH=str(size)).status_code

    assert send(client, 3 * limits.DATASET_BYTES) == 413
    assert send(admin_client, 2 * limits.DUMP_UPLOAD_BYTES) == 413


def test_a_nul_byte_in_a_cookie_is_no_session(client):
    assert client.get("/", headers={"cookie": r'sessionid="abcdefgh\000"'}).status_code == 200
