"""A dump file as a stream of chunks that hold whole pages."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import Self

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


class Dump:
    """An open dump file: plain, bzip2 or gzip, whatever its name says."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as resources:
            self._stream, self.position = self._open(resources)
            head = bytearray(HEAD_BYTES)
            self._head = bytes(head[: self._read_into(memoryview(head))])
            self.site = self._site()
            self._resources = resources.pop_all()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._resources.close()

    def opening(self, size: int) -> bytes:
        """The first bytes of the XML, for a caller that wants no chunks."""
        more = bytearray(size - len(self._head))
        return self._head + more[: self._read_into(memoryview(more))]

    def chunks(self) -> Iterator[Bytes]:
        left = self._head
        while True:
            chunk = bytearray(len(left) + CHUNK_BYTES)
            chunk[: len(left)] = left
            size = len(left) + self._read_into(memoryview(chunk)[len(left) :])
            last = chunk.rfind(PAGE_END, 0, size)
            whole = last + len(PAGE_END) if last >= 0 else 0
            left = bytes(chunk[whole:size])
            if len(left) > limits.DUMP_PAGE_BYTES:
                raise TooLarge(
                    f"{self.path.name} has a page of more than {limits.DUMP_PAGE_BYTES // limits.MB} MB, "
                    "which is the limit; use a pages-articles dump, not one with full histories."
                )
            finished = size < len(chunk)
            if finished and (PAGE_START in left or not left.rstrip().endswith(DUMP_END)):
                raise self.refusal("is cut off: it ends before its closing </mediawiki> tag")
            if whole:
                yield np.frombuffer(chunk, np.uint8, whole)
            if finished:
                return

    def refusal(self, fault: str) -> Refusal:
        return Refusal(f"{self.path.name} {fault}.")

    def _open(self, resources: ExitStack) -> tuple[io.BufferedIOBase, Callable[[], int]]:
        """The unpacked stream, and a function that tells how much of the file has been read."""
        try:
            file = resources.enter_context(self.path.open("rb"))
        except OSError as error:
            raise self.refusal(f"cannot be read: {error.strerror}") from error
        magic = file.peek(len(BZIP2))
        if not magic:
            raise self.refusal("is empty")
        if magic.startswith(GZIP):
            return resources.enter_context(gzip.open(file)), file.tell
        if not magic.startswith(BZIP2):
            return file, file.tell
        try:
            stream = resources.enter_context(indexed_bzip2.open(str(self.path), parallelization=CORES))
        except (ValueError, RuntimeError) as error:
            raise self._damage() from error
        return stream, lambda: stream.tell_compressed() // 8

    def _read_into(self, buffer: memoryview) -> int:
        try:
            return self._stream.readinto(buffer)
        except (EOFError, OSError, ValueError, RuntimeError, IndexError, zlib.error) as error:
            raise self._damage() from error

    def _damage(self) -> Refusal:
        return self.refusal("is cut off or corrupt: its compressed data does not unpack")

    def _site(self) -> Site:
        if site := read_site(self._head.partition(PAGE_START)[0].partition(DUMP_END)[0]):
            return site
        if not self._head:
            raise self.refusal("is empty or cut off: nothing unpacks from it")
        if b"<mediawiki" in self._head:
            raise self.refusal("is cut off or corrupt: its <siteinfo> is not well-formed XML")
        found = [f"{name}, " for magic, name in OTHER_FORMATS.items() if self._head.startswith(magic)]
        raise self.refusal(f"is {''.join(found)}not a MediaWiki XML export (.xml, .xml.bz2 or .xml.gz)")
