"""Scores from a file of word vectors: word2vec's text or binary form, GloVe's, or fastText's .vec.

Only the vectors that the datasets need are parsed and kept, so a file of millions takes little memory.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from io import SEEK_END
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
from xopen import xopen

from relatedness.core import limits
from relatedness.core.arrays.kernels import Array
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.files.decoding import quoted
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.storage.progress import Report, silent
from relatedness.core.text.tokens import tokens

_HEADER = re.compile(rb"(\d{1,12}) +(\d{1,9})\s*")
_CHUNK_BYTES = limits.MB
_WORD_BYTES = 10_000
_PAIRS_AT_ONCE = 10_000
_NOT_VECTORS = (
    "it is not in word2vec’s, GloVe’s or fastText’s .vec form (unpack a zip first; export a saved model)"
)

Entries = Iterator[tuple[bytes, bytes]]  # each word, with its vector still unparsed


def score_with_vectors(
    source: Path | IO[bytes],
    datasets: Sequence[Judgements],
    most_bytes: int = sys.maxsize,
    report: Report = silent,
) -> list[Scoring]:
    """Cosines. A phrase or text that has no vector of its own gets the mean of its words'."""
    spelt = [{item: _spellings(dataset, item) for item in dataset.numbered[0]} for dataset in datasets]
    wanted = {word for items in spelt for whole, words in items.values() for word in whole + words}
    exact = read_vectors(source, wanted, most_bytes, report)
    # Among words that differ only in case, a file lists the commonest first.
    folded = {word.casefold(): vector for word, vector in reversed(exact.items())}
    width, scorings = len(next(iter(exact.values()), [0])), []

    def known(words: list[str]) -> list[Array]:
        return [exact.get(word, folded[word.casefold()]) for word in words if word.casefold() in folded]

    for dataset, items in zip(datasets, spelt, strict=True):
        vectors, own = np.zeros((len(items), width), np.float32), np.zeros(len(items), bool)
        for row, (whole, words) in enumerate(items.values()):
            if found := known(whole):
                vectors[row], own[row] = found[0], True
            elif (found := known(words)) and (dataset.kind == Kind.TEXTS or len(found) == len(words)):
                vectors[row] = np.mean(found, axis=0)
        scores = cosines(vectors, sides := dataset.numbered[1])
        terms = int((own[sides].all(axis=0) & ~np.isnan(scores)).sum())
        read_as = {"term": terms, "words": int((~np.isnan(scores)).sum()) - terms}
        scorings.append(Scoring(scores, outside=True, source="a file of word vectors", read_as=read_as))
    return scorings


def cosines(vectors: Array, sides: Array) -> Floats:
    """Between the rows that each column of `sides` names. A row of zeros gives NaN."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=float))
    blocks = np.array_split(sides, sides.shape[1] // _PAIRS_AT_ONCE + 1, axis=1)
    dots = np.concatenate([np.einsum("ij,ij->i", vectors[a], vectors[b], dtype=float) for a, b in blocks])
    return dots / np.where(lengths > 0, lengths, np.nan)[sides].prod(axis=0)


def _spellings(dataset: Judgements, item: str) -> tuple[list[str], list[str]]:
    """The words under which a file may have the whole item, the best first; and the item's own words."""
    text = dataset.plain(item)
    if dataset.kind == Kind.TEXTS:
        return [], [token.text for token in tokens(text)]
    joined = text.removeprefix("[[").removesuffix("]]").replace(" ", "_")
    if dataset.kind == Kind.TITLES or text.startswith("[["):
        return [f"ENTITY/{joined}", joined], []
    return [text, joined, f"ENTITY/{joined}"], text.split()


