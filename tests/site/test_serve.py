"""One site, from its first start on an empty data folder to Ctrl-C."""

import os
import signal
import stat
from contextlib import suppress

import psutil
import pytest
import requests

from tests.site.sites import Site, eventually, is_running, processes_of


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site") / "home")
    yield site
    site.process.terminate()
    site.process.wait()


@pytest.fixture
def site(first_start):
    if not hasattr(first_start, "process") or first_start.process.poll() is not None:
        first_start.start()
    return first_start


def test_the_first_start_opens_with_the_sample_and_its_results(site):
    assert site.get("/healthz").json() == {"status": "ok", "database": True, "redis": True}
    assert site.get("/api/v1/compare", a="Algeria", b="Egypt").json()["scores"]["hybrid"] > 0
    assert "SimLex-999" in site.get("/").text
    assert site.get("/static/plotly/plotly.min.js").ok


def test_two_of_the_longest_chinese_terms_fit_in_an_address(site):
    assert site.get("/api/v1/compare", a="漢" * 500, b="字" * 500).status_code == 200


def test_the_printed_link_signs_the_admin_in_once(site):
    with requests.Session() as session:
        session.get(site.link)
        assert session.get(f"{site.url}/admin/", allow_redirects=False).status_code == 200
    assert requests.get(site.link).status_code == 403


def test_a_command_shares_the_servers_and_leaves_them_running(site, wikirel):
    postgres = site.pid_of("postgres")
    assert wikirel("login", WIKIREL_HOME=site.home).stdout.startswith(site.url)
    assert site.get("/healthz").ok
    assert site.pid_of("postgres") == postgres


def test_a_busy_port_gets_a_plain_message(site, wikirel):
    result = wikirel("serve", "--port", site.port, check=False, WIKIREL_HOME=site.home)
    assert result.returncode == 1
    assert result.stderr == f"Port {site.port} is already in use: choose another with --port.\n"


def test_only_the_web_server_listens_on_a_port_and_only_locally(site):
    connections = []
    for child in site.children():
        with suppress(psutil.NoSuchProcess):  # PostgreSQL's sessions and the compiler come and go.
            connections += child.net_connections()
    assert {c.laddr for c in connections if c.status == psutil.CONN_LISTEN} == {("127.0.0.1", site.port)}


def test_secrets_and_sockets_are_closed_to_other_users(site):
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in site.home.iterdir()}
    assert modes["secret-key"] == 0o600
    assert {modes[name] for name in ["postgres", "redis", "logs", "locks"]} == {0o700}
    assert (site.home / "postgres" / ".s.PGSQL.5432").is_socket()
    assert (site.home / "redis" / "socket").is_socket()


def test_children_that_die_are_started_again(site):
    before = {name: site.pid_of(name) for name in ["postgres", "redis", "benchmarks-worker"]}
    for pid in before.values():
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: all(site.pid_of(name) not in {0, pid} for name, pid in before.items()))
    eventually(lambda: site.get("/healthz").ok)
    assert all(psutil.pid_exists(site.pid_of(name)) for name in before)


def test_it_starts_again_straight_after_kill_9_and_stops_at_ctrl_c(site):
    children, jobs = site.children(), site.get("/api/v1/jobs").json()
    site.process.kill()
    site.process.wait()
    site.start()
    eventually(lambda: not any(map(is_running, children)))
    assert site.get("/api/v1/jobs").json() == jobs

    children = site.children()
    site.process.send_signal(signal.SIGINT)
    assert site.process.wait() == 0
    assert "Traceback" not in site.output.read_text()
    assert not processes_of(site.home)
    eventually(lambda: not any(map(is_running, children)), seconds=10)
