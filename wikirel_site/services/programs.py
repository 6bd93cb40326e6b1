"""Where PostgreSQL's and Redis's programs come from: conda-forge, or else this machine."""

import os
import shutil
import sys
from pathlib import Path

import platformdirs

from relatedness.core.errors import Refusal
from relatedness.core.storage.files import locked

POSTGRES_VERSION = "17"
PACKAGES = [f"postgresql={POSTGRES_VERSION}", "redis-server"]
SYSTEM_FOLDERS = ["usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin"]


def cache() -> Path:
    """Holds one copy of the programs for all data folders."""
    if chosen := os.environ.get("WIKIREL_CACHE"):
        return Path(chosen).expanduser().absolute()
    return (platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path)("wikirel")


def program(name: str) -> Path:
    prefix = cache() / f"servers-{POSTGRES_VERSION}"
    if not (prefix / "complete").exists():
        try:
            _install(prefix)
        except Exception as error:  # rattler's errors share no narrower base.
            return system_program(name, f"It could not be installed from conda-forge ({error})")
    return prefix / "bin" / name


def system_program(name: str, why: str) -> Path:
    folders = [str(folder) for pattern in SYSTEM_FOLDERS for folder in Path("/").glob(pattern)]
    search = os.pathsep.join([*sorted(folders, reverse=True), *os.get_exec_path()])
    if found := shutil.which(name, path=search):
        return Path(found)
    raise Refusal(
        f"{name} is missing. {why}: install PostgreSQL and Redis (apt install postgresql redis-server, or "
        "brew install postgresql@17 redis), or set DATABASE_URL and REDIS_URL."
    )


def _install(prefix: Path) -> None:
    umask = os.umask(0o022)  # Under root, another user runs these programs.
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with locked(cache() / "lock"):
            if not (prefix / "complete").exists():
                print("Installing PostgreSQL and Redis from conda-forge…", file=sys.stderr)
                _download(prefix)
                (prefix / "complete").touch()
    finally:
        os.umask(umask)


def _download(prefix: Path) -> None:
    # Imported here because it happens once, and every command would pay for it.
    import asyncio
    import tempfile

    import rattler

    async def solve_and_install(scratch: Path) -> None:
        records = await rattler.solve(
            [os.environ.get("WIKIREL_CONDA_CHANNEL", "conda-forge")],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=scratch),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=scratch, show_progress=False)

    with tempfile.TemporaryDirectory(dir=cache()) as scratch:
        asyncio.run(solve_and_install(Path(scratch)))
