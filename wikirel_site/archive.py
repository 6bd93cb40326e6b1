"""A backup: one zip file with a dump of the database and the published build of each wiki."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from relatedness.core.config import home
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.storage import checksums, library
from relatedness.core.storage.files import (
    BROKEN_ZIP,
    check_replaceable,
    flush,
    locked,
    replacing,
    write_atomically,
)
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent
from relatedness.jobs import repair
from relatedness.models.datasets import Dataset
from relatedness.models.jobs import Job
from wikirel_site.folders import RESTORING, private_folder
from wikirel_site.services import migrate, postgres

DUMP = "database.dump"
SCRATCH = ".restoring"
# Sessions and sign-in links would let people in on the strength of the old site.
TABLES_LEFT_EMPTY = ["django_session", "relatedness_signinlink", "axes_*"]


def write(path: Path, report: Report = silent) -> None:
    """Safe while the site runs. The file appears only once it is whole, and only its owner can read it."""
    check_replaceable(path, DUMP, "a backup")
    manifests = _whole_wikis(report)
    with replacing(path, mode=0o600) as file, ZipFile(file, "w", strict_timestamps=False) as archive:
        report("Saving the database")
        left_out = [f"--exclude-table-data={table}" for table in TABLES_LEFT_EMPTY]
        with tempfile.TemporaryFile(dir=path.parent) as dump:
            _run("pg_dump", "--format=custom", "--compress=1", *left_out, stdout=dump)
            dump.seek(0)
            with archive.open(DUMP, "w", force_zip64=True) as member:
                shutil.copyfileobj(dump, member)
        try:
            for manifest in manifests:
                _add_wiki(archive, manifest, report)
        except FileNotFoundError:
            manifests = []
        if [library.manifest_of(name) for name in library.names()] != manifests:
            raise Refusal("A wiki was changed while the backup was being made: run it again.")


def restore(path: Path, allow_damage: bool = False, report: Report = silent) -> None:
    """Nothing changes until the whole file has been read and checked. After a kill, it can be run again."""
    with locked(private_folder("locks") / "restore") as lock:
        if not _was_interrupted():
            _check_empty()
        scratch = home() / SCRATCH
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            wikis = _unpack(path, scratch, report)
            for name in wikis:
                if (damage := _damage(scratch / "wikis" / name, report)) and not allow_damage:
                    raise Refusal(
                        f"In this backup, the wiki {name} has {damage}. "
                        "To restore it and repair what can be repaired, add --allow-damage."
                    )
            write_atomically(home() / RESTORING, _database())
            _clear()
            report("Restoring the database")
            options = "--single-transaction", "--no-owner", "--no-privileges"
            try:
                # It keeps the lock, so that one which outlives a kill ends before the next restore begins.
                _run("pg_restore", *options, str(scratch / DUMP), pass_fds=[lock])
            except Refusal:
                (home() / RESTORING).unlink()
                raise
            _place(wikis, scratch)
            migrate()  # The backup may come from an older version.
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        (home() / RESTORING).unlink()


def _whole_wikis(report: Report) -> list[Manifest]:
    """A backup of a damaged site would take the place of a good one."""
    if damaged := repair.damaged(report):
        raise Refusal(f"Nothing was saved. {repair.problem(damaged[0])}")
    return library.manifests()


def _add_wiki(archive: ZipFile, manifest: Manifest, report: Report) -> None:
    build = library.build_folder(manifest.name, manifest.build)
    for place in (build.parent, build):
        archive.writestr(str((place / library.MANIFEST).relative_to(home())), manifest.to_json())
    for done, file in enumerate(manifest.files):
        report(f"Saving {manifest.name}", done, len(manifest.files), "files")
        archive.write(build / file, (build / file).relative_to(home()))


def _unpack(path: Path, scratch: Path, report: Report) -> list[str]:
    """Gives the names of the wikis."""
    report("Unpacking")
    try:
        with ZipFile(path) as archive:
            archive.getinfo(DUMP)
            archive.extractall(scratch)
    except BROKEN_ZIP as error:
        raise Refusal(f"{path} is not a whole backup made by `wikirel backup`.") from error
    names = [folder.name for folder in scratch.glob("wikis/*")]
    for name in names:
        if library.wiki_folder(name).exists() and name not in library.names():
            raise Refusal(f"{library.wiki_folder(name)} is in the way of the wiki {name}: move it elsewhere.")
    return names


def _damage(wiki: Path, report: Report) -> str | None:
    try:
        manifest = library.read(wiki)
    except (NotFound, library.Unreadable):
        return "a damaged manifest"
    damage = checksums.damage(wiki / manifest.build, manifest, report=report)
    return checksums.describe(damage) if damage else None


def _place(names: list[str], scratch: Path) -> None:
    (home() / "wikis").mkdir(exist_ok=True)
    for name in names:
        for path in (scratch / "wikis" / name).rglob("*"):
            flush(path)
        (scratch / "wikis" / name).rename(library.wiki_folder(name))
    flush(home() / "wikis")


def _database() -> str:
    return hashlib.sha256(os.environ.get("DATABASE_URL", "").encode()).hexdigest()


def _was_interrupted() -> bool:
    """If so, all that the folder and the database hold came from that restore."""
    mark = home() / RESTORING
    return mark.exists() and mark.read_text() == _database()


def _clear() -> None:
    for name in library.names():
        library.remove(name)
    if tables := connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))} CASCADE")


def _check_empty() -> None:
    tables = connection.introspection.table_names()
    # Only the embedded server's tables are known to be ours to drop.
    if tables and os.environ.get("DATABASE_URL"):
        raise Refusal("The database that DATABASE_URL names is not empty: restore into a new one.")
    if library.names() or (tables and any(model._default_manager.exists() for model in (User, Dataset, Job))):
        raise Refusal(f"The data folder {home()} is in use: set WIKIREL_HOME to an empty one.")


def _run(program: str, *arguments: str, **options: Any) -> None:
    address = {key: str(value) for key, value in conninfo_to_dict(settings.DATABASE_URL).items()}
    # A command line can be read by every user of the machine.
    password = {"PGPASSWORD": address.pop("password")} if "password" in address else {}
    result = subprocess.run(
        [postgres.program(program), f"--dbname={make_conninfo('', **address)}", "--no-password", *arguments],
        env=os.environ | password,
        stderr=subprocess.PIPE,
        text=True,
        check=False,
        **options,
    )
    if result.returncode:
        raise Refusal(" ".join(result.stderr.split())[:500] or f"{program} failed.")
