"""What the tests of jobs share: dumps, waiting, and a way to hold a real worker at a chosen moment."""

import hashlib
import shutil
import time
from contextlib import contextmanager

import psycopg
import pytest
from django.conf import settings
from django.db import connection

from relatedness.core.config import home
from relatedness.core.storage import library
from relatedness.models.wikis import Build
from relatedness.record import writing
from tests.wikis import TINY, write_dump

NAME = "zoo"
GATE = 1_000_001


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def ended(job):
    until(lambda: job.refresh_from_db() or not job.is_active)
    return job


def in_parts(folder, count, pages=TINY):
    items = list(pages.items())
    size = -(-len(items) // count)
    return [write_dump(folder / f"part{n}.xml", dict(items[n * size : (n + 1) * size])) for n in range(count)]


def arrays(name=NAME):
    """A checksum for each file of the published build."""
    folder = library.build_folder(name, library.manifest_of(name).build)
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.glob("*/*")}


def leftovers(name=NAME):
    """The files, rows and tables of a wiki, other than those of its published build."""
    key = library.manifest_of(name).build if name in library.names() else None
    files = {*home().glob(f"work/{name}"), *home().glob(f"wikis/{name}/*")}
    builds = Build.objects.filter(name=name)
    wanted = {f"relatedness_{table}_{build.pk}" for build in builds for table in ("term", "category")}
    with connection.cursor() as cursor:
        cursor.execute(r"SELECT tablename FROM pg_tables WHERE tablename ~ '^relatedness_\w+_\d+$'")
        tables = {table for (table,) in cursor.fetchall()}
    return [
        *(path for path in files if path.name not in (key, library.MANIFEST)),
        *builds.exclude(key=key, is_published=True),
        *(tables - wanted),
    ]


@pytest.fixture
def library_of_one_test(transactional_db):
    """Wikis that the test ingests are removed after it."""
    before = set(home().glob("wikis/*"))
    yield
    for build in Build.objects.all():
        writing.drop(build)
    for folder in {*home().glob("wikis/*"), *home().glob("work/*"), *home().glob("dumps")} - before:
        shutil.rmtree(folder)


@contextmanager
def holding(stage=None, table="relatedness_step", when=None):
    """A trigger stops whoever reports the stage until the block ends. Gives a function that counts them."""
    when = when or f"NEW.stage LIKE '{stage}%' AND NOT NEW.is_finished"
    waiting = f"SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = {GATE} AND NOT granted"
    try:
        with psycopg.connect(settings.DATABASE_URL, autocommit=True) as gate:
            gate.execute(f"""
                SELECT pg_advisory_lock({GATE});
                CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
                    'BEGIN PERFORM pg_advisory_xact_lock_shared({GATE}); RETURN NEW; END';
                CREATE TRIGGER hold BEFORE UPDATE ON {table}
                    FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION hold()
            """)
            yield lambda: gate.execute(waiting).fetchone()[0]
    finally:
        with connection.cursor() as cursor:
            cursor.execute("DROP FUNCTION IF EXISTS hold CASCADE")
