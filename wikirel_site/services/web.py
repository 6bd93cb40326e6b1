"""The web server."""

import errno
import os
import signal
import socket
import sys
from http.client import HTTPConnection, HTTPException

from django.conf import settings

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.throttle import WEB_THREADS
from wikirel_site.services.server import Server

LOCAL_NAMES = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def command(host: str, port: int) -> list[str]:
    return [
        *(sys.executable, "-P", "-m", "gunicorn", "wikirel_site.wsgi"),
        f"--bind={_bracketed(host)}:{port}",
        f"--workers={settings.WEB_PROCESSES}",
        *(f"--threads={WEB_THREADS}", "--timeout=300", "--no-control-socket"),
        # htmx repeats the page's address in a header.
        *(f"--limit-request-{part}={limits.ADDRESS_BYTES}" for part in ("line", "field_size")),
        # Processes share what is loaded before the fork, but macOS's BLAS does not survive one.
        *(["--preload"] if sys.platform != "darwin" else []),
    ]


def server(host: str, port: int) -> Server:
    return Server(
        f"web-{port}", command(host, port), is_ready=lambda: _answers(host, port), stop_signal=signal.SIGINT
    )


def address(host: str, port: int) -> str:
    return settings.SITE_URL or f"http://{_bracketed(LOCAL_NAMES.get(host, host))}:{port}"


def allow_host(host: str) -> None:
    """Let the server that is about to start answer to the name that it listens on."""
    name = socket.gethostname() if host in LOCAL_NAMES else _bracketed(host)
    os.environ["WIKIREL_HOSTS"] = f"{os.environ.get('WIKIREL_HOSTS', '')},{name}"


def check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(f"Port {port} is already in use: choose another with --port.") from error
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}."
        ) from error


def _answers(host: str, port: int) -> bool:
    connection = HTTPConnection(LOCAL_NAMES.get(host, host), port, timeout=5)
    try:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    return True


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
