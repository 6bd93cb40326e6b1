"""JSON Lines whose objects each hold a "text", read as they arrive."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.decoding import line_batches

Record = dict[str, Any]


def is_json_lines(head: bytes) -> bool:
    """Whether a file that begins so has an object with a key on its first line."""
    return head.decode(json.detect_encoding(head), "replace").lstrip().replace(" ", "").startswith('{"')


def read_records(head: bytes, rest: Iterable[bytes] = ()) -> Iterator[list[tuple[int, Record]]]:
    """For each chunk of a file, the objects that it completes, with their line numbers."""
    encoding, before = json.detect_encoding(head), 0
    for lines in line_batches(chain([head], rest), encoding, limits.LINKED_CHARACTERS, "surrogateescape"):
        records: list[tuple[int, Record]] = []
        try:
            records += ((at, _record(line, at)) for at, line in enumerate(lines, before + 1) if line.strip())
        finally:
            yield records  # The lines before a bad one are answered before it is refused.
        before += len(lines)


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