def read_vectors(
    source: Path | IO[bytes], wanted: set[str], most_bytes: int = sys.maxsize, report: Report = silent
) -> dict[str, Array]:
    """The vectors of the wanted words in any letter case, in order. The file may be compressed."""
    # Bytes fold only ASCII letters, so the usual cases of other letters are listed.
    cases = (case for word in wanted for case in (word, word.lower(), word.title(), word.upper()))
    keys = {case.encode(errors="replace").lower() for case in cases}
    name = source.name if isinstance(source, Path) else "The file"
    try:
        with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
            return _read(_chunks(file, most_bytes, f"Reading {name}", report), keys)
    except ValueError as error:
        raise Refusal(f"{name} cannot be read as word vectors: {error}.") from error


def _read(chunks: Iterator[bytes], keys: set[bytes]) -> dict[str, Array]:
    head = next(chunks, b"").removeprefix(b"\xef\xbb\xbf")
    first, _, rest = head.partition(b"\n")
    if header := _HEADER.fullmatch(first):
        stated, width = int(header[1]), int(header[2])
    else:
        stated, width, rest = None, len(first.split()) - 1, head
    limits.check(width if header else 0, limits.VECTOR_DIMENSIONS, "dimensions in a vector")
    as_text = _numbers(rest.partition(b"\n")[0], width) is not None
    if width < 1 or not (as_text or header):
        raise ValueError(_NOT_VECTORS)
    entries = _lines(chain([rest], chunks), width) if as_text else _records(chain([rest], chunks), 4 * width)
    found, count = dict[str, Array](), 0
    for count, (word, data) in enumerate(entries, 1):
        if word.lower() in keys:
            parsed = _numbers(data, width) if as_text else (word, np.frombuffer(data, "<f4"))
            if parsed is None or not np.isfinite(parsed[1]).all():
                raise ValueError(f"entry {count:,} does not have {width} finite numbers")
            found.setdefault(parsed[0].decode(errors="replace"), parsed[1])
            limits.check(len(found) * width, limits.VECTOR_VALUES, "numbers in the vectors that are needed")
    if stated not in (None, count):
        raise ValueError(f"its first line says {stated:,} words, and it holds {count:,}")
    return found


def _chunks(file: IO[bytes], most_bytes: int, stage: str, report: Report) -> Iterator[bytes]:
    size, _, unpacked = file.seek(0, SEEK_END), file.seek(0), 0
    for chunk in _unpacked(file):
        limits.check(unpacked := unpacked + len(chunk), most_bytes, "bytes in the unpacked file")
        report(stage, file.tell(), size, "bytes")
        yield chunk


def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
    """In chunks that end where a line does, unless it is longer than any vector."""
    try:
        stream = xopen(file, "rb", threads=0)
        while chunk := stream.read(_CHUNK_BYTES) + stream.readline(_CHUNK_BYTES):
            yield chunk
    except Exception as error:  # Each kind of compression has errors of its own.
        raise ValueError(f"it does not unpack ({quoted(str(error), 80)})") from error


def _numbers(line: bytes, width: int) -> tuple[bytes, Array] | None:
    """The word and the vector. In GloVe's files a word may hold spaces."""
    word, *cells = line.rsplit(None, width) or [b""]
    try:
        return (word, np.array(cells, np.float32)) if len(cells) == width else None
    except ValueError:
        return None


def _lines(chunks: Iterator[bytes], width: int) -> Entries:
    for chunk in chunks:
        lines = chunk.split(b"\n")
        if lines[-1].strip() and _numbers(lines[-1], width) is None:
            raise ValueError("it is cut short, or has a line that is far too long")
        yield from ((start[0], line) for line in lines if (start := line.split(None, 1)))


def _records(chunks: Iterator[bytes], size: int) -> Entries:
    """A word, a space and the floats. Some programs put a line break after them."""
    data, at = b"", 0
    for chunk in chunks:
        data, at = data[at:] + chunk, 0
        while 0 <= (space := data.find(b" ", at)) < len(data) - size:
            word, at = data[at:space].lstrip(b"\n"), space + 1 + size
            yield word, data[space + 1 : at]
        if len(data) - at > size + _WORD_BYTES:
            raise ValueError(_NOT_VECTORS)
    if data[at:].strip():
        raise ValueError("it is cut short, or its first line gives the wrong number of dimensions")
