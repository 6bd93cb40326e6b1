"""The disk and time that an ingest will need, from a sample of its dump."""

import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.ingest.reader import PAGE_START, Dump
from relatedness.core.limits import MB

SAMPLE_BYTES = 4 * MB
SAMPLED_FILES = 3
DOWNLOAD_BYTES_A_SECOND = 4 * MB


class Contents(NamedTuple):
    """How much a dump holds of each thing, or what one of each costs."""

    xml_bytes: float
    pages: float
    links: float


# What a byte of a modern Wikipedia's bzip2 file unpacks to.
IN_A_PACKED_BYTE = Contents(xml_bytes=5.5, pages=0.0012, links=0.03)
# At the peak: the scanned parts, the arrays and PostgreSQL together. By whether the ingest is links-only.
DISK_BYTES = {True: Contents(0.1, 400, 110), False: Contents(1.2, 2000, 110)}
FIXED_DISK_BYTES = {True: 30 * MB, False: 300 * MB}
# On two cores.
SECONDS = {True: Contents(8e-9, 2e-6, 5e-7), False: Contents(3e-8, 5e-5, 5e-7)}
FIXED_SECONDS = {True: 5, False: 30}


class Estimate(NamedTuple):
    download_bytes: int
    disk_bytes: int  # beside the download
    seconds: float  # with the download


def estimate(here: Sequence[Path], download_bytes: int, links_only: bool) -> Estimate:
    """For the files that are here, and further packed bytes that have yet to be fetched."""
    contents = download_bytes * np.array(IN_A_PACKED_BYTE)
    if here:
        sampled = here[:: -(-len(here) // SAMPLED_FILES)]
        in_a_byte = np.average([_in_a_byte(path) for path in sampled], axis=0, weights=_sizes(sampled))
        contents += sum(_sizes(here)) * in_a_byte
    disk = FIXED_DISK_BYTES[links_only] + contents @ DISK_BYTES[links_only]
    seconds = FIXED_SECONDS[links_only] + contents @ SECONDS[links_only]
    return Estimate(download_bytes, int(disk), seconds + download_bytes / DOWNLOAD_BYTES_A_SECOND)


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(_existing(folder)).free


def check_space(needs: Mapping[Path, int]) -> None:
    """Folders on one disk share its room."""
    on_disk: Counter[int] = Counter()
    for folder, size in needs.items():
        on_disk[_existing(folder).stat().st_dev] += size
    for folder in needs:
        if (needed := on_disk[_existing(folder).stat().st_dev]) > (free := free_bytes(folder)):
            raise Refusal(
                f"There is not enough disk space: this ingest needs about {needed / MB:,.0f} MB more, "
                f"and {folder} has {free / MB:,.0f} MB free."
            )


def _in_a_byte(path: Path) -> np.ndarray:
    with Dump(path) as dump:
        xml = dump.opening(SAMPLE_BYTES)
        read = dump.position() if len(xml) == SAMPLE_BYTES else path.stat().st_size
    return np.array(Contents(len(xml), xml.count(PAGE_START), xml.count(b"[["))) / max(read, 1)


def _sizes(paths: Sequence[Path]) -> list[int]:
    return [path.stat().st_size for path in paths]


def _existing(folder: Path) -> Path:
    return next(place for place in (folder, *folder.parents) if place.exists())
