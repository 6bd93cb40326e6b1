"""JSON Lines whose objects each hold a "text", read as they arrive."""

import codecs
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from relatedness.core import limits
from relatedness.core.errors import Refusal

Record = dict[str, Any]


def is_json_lines(head: bytes) -> bool:
    """Whether a file that begins so has an object with a key on its first line."""
    return head.decode(json.detect_encoding(head), "replace").lstrip().replace(" ", "").startswith('{"')


def read_records(chunks: Iterable[bytes]) -> Iterator[list[tuple[int, Record]]]:
    """For each chunk of a file, the objects that it completes, with their line numbers."""
    number, rest = 0, ""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for chunk in map(line_ends.decode, chain(_decoded(chunks), "\n")):
        *lines, rest = (rest + chunk).split("\n")
        limits.check(len(rest), limits.LINKED_CHARACTERS, f"characters in line {number + len(lines) + 1}")
        records: list[tuple[int, Record]] = []
        try:
            for line in lines:
                number += 1
                if line.strip():
                    records.append((number, _record(line, number)))
        finally:
            # The lines before a bad one are answered before it is refused.
            yield records


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    rest = iter(chunks)
    head = next(rest, b"")
    return codecs.iterdecode(chain([head], rest), json.detect_encoding(head), "surrogateescape")


def _record(line: str, number: int) -> Record:
    try:
        line.encode()
        record = json.loads(line)
    except UnicodeError:
        raise Refusal(f"Line {number} is not in UTF-8, as JSON must be.") from None
    except (ValueError, RecursionError):
        raise Refusal(f"Line {number} is not JSON. Each line must hold one whole object.") from None
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise Refusal(f'Line {number} has no "text". Each line must be like {{"text": "We flew to Paris."}}.')
    return record
