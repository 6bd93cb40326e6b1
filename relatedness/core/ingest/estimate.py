"""The disk and time that an ingest will need, from a sample of its dump."""

import re
import shutil
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.ingest.reader import PAGE_START, reading, site_of, unpacked
from relatedness.core.limits import MB

SAMPLE_BYTES = 4 * MB
SAMPLED_FILES = 3
LINK = re.compile(rb"\[\[([^][]*)\]\]")
DOWNLOAD_BYTES_A_SECOND = 4 * MB


class Contents(NamedTuple):
    """How much a dump holds of each thing, or what one of each costs."""

    xml_bytes: float = 0
    pages: float = 0
    links: float = 0
    link_bytes: float = 0


class Cost(NamedTuple):
    fixed: float
    each: Contents
    extra: Contents  # also for each, but only up to `most_extra` in all
    most_extra: float

    def of(self, contents: np.ndarray) -> float:
        return self.fixed + contents @ self.each + min(contents @ self.extra, self.most_extra)


# What a byte of a modern Wikipedia's bzip2 file unpacks to.
IN_A_PACKED_BYTE = Contents(xml_bytes=4.5, pages=0.001, links=0.02, link_bytes=0.4)
# At the peak: the scanned parts, the arrays and PostgreSQL. The extra is for links that repeat no label or
# target, which a large wiki's do, and for vocabularies and encodings, which have a largest size.
DISK_BYTES = {
    "links": Cost(20 * MB, Contents(0, 400, 60, 1.5), Contents(0, 100, 100, 1.5), 4096 * MB),
    "words": Cost(0, Contents(0.8, 500), Contents(4), 300 * MB),
    "encoder": Cost(200 * MB, Contents(), Contents(1), 100 * MB),
}
# On two cores.
SECONDS = {
    "links": Cost(5, Contents(8e-9, 2e-6, 5e-7), Contents(), 0),
    "words": Cost(0, Contents(2.5e-8, 3e-5), Contents(5e-7), 30),
    "encoder": Cost(0, Contents(), Contents(1e-6), 300),
}


class Estimate(NamedTuple):
    download_bytes: int
    disk_bytes: int  # beside the download
    seconds: float  # with the download


def estimate(here: Mapping[Path, int], download_bytes: int, wanted: Collection[str]) -> Estimate:
    """For files with their sizes, and packed bytes yet to be fetched. `wanted` holds keys of the costs."""
    contents = download_bytes * np.array(IN_A_PACKED_BYTE)
    if here:
        sampled = list(here)[:: -(-len(here) // SAMPLED_FILES)]
        found = sum(here[path] * _in_a_byte(path) for path in sampled)
        contents += found * sum(here.values()) / sum(here[path] for path in sampled)
    disk, seconds = (sum(costs[name].of(contents) for name in wanted) for costs in (DISK_BYTES, SECONDS))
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
    site_of(path)  # What is no dump is refused as such, and not for its size.
    with unpacked(path) as dump, reading(path):
        xml = dump.stream.read(SAMPLE_BYTES)
        read = max(1, dump.position() if len(xml) == SAMPLE_BYTES else path.stat().st_size)
    links = LINK.findall(xml)
    return np.array(Contents(len(xml), xml.count(PAGE_START), len(links), sum(map(len, links)))) / read


def _existing(folder: Path) -> Path:
    return next(place for place in (folder, *folder.parents) if place.exists())
