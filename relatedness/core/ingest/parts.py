"""What the names of a dump's files say: which belong together, in what order, and whether one is missing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from relatedness.core.arrays.kernels import Array
from relatedness.core.errors import Refusal

# As in enwiki-20260101-pages-articles3.xml-p151574p311329.bz2. Some parts have only one of the two.
PART_NUMBER = re.compile(r"(?:(?<=articles)|(?<=multistream)|(?<=current)|(?<=part))[0-9]{1,3}\b")
PAGE_RANGE = re.compile(r"\bp([0-9]{1,12})p([0-9]{1,12})\b")
DATE = re.compile(r"-(20[0-9]{2})-?([01][0-9])-?([0-3][0-9])-")
# Some dumps name a part by the pages that it has, so deleted pages leave small gaps between the ranges.
GAP_OF_A_PART = 0.1
# A wiki does not gain or lose this share of its pages while it is being dumped.
SHARE_OF_A_PART = 0.02
FILE_LIST = re.compile(r"dumpstatus.*\.json|.*(md5|sha1|sha256)sums(\.txt|\.json)?", re.IGNORECASE)


class MissingPart(Refusal):
    def __init__(self, missing: str) -> None:
        super().__init__(f"The dump lacks {missing}; give all of its parts.")


def in_part_order(name: str) -> list[str]:
    """A sort key that puts part 2 before part 10."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"([0-9]+)", name)]


def pattern_of(name: str) -> str:
    """What all the parts of one dump share.

    >>> pattern_of("enwiki-20260101-pages-articles3.xml-p151574p311329.bz2")
    'enwiki-20260101-pages-articles*.xml-*.bz2'
    """
    return PAGE_RANGE.sub("*", PART_NUMBER.sub("*", name))


def wiki_and_date(name: str) -> str:
    """What a dump and its companions share.

    >>> wiki_and_date("enwiki-2026-01-01-p1p9.xml.bz2"), wiki_and_date("enwiki-latest-page_props.sql.gz")
    ('enwiki20260101', 'enwikilatest')
    """
    found = DATE.search(name) or re.search("-latest-", name)
    return name[: found.end()].replace("-", "") if found else ""


def check_complete(paths: Sequence[Path]) -> None:
    """Refuse parts with a gap, or without one that their folder has or lists. One alone is an excerpt."""
    names = sorted({_unpacked(path.name): path.name for path in paths}.values(), key=in_part_order)
    if len(names) < 2:
        return
    for gap in _gaps(names):
        raise MissingPart(gap)
    given = set(map(_unpacked, names))
    patterns = set(map(pattern_of, given))
    for folder in {path.parent for path in paths}:
        for name, evidence in _files_known_in(folder):
            if _unpacked(name) not in given and pattern_of(_unpacked(name)) in patterns:
                raise MissingPart(f"{name}, which {evidence}")


def ends_early(page_ids: Array, known_ids: Array) -> bool:
    """Parts are in the order of their pages' ids, so without the last one the newest pages are missing."""
    return (known_ids > page_ids.max()).sum() > SHARE_OF_A_PART * len(known_ids)


def describe(names: Sequence[str]) -> str:
    """Which parts were read, since nothing need show that the last is missing. Empty for a whole dump."""
    if not (parts := sorted((name for name in names if pattern_of(name) != name), key=in_part_order)):
        return ""
    if len(parts) == 1:
        return f"Only {parts[0]} was read; if the dump has other parts, this wiki is an excerpt."
    return f"Read {len(parts)} parts, ending with {parts[-1]}; if the dump has a later one, ingest them all."


def is_later_part(name: str) -> bool:
    return any(_gaps([name]))


def _unpacked(name: str) -> str:
    return re.sub(r"\.(bz2|gz)$", "", name)


def _files_known_in(folder: Path) -> Iterator[tuple[str, str]]:
    """The names of its files and of those in its lists of checksums, each with how it is known."""
    with suppress(OSError):
        for path in sorted(folder.iterdir(), key=lambda path: in_part_order(path.name)):
            yield path.name, "is in the same folder"
            if FILE_LIST.fullmatch(path.name) and path.is_file():
                for name in re.findall(r"[\w.-]+", path.read_text("latin-1")):
                    yield name, f"{path.name} lists"


def _gaps(names: list[str]) -> Iterator[str]:
    numbers = [(int(found[0]), int(found[0]), name) for name in names if (found := PART_NUMBER.search(name))]
    ranges = [(int(found[1]), int(found[2]), name) for name in names if (found := PAGE_RANGE.search(name))]
    for unit, spans in (("part", numbers), ("page", ranges)):
        tolerated = GAP_OF_A_PART * min((abs(last - first) for first, last, _ in spans), default=0)
        for (_, end, earlier), (start, _, later) in pairwise([(0, 0, ""), *sorted(spans)]):
            if start - end - 1 > tolerated:
                missing = f"{unit} {end + 1}" if start == end + 2 else f"{unit}s {end + 1} to {start - 1}"
                yield f"{missing}, between {earlier} and {later}" if earlier else f"{missing}, before {later}"
