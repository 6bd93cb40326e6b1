"""A backup: one zip file with a dump of the database and the published build of each wiki."""

import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.storage import library
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job
from wikirel_site.services import postgres

DUMP = "database.dump"
# Sessions and sign-in links would let people in on the strength of the old site.
TABLES_LEFT_EMPTY = ["django_session", "relatedness_signinlink", "axes_*"]


def write(path: Path) -> None:
    """Safe while the site runs. The file appears only once it is whole, and only its owner can read it."""
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".wikirel-") as scratch:
        dump, draft = Path(scratch, DUMP), Path(scratch, "backup")
        manifests = library.manifests()
        left_out = [f"--exclude-table-data={table}" for table in TABLES_LEFT_EMPTY]
        _run("pg_dump", "--format=custom", "--compress=1", f"--file={dump}", *left_out)
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.write(dump, DUMP)
            for manifest in manifests:
                build = library.build_folder(manifest.name, manifest.build)
                for file in [build.parent / library.MANIFEST, *sorted(build.rglob("*"))]:
                    archive.write(file, file.relative_to(home()))
        if library.manifests() != manifests:
            raise Refusal("A wiki was replaced while the backup was being made: run it again.")
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)


def restore(path: Path) -> None:
    """Nothing changes until the whole file has been read and checked."""
    _check_empty()
    with tempfile.TemporaryDirectory(dir=home(), prefix="restoring-") as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                archive.getinfo(DUMP)
                archive.extractall(scratch)
        except (zipfile.BadZipFile, KeyError, EOFError) as error:
            raise Refusal(f"{path} is not a whole backup made by `wikirel backup`.") from error
        if connection.introspection.table_names():
            with connection.cursor() as cursor:
                cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        _run("pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(Path(scratch, DUMP)))
        if (wikis := Path(scratch, "wikis")).exists():
            shutil.rmtree(home() / "wikis", ignore_errors=True)
            wikis.rename(home() / "wikis")


def _check_empty() -> None:
    tables = connection.introspection.table_names()
    # Only the embedded server's tables are known to be ours to drop.
    if tables and os.environ.get("DATABASE_URL"):
        raise Refusal("The database that DATABASE_URL names is not empty: restore into a new one.")
    if library.names() or (tables and any(model._default_manager.exists() for model in (User, Dataset, Job))):
        raise Refusal(f"The data folder {home()} is in use: set WIKIREL_HOME to an empty one.")


def _run(program: str, *arguments: str) -> None:
    address = {key: str(value) for key, value in conninfo_to_dict(settings.DATABASE_URL).items()}
    # A command line can be read by every user of the machine.
    password = {"PGPASSWORD": address.pop("password")} if "password" in address else {}
    result = subprocess.run(
        [postgres.program(program), f"--dbname={make_conninfo('', **address)}", "--no-password", *arguments],
        env=os.environ | password,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        raise Refusal(" ".join(result.stderr.split())[:500] or f"{program} failed.")
