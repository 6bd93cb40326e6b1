"""The embedded PostgreSQL. It listens only on a socket inside its own private folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from psycopg import pq

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.storage.files import flush, locked
from wikirel_site.folders import private_folder, socket_home
from wikirel_site.services import programs
from wikirel_site.services.server import Server

# PostgreSQL refuses to run as root. Linux and macOS both have this account.
UNPRIVILEGED_USER = "daemon"

SETTINGS = {
    "listen_addresses": "",
    "unix_socket_directories": ".",
    "port": 5432,
    "max_connections": 200,
    "shared_buffers": "128MB",
    "maintenance_work_mem": "256MB",
    "work_mem": "16MB",
    "jit": "off",
    # For bulk COPY: little log and rare checkpoints. Commits are still flushed to disk.
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "wal_buffers": "16MB",
    "wal_init_zero": "off",
    "max_wal_size": "2GB",
    "checkpoint_timeout": "15min",
    "log_checkpoints": "off",
}


def url() -> str:
    return f"postgresql://wikirel@/postgres?host={socket_home() / 'postgres'}&port=5432"


def server() -> Server:
    cluster = home() / "postgres"
    with locked(private_folder("locks") / "initdb"):
        if not (cluster / "PG_VERSION").exists():
            _create(cluster)
        _hand_over(cluster)  # Root may have copied the data folder.
    settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
    address = url().encode()
    return Server(
        "postgres",
        [str(program("postgres")), "-D", _as_seen_from_inside(cluster), *settings],
        is_ready=lambda: pq.PGconn.ping(address) == pq.Ping.OK,
        stop_signal=signal.SIGINT,
        stop_seconds=120,
        options=_process_options(cluster),
        stale_files=(cluster / "postmaster.pid", cluster / ".s.PGSQL.5432.lock"),
    )


def program(name: str) -> Path:
    """One of PostgreSQL's programs, of the version that made this data folder."""
    version = home() / "postgres" / "PG_VERSION"
    if version.exists() and version.read_text().strip() != programs.POSTGRES_VERSION:
        return programs.system_program(name, "This data folder was made with the machine's own PostgreSQL")
    return programs.program(name)


def _create(cluster: Path) -> None:
    """Make the cluster beside its place and move it there, so that an interrupted start leaves no half."""
    initdb = program("initdb")
    shutil.rmtree(home() / "postgres.new", ignore_errors=True)
    draft = private_folder("postgres.new")
    _hand_over(draft)
    command = [str(initdb), "-D", _as_seen_from_inside(draft), "-U", "wikirel", "-A", "trust", "-E", "UTF8"]
    command += ["--locale=C", "--no-sync"]
    if initdb.is_relative_to(programs.cache()):  # Older versions lack this locale.
        command += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **_process_options(draft))
    if result.returncode:
        shutil.rmtree(draft, ignore_errors=True)
        raise Refusal(f"PostgreSQL could not be set up in {home()}: {' '.join(result.stderr.split())}")
    # initdb would flush its thousand files one by one, which takes several times as long.
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(flush, [draft, *draft.rglob("*")]))
    draft.rename(cluster)
    flush(cluster.parent)


def _hand_over(cluster: Path) -> None:
    if os.geteuid() == 0 and cluster.stat().st_uid == 0:
        user = pwd.getpwnam(UNPRIVILEGED_USER)
        for path in [*cluster.rglob("*"), cluster]:
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)


def _process_options(cluster: Path) -> dict[str, Any]:
    options: dict[str, Any] = {"cwd": str(cluster), "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}}
    if os.geteuid() == 0:
        user = pwd.getpwnam(UNPRIVILEGED_USER)
        options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return options


def _as_seen_from_inside(cluster: Path) -> str:
    """Root's folders are often closed to other users. This path does not lead through them."""
    return "/proc/self/cwd" if os.geteuid() == 0 and sys.platform == "linux" else str(cluster)
