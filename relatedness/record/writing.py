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
from relatedness.core.graph.pages import PageFacts
from relatedness.core.graph.record import Categories
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent
from relatedness.models.wikis import Build, Category, Numbered, Term
from relatedness.record import binary
from relatedness.record.binary import BIGINT, BOOLEAN, INTEGER, SMALLINT, TEXT

ROWS_A_SLICE = 8192
STAGE = "Storing in PostgreSQL"

Columns = dict[str, Strings]


def partition(model: type[Numbered], build: Build) -> str:
    return f"{model._meta.db_table}_{build.pk:d}"


def write(index: Index, report: Report = silent) -> Build:
    """The build's rows appear all at once. After a failure, its empty tables are left for `drop`."""
    record, manifest = index.record, index.manifest
    build = _create(manifest)
    with transaction.atomic(), connection.cursor() as cursor:
        _load(Term, build, manifest.terms, partial(_term_columns, index), report)
        _load(Category, build, record.categories.titles.size, partial(_category_columns, record.categories))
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
                f"CREATE TABLE {partition(model, build)} (LIKE {model._meta.db_table} INCLUDING STORAGE, "
                f"CHECK (id >= {build.ids.start} AND id < {build.ids.stop})) WITH (toast_tuple_target = 8160)"
            )
    return build


def _load(
    model: type[Numbered],
    build: Build,
    size: int,
    columns: Callable[[int, int], Columns],
    report: Report = silent,
) -> None:
    def encoded(start: int) -> Array:
        end = min(start + ROWS_A_SLICE, size)
        return binary.rows([*_key_columns(build, start, end), *columns(start, end).values()])

    table, starts = partition(model, build), range(0, size, ROWS_A_SLICE)
    with connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {table}")  # Emptied in this transaction, it needs no log and no vacuum.
        names = ", ".join(["id", "build_id", "number", *columns(0, 0)])
        with (
            connection.wrap_database_errors,
            cursor.copy(f"COPY {table} ({names}) FROM STDIN (FORMAT BINARY, FREEZE)") as copy,
        ):
            copy.write(binary.HEADER)
            # Slices are encoded ahead, so that the server never waits for one.
            for start, rows in zip(starts, on_all_cores(encoded, starts), strict=True):
                report(STAGE, start, size, "terms")
                copy.write(rows.data)
            copy.write(binary.TRAILER)
        report(STAGE, size, size, "terms")
        cursor.execute(f"ALTER TABLE {table} ADD PRIMARY KEY (id)")


def _key_columns(build: Build, start: int, end: int) -> list[Strings]:
    numbers = np.arange(start, end)
    return [
        binary.numbers(numbers + build.ids.start, BIGINT),
        binary.numbers(np.full_like(numbers, build.pk), BIGINT),
        binary.numbers(numbers, INTEGER),
    ]


def _term_columns(index: Index, start: int, end: int) -> Columns:
    record, names, articles = index.record, index.names, index.manifest.articles
    bounds = names.offsets[start : end + 1]
    first, last, name_counts = bounds[0], bounds[-1], np.diff(bounds)
    return {
        "has_article": binary.numbers(np.arange(start, end) < articles, BOOLEAN),
        "title": Strings.cut(
            names.texts.data, names.texts.offsets[bounds[:-1]], names.texts.offsets[bounds[:-1] + 1]
        ),
        "links": _row_column(record.links, start, end),
        "link_counts": _row_column(record.links._replace(ids=record.counts), start, end, SMALLINT),
        "names": binary.arrays(names.texts.between(first, last), name_counts, TEXT),
        "name_kinds": binary.arrays(names.kinds[first:last], name_counts, SMALLINT),
        "name_uses": binary.arrays(names.uses[first:last], name_counts, INTEGER),
        "categories": _row_column(record.categories.of_term, start, end),
    } | _page_columns(index.pages, start, end)


def _page_columns(pages: PageFacts | None, start: int, end: int) -> Columns:
    """Where nothing is known, as of a wanted term, a number is 0 and the description empty."""

    def padded(values: Array) -> Array:
        return np.pad(values[start:end], (0, end - start - len(values[start:end])))

    nothing = np.empty(0, np.int64)
    page_ids, items, _, descriptions = pages or (nothing, nothing, nothing, Strings.of([]))
    bounds = descriptions.offsets[np.arange(start, end + 1).clip(max=descriptions.size)]
    return {
        "page_id": binary.numbers(padded(page_ids), BIGINT),
        "wikidata": binary.numbers(padded(items), INTEGER),
        "description": Strings.cut(descriptions.data, bounds[:-1], bounds[1:]),
    }


def _category_columns(categories: Categories, start: int, end: int) -> Columns:
    return {
        "title": categories.titles.between(start, end),
        "parents": _row_column(categories.parents, start, end),
    }


def _row_column(rows: Ragged, start: int, end: int, kind: str = INTEGER) -> Strings:
    """The record's rows are packed, so those of a slice lie together."""
    values: Array = rows.ids[rows.starts[start] : rows.ends[end - 1]] if end > start else rows.ids[:0]
    return binary.arrays(values, rows.lengths(slice(start, end)), kind)
