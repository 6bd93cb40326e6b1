"""From the bytes of a file or a pipe to lines of text."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import IncrementalNewlineDecoder
from itertools import chain
from pathlib import Path
from typing import IO

import chardet

from relatedness.core import limits
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.text.language import composed

Source = bytes | Path | IO[bytes]

# Colour codes, control characters but for tabs and line ends, invisible spaces and lone surrogates.
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")
_CHARACTER_SET = re.compile("ascii|utf|cp|iso|mac|koi|kz|ptcp|tis|hp|hz|gb|big5|shift|euc|johab")


def read_bytes(source: Source) -> bytes:
    if isinstance(source, Path):
        with source.open("rb") as file:
            return read_bytes(file)
    data = source if isinstance(source, bytes) else source.read(limits.DATASET_BYTES + 1)
    if len(data) > limits.DATASET_BYTES:
        raise TooLarge(f"The file is larger than the limit of {limits.DATASET_BYTES // limits.MB} MB.")
    return data


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)
    if not found["encoding"]:
        kind = "a PDF" if found["mime_type"] == "application/pdf" else f"binary ({found['mime_type']})"
        raise Refusal(f"The file is {kind}, not text: save it as CSV, TSV, plain text or .xlsx.")
    return found["encoding"]


def line_batches(
    chunks: Iterable[bytes],
    encoding: str,
    longest: int = limits.DATASET_LINE_CHARACTERS,
    errors: str = "strict",
) -> Iterator[list[str]]:
    """The lines that each chunk completes. Unlike `str.splitlines`, this counts them as an editor does."""
    decoder = IncrementalNewlineDecoder(
        codecs.getincrementaldecoder(_codec(encoding))(errors), translate=True
    )
    rest = ""
    try:
        for chunk in chunks:
            *lines, rest = (rest + decoder.decode(chunk)).split("\n")
            limits.check(max(map(len, [*lines, rest])), longest, "characters in one line")
            yield lines
        yield (rest + decoder.decode(b"", final=True)).split("\n")
    except UnicodeError:
        raise Refusal(
            f"The file is not {quoted(encoding)} text: name its encoding with --encoding."
        ) from None


def read_lines(data: bytes, encoding: str | None = None) -> list[str]:
    """All the lines of a file of pairs, as `printable` leaves them."""
    text = data.decode(_codec(encoding := encoding or encoding_of(data)), "replace")
    limits.check(max(text.count("\n"), text.count("\r")) - 1, limits.DATASET_ROWS, "rows in the file")
    return printable("\n".join(chain.from_iterable(line_batches([data], encoding)))).split("\n")


def printable(text: str) -> str:
    """Without control characters, and with accents composed, as titles have them."""
    return composed(_UNPRINTABLE.sub("", text))


def quoted(text: str, length: int = 40) -> str:
    """A user's text, short and on one line, for a message."""
    line = " ".join(printable(text[: length + 1]).split())
    return f'"{line[:length]}…"' if len(text) > length else f'"{line}"'


def _codec(encoding: str) -> str:
    """Python's name for a character set. Its other codecs, some of them very slow, are refused."""
    with suppress(LookupError, ValueError):
        if _CHARACTER_SET.match(name := codecs.lookup(encoding).name):
            return name
    raise Refusal(f"There is no encoding called {quoted(encoding)}.")
