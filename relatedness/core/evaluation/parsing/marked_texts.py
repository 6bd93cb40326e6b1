"""Texts with their mentions marked, as JSON Lines."""

import json
import re
from typing import Any

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.linking import Mark, MarkedText
from relatedness.core.evaluation.parsing.json_lines import is_json_lines, read_records

EXAMPLE = '{"text": "We flew to Paris.", "mentions": [{"start": 11, "end": 16, "title": "Paris"}]}'


def are_marked_texts(data: bytes) -> bool:
    """Whether a file is meant as such, however well it is written."""
    text = data.decode(json.detect_encoding(data), "replace") if is_json_lines(data[:64]) else ""
    return '"mentions"' in text or '"text"' in text


def read_marked_texts(data: bytes) -> list[MarkedText]:
    """
    >>> read_marked_texts(EXAMPLE.encode())
    [MarkedText(text='We flew to Paris.', mentions=[Mark(start=11, end=16, title='Paris')])]
    """
    texts: list[MarkedText] = []
    for records in read_records([data]):
        limits.check(len(texts) + len(records), limits.DATASET_ROWS, "texts in the file")
        for line, record in records:
            if not isinstance(mentions := record.get("mentions"), list):
                raise Refusal(f'Line {line} has no list of "mentions". Each line must be like {EXAMPLE}')
            marks = [_mark(mention, record["text"], line) for mention in mentions]
            texts.append(MarkedText(_storable(record["text"]), sorted(marks, key=lambda mark: mark[:2])))
    if not any(mark.title for text in texts for mark in text.mentions):
        raise Refusal(f"No mention in the file has a title. Each line must be like {EXAMPLE}")
    return texts


def _mark(mention: Any, text: str, line: int) -> Mark:
    match mention:
        case {"start": int(start), "end": int(end), "title": str() | None as title}:
            if 0 <= start < end <= len(text):
                limits.check(
                    len(title or ""), limits.TERM_CHARACTERS, f"characters in a title on line {line}"
                )
                return Mark(start, end, _storable(title) if title else None)
            raise Refusal(
                f"Line {line} has a mention from {start} to {end}, which is no part of its text of "
                f"{len(text):,} characters. Count characters from 0, not bytes, and leave out the end."
            )
    raise Refusal(
        f'A mention on line {line} lacks a whole "start" or "end", or a "title", which may be null.'
    )


def _storable(text: str) -> str:
    """Of the same length, without the characters that PostgreSQL refuses."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)
