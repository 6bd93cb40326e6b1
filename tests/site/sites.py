"""Whole sites, each with a data folder of its own, run as users run them."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

CHECKOUT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(requests.ConnectionError):
            if outcome := condition():
                return outcome
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


def with_settings(settings):
    return os.environ | {name: str(value) for name, value in settings.items()}


def manage(*arguments, **environment):
    command = [sys.executable, CHECKOUT / "manage.py", *arguments]
    return subprocess.check_output(command, env=with_settings(environment), text=True)


def start(*arguments, output, **environment):
    with output.open("w") as file:
        return subprocess.Popen(
            [sys.executable, "-m", "wikirel_site", *map(str, arguments)],
            env=with_settings(environment),
            stdout=file,
            stderr=file,
        )


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def processes_of(home):
    """Those that name the data folder in their command, or work inside it."""
    return [
        process
        for process in psutil.process_iter(["cmdline", "cwd"])
        if f"{home}/" in " ".join([*(process.info["cmdline"] or []), process.info["cwd"] or ""])
        and is_running(process)
    ]


class Site:
    """`wikirel serve`."""

    def __init__(self, home):
        self.home, self.port, self.output = home, free_port(), home.with_name("output")
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, **environment):
        environment["WIKIREL_HOME"] = self.home
        self.process = start("serve", "--port", self.port, output=self.output, **environment)
        eventually(lambda: "Ctrl-C" in self.output.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.output.read_text()
        self.link = re.search(r"http\S+/link/\S+", self.output.read_text())[0]

    def get(self, path, **parameters):
        return requests.get(self.url + path, parameters, timeout=60)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def pid_of(self, server):
        return int((self.home / "locks" / f"{server}.pid").read_text() or 0)
