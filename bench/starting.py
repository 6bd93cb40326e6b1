"""A fresh clone's `./run`, until its first answer."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
import requests

from bench.harness import duration, heading, line, run
from bench.serving import free_port

CHECKOUT = Path(__file__).parents[1]


@click.command(help=f"{__doc__} Downloads stay cached, as they do for a user's second clone.")
@click.argument("revisions", nargs=-1, required=True)
def main(revisions: tuple[str, ...]) -> None:
    heading("revision", "first answer", "by", "address printed, with the sample's results")
    for revision in revisions:
        with tempfile.TemporaryDirectory() as folder:
            run("git", "clone", "--no-checkout", CHECKOUT, clone := Path(folder, "clone"))
            run("git", "-C", clone, "checkout", run("git", "-C", CHECKOUT, "rev-parse", revision).strip())
            line(revision, *_start(clone, Path(folder, "home")))


def _start(clone: Path, home: Path) -> tuple[str, str, str]:
    port, began = free_port(), time.perf_counter()
    address = f"http://127.0.0.1:{port}/api/v1/compare?a=Algebra&b=Arithmetic"
    environment = os.environ | {"WIKIREL_HOME": str(home), "PYTHONPATH": ""}
    command = [clone / "run", f"--port={port}"]
    with subprocess.Popen(command, cwd=clone, env=environment, stdout=subprocess.PIPE) as site:
        try:
            while site.poll() is None:
                with suppress(requests.ConnectionError):
                    if scores := requests.get(address).json().get("scores"):
                        answered = time.perf_counter() - began
                        site.stdout.readline()
                        return duration(answered), ", ".join(scores), duration(time.perf_counter() - began)
                time.sleep(0.2)
        finally:
            site.terminate()
    raise SystemExit("The site did not start.")


if __name__ == "__main__":
    main()
