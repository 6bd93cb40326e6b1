import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import click

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.storage.progress import Report
from wikirel_site.commands.login import DEFAULT_PORT, remember_address, sign_in_link
from wikirel_site.commands.progress import progress_bar
from wikirel_site.folders import private_folder

SAMPLE_SECONDS = 180

host_option = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
port_option = click.option(
    "--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, envvar="WIKIREL_PORT", show_default=True
)


@click.command()
@host_option
@port_option
def serve(host: str, port: int) -> None:
    """Run the site with its workers, PostgreSQL and Redis, until Ctrl-C.

    \b
    Example:
      wikirel serve --port 8080
    """
    # SIGINT too, since a shell makes its background jobs ignore it.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as running:
        try:
            _start(running, host, port)
            while True:
                signal.pause()
        except KeyboardInterrupt:
            click.echo("\nStopping…", err=True)


def _start(running: ExitStack, host: str, port: int) -> None:
    """A first start waits for the sample, so that the site opens with results. Its steps overlap."""
    compiler = None if (home() / "wikis").exists() else _compile(running, "words=False, built=print")

    from django.db import connection

    from wikirel_site.services import database, web, workers

    web.allow_host(host)
    site = web.server(host, port)
    site.clear_up()  # After `kill -9`, the last one may still hold the port.
    web.check_port(host, port)
    running.enter_context(database(with_redis=True))
    for worker in workers.servers():
        running.enter_context(worker.lease())
    with progress_bar() as report:
        from relatedness.jobs import sample, startup

        if compiler and sample.is_due():
            _prepare_for_sample(compiler, report)
        startup.on_start()
        _wait_for_sample(report, with_results=False)
        running.enter_context(site.lease())
        _wait_for_sample(report, with_results=True)
    site.wait_until_ready()
    remember_address(address := web.address(host, port))
    click.echo(f"wikirel is running at {address}/\nSign in with this link, which works once:\n")
    click.echo(f"    {sign_in_link()}\n\nData and logs are in {home()}. Ctrl-C stops everything.")
    if host in web.LOCAL_NAMES:
        click.echo("For other machines, put the name or address that they will type in WIKIREL_HOSTS.")
    connection.close()
    if compiler:
        compiler.wait()
        _compile(running, "words=True").wait()


def _compile(running: ExitStack, options: str) -> subprocess.Popen[bytes]:
    """Once here, and not in every worker at once. In a process of its own, to give the memory back."""
    program = f"from relatedness.warmup import warm_up; warm_up({options})"
    with (private_folder("logs") / "kernels.log").open("ab") as log:
        compiler = subprocess.Popen([sys.executable, "-Puc", program], stdout=subprocess.PIPE, stderr=log)
    running.enter_context(compiler)
    running.callback(compiler.terminate)
    return compiler


def _prepare_for_sample(compiler: subprocess.Popen[bytes], report: Report) -> None:
    from relatedness.core.embeddings.model_files import ENGLISH, find_model

    click.echo("First start: loading and benchmarking the sample, which may take a minute.", err=True)
    with suppress(Refusal):  # The sample's job tries again, and says why it has no encoder.
        find_model(ENGLISH, report)
    report("Compiling the numerical kernels")
    assert compiler.stdout
    compiler.stdout.readline()  # It can now build a wiki, and goes on with the queries.


def _wait_for_sample(report: Report, with_results: bool) -> None:
    from relatedness.jobs import sample

    deadline = time.monotonic() + SAMPLE_SECONDS
    while (loading := sample.loading()) and time.monotonic() < deadline:
        if loading[0].kind != "sample":
            if not with_results:
                return
            report("Benchmarking the sample")
        elif steps := loading[0].progress().running:
            report(steps[0].stage, steps[0].done, steps[0].total, steps[0].unit)
        time.sleep(0.2)
