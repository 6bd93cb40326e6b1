"""Reading a build's rows back into arrays. The server joins each slice of a column into one byte string."""

import numpy as np
from django.db import connection
from numpy.typing import DTypeLike

from relatedness.core.arrays.kernels import Array, Offsets
from relatedness.core.arrays.ragged import Ragged, offsets_of, stable_order
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.pages import PageFacts
from relatedness.core.graph.record import Categories, Names, Record
from relatedness.core.storage.progress import Report, silent
from relatedness.models.wikis import Build, Category, Numbered, Term
from relatedness.record.binary import ARRAY_HEADER_BYTES, BIGINT, INTEGER, SMALLINT, element
from relatedness.record.writing import ROWS_A_SLICE, partition


def read(build: Build, report: Report = silent) -> Record:
    terms, categories = Table(Term, build, report), Table(Category, build, report)
    return Record(
        links=terms.rows("links"),
        counts=terms.numbers("link_counts", SMALLINT, np.int16),
        names=Names(
            offsets=terms.offsets("names"),
            texts=terms.texts("names"),
            kinds=terms.numbers("name_kinds", SMALLINT, np.uint8),
            uses=terms.numbers("name_uses", INTEGER, np.int32),
        ),
        categories=Categories(
            titles=categories.texts("ARRAY[title]"),
            of_term=terms.rows("categories"),
            parents=categories.rows("parents"),
        ),
    )


def read_pages(build: Build, report: Report = silent) -> PageFacts:
    terms, articles = Table(Term, build, report), build.manifest["articles"]
    items, descriptions = (
        terms.numbers("ARRAY[wikidata]", INTEGER, np.int32),
        terms.texts("ARRAY[description]"),
    )
    return PageFacts(
        page_ids=terms.numbers("ARRAY[page_id]", BIGINT, np.int64)[:articles],
        items=items[:articles],
        by_item=stable_order(items[:articles]),
        descriptions=descriptions.between(0, articles if len(descriptions.data) else 0),
    )


class Table:
    """One build's partition, read an array column at a time."""

    def __init__(self, model: type[Numbered], build: Build, report: Report) -> None:
        self.name = partition(model, build)
        self.first = build.ids.start
        self.size = model.objects.of(build).count()
        self.report = report

    def rows(self, column: str) -> Ragged:
        return Ragged.packed(self.offsets(column), self.numbers(column, INTEGER, np.int32))

    def offsets(self, column: str) -> Offsets:
        return offsets_of(self._joined(f"int4send(cardinality({column}))", [("value", INTEGER)], np.int32))

    def numbers(self, column: str, kind: str, dtype: type) -> Array:
        elements = f"substr(array_send({column}), {ARRAY_HEADER_BYTES + 1})"
        return self._joined(elements, element(kind), dtype)

    def texts(self, column: str) -> Strings:
        def each(expression: str) -> str:
            return (
                f"(SELECT string_agg({expression}, '' ORDER BY place) "
                f"FROM unnest({column}) WITH ORDINALITY AS element (content, place))"
            )

        data = self._joined(each("convert_to(content, 'UTF8')"), [("value", "u1")], np.uint8)
        lengths = self._joined(each("int4send(octet_length(content))"), [("value", INTEGER)], np.int32)
        return Strings(data, offsets_of(lengths))

    def _joined(self, expression: str, layout: DTypeLike, dtype: type) -> Array:
        """The values in the bytes that an expression gives for all the rows."""
        values = bytearray()  # It grows in place, where joining slices would double the peak.
        query = f"SELECT string_agg({expression}, '' ORDER BY id) FROM {self.name} WHERE id >= %s AND id < %s"
        with connection.cursor() as cursor:
            for start in range(0, self.size, ROWS_A_SLICE):
                self.report("Reading from PostgreSQL")
                cursor.execute(query, [self.first + start, self.first + start + ROWS_A_SLICE])
                values += np.frombuffer(cursor.fetchone()[0] or b"", layout)["value"].astype(dtype).data
        return np.frombuffer(values, dtype)
