"""What is shipped: the wheel, the pins and the compose file."""

import os
import re
import runpy
import signal
import subprocess
import sys
import tomllib
import zipfile
from contextlib import ExitStack

import pytest
import requests
import yaml
from django.conf import settings
from django.db import connection
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.site.sites import CHECKOUT, eventually, free_port, start
from wikirel_site.services.programs import program
from wikirel_site.services.server import Server

SERVICES = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
PYTHONS = runpy.run_path(str(CHECKOUT / "run"))["PYTHONS"]


def test_the_wheel_holds_every_template_static_file_and_data_file(tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    held = set(zipfile.ZipFile(wheel).namelist())
    for folder, prefix in [
        ("templates", "wikirel_site/"),
        ("static", "wikirel_site/"),
        ("relatedness/data", ""),
    ]:
        files = [path for path in (CHECKOUT / folder).rglob("*") if path.is_file()]
        assert files
        assert {f"{prefix}{path.relative_to(CHECKOUT)}" for path in files} <= held


def test_every_dependency_is_pinned():
    pinned = re.findall(r"^([\w-]+)==", (CHECKOUT / "requirements.txt").read_text(), re.MULTILINE)
    assert {canonicalize_name(Requirement(each).name) for each in PROJECT["dependencies"]} <= set(pinned)


def test_run_accepts_the_pythons_that_the_package_does():
    assert list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{n}" for n in range(30))) == PYTHONS


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("platform", ["x86_64-manylinux_2_28", "aarch64-apple-darwin"])
def test_every_pin_has_a_wheel(python, platform):
    options = [f"--python={sys.executable}", f"--python-version={python}", f"--python-platform={platform}"]
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        "--only-binary=:all:",
        *options,
        "requirements.txt",
    ]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    result = subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    assert not result.returncode, result.stderr


def test_every_service_has_a_health_check_and_only_the_web_server_a_port():
    assert all("healthcheck" in service for service in SERVICES.values())
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["web"]
    assert SERVICES["postgres"]["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")


@pytest.mark.parametrize("service", ["web", "ingestion"])
def test_the_contact_and_the_mirror_are_passed_on(service):
    for name in ("WIKIREL_CONTACT", "WIKIREL_DUMP_MIRROR"):
        assert SERVICES[service]["environment"][name].startswith(f"${{{name}:-")


@pytest.fixture
def outside_servers(transactional_db, tmp_path):
    """A database that wikirel has never seen, and a Redis on a port with a password."""
    port = free_port()
    options = ["--bind", "127.0.0.1", "--port", str(port), "--requirepass", "hush", "--save", ""]
    with connection.cursor() as cursor:
        cursor.execute("CREATE DATABASE outside")
    with Server("outside-redis", [str(program("redis-server")), *options]).lease():
        yield {
            "DATABASE_URL": settings.DATABASE_URL.replace("/postgres?", "/outside?"),
            "REDIS_URL": f"redis://:hush@127.0.0.1:{port}/0",
            "WIKIREL_HOME": tmp_path / "home",
            "WIKIREL_PORT": free_port(),
        }


def test_the_compose_file_s_commands_make_a_working_site_on_outside_servers(outside_servers, tmp_path):
    url = f"http://127.0.0.1:{outside_servers['WIKIREL_PORT']}"
    with ExitStack() as stack:
        processes = []
        for name in ["web", "ingestion", "benchmarks"]:
            arguments = [word.replace("0.0.0.0", "127.0.0.1") for word in SERVICES[name]["command"][1:]]
            processes.append(start(*arguments, output=tmp_path / name, **outside_servers))
            stack.callback(processes[-1].wait)
            stack.callback(processes[-1].send_signal, signal.SIGQUIT)

        def sample_is_ingested_and_scored():
            assert [process.poll() for process in processes] == [None, None, None]
            runs = requests.get(f"{url}/api/v1/runs").json()["items"]
            job = runs and requests.get(f"{url}/api/v1/jobs/{runs[0]['job']}").json()
            return job and job["progress"]["finished_parts"]

        eventually(sample_is_ingested_and_scored)
        assert requests.get(f"{url}/healthz").ok
    assert not {"postgres", "redis"} & {path.name for path in outside_servers["WIKIREL_HOME"].iterdir()}
