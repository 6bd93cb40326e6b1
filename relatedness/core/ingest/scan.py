"""Scanning one dump file into a folder of segments, and reading that folder back."""

import dataclasses
import hashlib
import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import Bytes, keep_freed_memory, on_all_cores
from relatedness.core.ingest.companions import informed
from relatedness.core.ingest.reader import Dump
from relatedness.core.ingest.segment import scan_chunk
from relatedness.core.ingest.site import Site
from relatedness.core.ingest.xml_parser import Corrupt
from relatedness.core.storage.progress import Report, silent

SUMMARY = "scanned.json"


@dataclass(frozen=True)
class ScannedPart:
    folder: Path
    site: Site
    segment_count: int
    links_only: bool
    checksum: str
    last_edit: str
    text_bytes: int

    @classmethod
    def read(cls, folder: Path) -> Self:
        summary = json.loads((folder / SUMMARY).read_text())
        return cls(folder, Site(**summary.pop("site")), **summary)

    @property
    def segments(self) -> list[Path]:
        return [self.folder / str(number) for number in range(self.segment_count)]


def scan_part(
    path: Path, scratch: Path, links_only: bool, report: Report = silent, companions: Sequence[Path] = ()
) -> None:
    """Scan a file on all cores, unless `scratch` already holds its finished scan."""
    keep_freed_memory()
    if (scratch / SUMMARY).exists():
        return
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    with Dump(path) as dump, ThreadPoolExecutor(1) as background:
        site = informed(dump.site, companions)
        checksum = background.submit(_checksum, path)

        def scan(numbered: tuple[int, Bytes]) -> tuple[str, int]:
            segment = scan_chunk(numbered[1], site, links_only)
            folder = scratch / str(numbered[0])
            folder.mkdir()
            store.save(folder, "pages", segment.pages)
            store.save(folder, "links", segment.links)
            if segment.prose and segment.readable:
                store.save(folder, "prose", segment.prose)
                store.save(folder, "readable", segment.readable)
            return segment.last_edit, segment.text_bytes

        size, count, last_edit, text_bytes = path.stat().st_size, 0, "", 0
        report("Scanning", 0, size, "bytes")
        try:
            for edited, length in on_all_cores(scan, enumerate(dump.chunks())):
                count, last_edit, text_bytes = count + 1, max(last_edit, edited), text_bytes + length
                report("Scanning", dump.position(), size, "bytes")
        except Corrupt as error:
            raise dump.refusal(f"is corrupt: {error}") from error
    part = ScannedPart(scratch, site, count, links_only, checksum.result(), last_edit, text_bytes)
    summary = {key: value for key, value in dataclasses.asdict(part).items() if key != "folder"}
    (scratch / "unfinished.json").write_text(json.dumps(summary))
    (scratch / "unfinished.json").replace(scratch / SUMMARY)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
