"""What the names of a dump's files say: which belong together, in what order, and whether one is missing."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from relatedness.core.errors import Refusal

# As in enwiki-20260101-pages-articles3.xml-p151574p311329.bz2. Some parts have only one of the two.
PART_NUMBER = re.compile(r"(?:(?<=articles)|(?<=multistream)|(?<=current)|(?<=part))[0-9]{1,3}\b")
PAGE_RANGE = re.compile(r"\bp([0-9]{1,12})p([0-9]{1,12})\b")
DATE = re.compile(r"-(20[0-9]{2})-?([01][0-9])-?([0-3][0-9])-")
# Some dumps name a part by the pages that it has, so deleted pages leave small gaps between the ranges.
GAP_OF_A_PART = 0.1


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


def check_complete(names: Iterable[str]) -> None:
    """Refuse parts with a gap before or between them. One part alone is an excerpt."""
    ordered = sorted(set(names), key=in_part_order)
    if len(ordered) > 1 and (gap := next(_gaps(ordered), None)):
        raise Refusal(f"The dump lacks {gap}; give all of its parts.")


def is_later_part(name: str) -> bool:
    return any(_gaps([name]))


def _gaps(names: list[str]) -> Iterator[str]:
    numbers = [(int(found[0]), int(found[0]), name) for name in names if (found := PART_NUMBER.search(name))]
    ranges = [(int(found[1]), int(found[2]), name) for name in names if (found := PAGE_RANGE.search(name))]
    for unit, spans in (("part", numbers), ("page", ranges)):
        tolerated = GAP_OF_A_PART * min((abs(last - first) for first, last, _ in spans), default=0)
        for (_, end, earlier), (start, _, later) in pairwise([(0, 0, ""), *sorted(spans)]):
            if start - end - 1 > tolerated:
                missing = f"{unit} {end + 1}" if start == end + 2 else f"{unit}s {end + 1} to {start - 1}"
                yield f"{missing}, between {earlier} and {later}" if earlier else f"{missing}, before {later}"
