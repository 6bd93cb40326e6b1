"""Copying a build's arrays into PostgreSQL, a slice at a time, and dropping them again."""

import dataclasses
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial

import numpy as np
from django.db import connection, transaction

from relatedness.core.arrays.kernels import Array, on_all_cores
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.record import Categories, Names
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent
from relatedness.models.wikis import Build, Category, Numbered, Term
from relatedness.record import binary
from relatedness.record.binary import BIGINT, BOOLEAN, INTEGER, SMALLINT, TEXT

ROWS_A_SLICE = 16_384
STAGE = "Storing in PostgreSQL"
# Most terms may be wanted ones, and a default is quicker to store than a value that is sent.
OF_WANTED_TERMS = {"has_article": "false", "links": "'{}'", "link_counts": "'{}'", "categories": "'{}'"}

Columns = dict[str, Strings]


def partition(model: type[Numbered], build: Build) -> str:
    return f"{model._meta.db_table}_{build.pk:d}"


def write(index: Index, report: Report = silent) -> Build:
    """The build's rows appear all at once. After a failure, its empty tables are left for `drop`."""
    manifest, categories = index.manifest, index.categories
    build, watch = _create(manifest), lambda done: report(STAGE, done, manifest.terms, "terms")
    with transaction.atomic(), connection.cursor() as cursor:
        # Emptied in this transaction, they need no log and no vacuum.
        cursor.execute(f"TRUNCATE {partition(Term, build)}, {partition(Category, build)}")
        _load(Term, build, range(manifest.articles), partial(_article_columns, index), watch)
        _load(
            Term, build, range(manifest.articles, manifest.terms), partial(_name_columns, index.names), watch
        )
        _load(Category, build, range(categories.titles.size), partial(_category_columns, categories))
        watch(manifest.terms)
        for model in (Term, Category):
            cursor.execute(f"ALTER TABLE {partition(model, build)} ADD PRIMARY KEY (id)")
        for model in (Term, Category):
            cursor.execute(
                f"ALTER TABLE {model._meta.db_table} ATTACH PARTITION {partition(model, build)} "
                f"FOR VALUES FROM ({build.ids.start}) TO ({build.ids.stop})"
            )
    return build


@contextmanager
def writing_meanwhile(index: Index, report: Report) -> Iterator[Report]:
    """Write in a thread while the block runs, and then wait for it.

    Each stops when the other fails: the block does so through the report that it is given.
    """
    abandoned, written = threading.Event(), 0.0

    def note(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
        nonlocal written
        written = done
        if abandoned.is_set():
            raise CancelledError

    def write_and_close() -> None:
        try:
            write(index, note)
        finally:
            connection.close()

    def watchful(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
        if writing.done():
            writing.result()
        report(stage, done, total, unit)

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write_and_close)
        try:
            yield watchful
            while not writing.done():
                report(STAGE, written, index.manifest.terms, "terms")
                wait([writing], timeout=0.2)
            writing.result()
        finally:
            abandoned.set()


@transaction.atomic
def drop(build: Build) -> None:
    """Dropping its partitions is instant, and gives the disk back at once."""
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {partition(Term, build)}, {partition(Category, build)}")
    build.delete()


@transaction.atomic
def _create(manifest: Manifest) -> Build:
    """Apart from the load, since LIKE locks the table that all builds share."""
    build = Build.objects.create(
        name=manifest.name, key=manifest.build, manifest=dataclasses.asdict(manifest)
    )
    with connection.cursor() as cursor:
        for model in (Term, Category):
            # The check spares ATTACH PARTITION a pass over the rows.
            cursor.execute(
                f"CREATE TABLE {partition(model, build)} (LIKE {model._meta.db_table} INCLUDING STORAGE "
                f"INCLUDING DEFAULTS, CHECK (id >= {build.ids.start} AND id < {build.ids.stop})) "
                "WITH (toast_tuple_target = 8160)"
            )
            defaults = {"build_id": build.pk} | (OF_WANTED_TERMS if model is Term else {})
            changes = (f"ALTER {column} SET DEFAULT {value}" for column, value in defaults.items())
            cursor.execute(f"ALTER TABLE {partition(model, build)} {', '.join(changes)}")
    return build


def _load(
    model: type[Numbered],
    build: Build,
    rows: range,
    columns: Callable[[int, int], Columns],
    watch: Callable[[int], None] = lambda done: None,
) -> None:
    def encoded(start: int) -> Array:
        numbers = np.arange(start, end := min(start + ROWS_A_SLICE, rows.stop))
        keys = binary.numbers(numbers + build.ids.start, BIGINT), binary.numbers(numbers, INTEGER)
        return binary.rows([*keys, *columns(start, end).values()])

    names, starts = ", ".join(["id", "number", *columns(0, 0)]), rows[::ROWS_A_SLICE]
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {partition(model, build)} ({names}) FROM STDIN (FORMAT BINARY, FREEZE)") as copy,
    ):
        copy.write(binary.HEADER)
        # Slices are encoded ahead, so that the server never waits for one.
        for start, data in zip(starts, on_all_cores(encoded, starts), strict=True):
            watch(start)
            copy.write(data.data)
        copy.write(binary.TRAILER)


def _name_columns(names: Names, start: int, end: int) -> Columns:
    bounds = names.offsets[start : end + 1]
    first, last, counts = bounds[0], bounds[-1], np.diff(bounds)
    return {
        "title": names.texts.take(bounds[:-1]),
        "names": binary.arrays(names.texts.between(first, last), counts, TEXT),
        "name_kinds": binary.arrays(names.kinds[first:last], counts, SMALLINT),
        "name_uses": binary.arrays(names.uses[first:last], counts, INTEGER),
    }


def _article_columns(index: Index, start: int, end: int) -> Columns:
    record = index.record
    columns = _name_columns(record.names, start, end) | {
        "has_article": binary.numbers(np.ones(end - start), BOOLEAN),
        "links": _row_column(record.links, start, end),
        "link_counts": _row_column(record.links._replace(ids=record.counts), start, end, SMALLINT),
        "categories": _row_column(record.categories.of_term, start, end),
    }
    if pages := index.pages:
        columns["page_id"] = binary.numbers(pages.page_ids[start:end], BIGINT)
        columns["wikidata"] = binary.numbers(pages.items[start:end], INTEGER)
        if pages.descriptions.size:
            columns["description"] = pages.descriptions.between(start, end)
    return columns


def _category_columns(categories: Categories, start: int, end: int) -> Columns:
    return {
        "title": categories.titles.between(start, end),
        "parents": _row_column(categories.parents, start, end),
    }


def _row_column(rows: Ragged, start: int, end: int, kind: str = INTEGER) -> Strings:
    """The record's rows are packed, so those of a slice lie together."""
    values: Array = rows.ids[rows.starts[start] : rows.ends[end - 1]] if end > start else rows.ids[:0]
    return binary.arrays(values, rows.lengths(slice(start, end)), kind)
