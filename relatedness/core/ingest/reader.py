"""A dump file as a stream of chunks that hold whole pages."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import indexed_bzip2
import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.kernels import CORES, Bytes
from relatedness.core.errors import Refusal, TooLarge
from relatedness.core.ingest.site import Site, read_site

CHUNK_BYTES = 16 * limits.MB
HEAD_BYTES = limits.MB // 4
BZIP2, GZIP = b"BZh", b"\x1f\x8b"
PAGE_START, PAGE_END, DUMP_END = b"<page>", b"</page>", b"</mediawiki>"
OTHER_FORMATS = {
    b"7z\xbc\xaf": "a 7z archive",
    b"PK\x03\x04": "a zip archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"%PDF": "a PDF",
    b"-- M": "an SQL dump",
    b"{": "JSON",
    b"<!DOCTYPE html": "a web page",
    b"<html": "a web page",
    b"\xff\xfe": "UTF-16 text",
}


class Unpacked(NamedTuple):
    stream: io.BufferedIOBase
    position: Callable[[], int]  # how much of the file has been read


@contextmanager
def unpacked(path: Path) -> Iterator[Unpacked]:
    """Plain, bzip2 or gzip, whatever its name says."""
    with ExitStack() as opened:
        with reading(path):
            file = opened.enter_context(path.open("rb"))
            found = Unpacked(file, file.tell)
            if file.peek().startswith(GZIP):
                found = Unpacked(opened.enter_context(gzip.open(file)), file.tell)
            elif file.peek().startswith(BZIP2):
                stream = opened.enter_context(indexed_bzip2.open(str(path), parallelization=CORES))
                found = Unpacked(stream, lambda: stream.tell_compressed() // 8)
        yield found


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError, ValueError, RuntimeError, IndexError, zlib.error) as error:
        if cause := getattr(error, "strerror", None):
            raise Refusal(f"{path.name} cannot be read: {cause}.") from error
        raise Refusal(f"{path.name} is cut off or corrupt: its compressed data does not unpack.") from error


def site_of(path: Path) -> Site:
    with unpacked(path) as file, reading(path):
        head = file.stream.read(HEAD_BYTES)
    if site := read_site(head.partition(PAGE_START)[0].partition(DUMP_END)[0]):
        return site
    if not head:
        raise Refusal(
            f"{path.name} is empty{' or cut off: nothing unpacks from it' * bool(path.stat().st_size)}."
        )
    if b"<mediawiki" in head:
        raise Refusal(f"{path.name} is cut off or corrupt: its <siteinfo> is not well-formed XML.")
    found = "".join(f"{name}, " for magic, name in OTHER_FORMATS.items() if head.startswith(magic))
    raise Refusal(f"{path.name} is {found}not a MediaWiki XML export (.xml, .xml.bz2 or .xml.gz).")


def chunks(path: Path, file: Unpacked) -> Iterator[Bytes]:
    left, finished = b"", False
    while not finished:
        chunk = bytearray(len(left) + CHUNK_BYTES)
        chunk[: len(left)] = left
        with reading(path):
            size = len(left) + file.stream.readinto(memoryview(chunk)[len(left) :])
        last = chunk.rfind(PAGE_END, 0, size)
        whole = last + len(PAGE_END) if last >= 0 else 0
        left, finished = bytes(chunk[whole:size]), size < len(chunk)
        if len(left) > limits.DUMP_PAGE_BYTES:
            raise TooLarge(
                f"{path.name} has a page of more than {limits.DUMP_PAGE_BYTES // limits.MB} MB, "
                "which is the limit; use a pages-articles dump, not one with full histories."
            )
        if finished and (PAGE_START in left or not left.rstrip().endswith(DUMP_END)):
            raise Refusal(f"{path.name} is cut off: it ends before its closing </mediawiki> tag.")
        if whole:
            yield np.frombuffer(chunk, np.uint8, whole)
