"""Counting the links that terms share."""

import numpy as np

from relatedness.core.arrays.batches import in_slices
from relatedness.core.arrays.kernels import Array, Ids, Mask, kernel, leaf
from relatedness.core.arrays.ragged import Ragged, lower_bound, prefetch_rows, row, stable_order

# A binary search costs about as much as marking and unmarking this many links.
SEARCH_COST = 24


def count_shared(rows: Ragged, a: Ids, b: Ids) -> Ids:
    """For each pair, how many ids the two rows have in common.

    >>> rows = Ragged.of_pairs(np.array([0, 0, 0, 1, 1]), np.array([1, 2, 3, 2, 3]), size=4)
    >>> count_shared(rows, np.int32([0, 0]), np.int32([1, 2])).tolist()
    [2, 0]
    """
    # Grouped by their longer row, the pairs mark each hub only once, and then read only their shorter rows.
    longer, shorter = _longer_first(rows, a, b)
    order = stable_order(longer)
    shared = np.empty(len(a), np.int32)
    shared[order] = in_slices(lambda x, y: _count_grouped(rows, x, y), longer[order], shorter[order])
    return shared


def shared_ids(rows: Ragged, a: int, b: int) -> Ids:
    shorter, longer = sorted((rows.at(a), rows.at(b)), key=len)
    return shorter[contains(longer, shorter)]


def contains(row: Ids, ids: Ids) -> Mask:
    """Whether a sorted row has each of some ids."""
    return row.take(row.searchsorted(ids), mode="clip") == ids if len(row) else np.zeros(len(ids), np.bool_)


@kernel
def _longer_first(rows: Ragged, a: Ids, b: Ids) -> tuple[Ids, Ids]:
    longer, shorter = a.copy(), b.copy()
    for pair in range(len(a)):
        if rows.ends[a[pair]] - rows.starts[a[pair]] < rows.ends[b[pair]] - rows.starts[b[pair]]:
            longer[pair], shorter[pair] = b[pair], a[pair]
    return longer, shorter


@kernel
def _count_grouped(rows: Ragged, longer: Ids, shorter: Ids) -> Ids:
    shared = np.zeros(len(longer), np.int32)
    marks = np.zeros(len(rows.starts) // 32 + 1, np.uint32)
    first = 0
    while first < len(longer):
        last, probes = first, 0
        while last < len(longer) and longer[last] == longer[first]:
            prefetch_rows(rows, longer, last)
            prefetch_rows(rows, shorter, last)
            probes += rows.ends[shorter[last]] - rows.starts[shorter[last]]
            last += 1
        long_row = row(rows, longer[first])
        if probes * SEARCH_COST < len(long_row):
            for pair in range(first, last):
                shared[pair] = _count_by_search(long_row, row(rows, shorter[pair]))
        else:
            for link in long_row:
                marks[np.uint32(link) >> 5] |= np.uint32(1) << (link & 31)
            for pair in range(first, last):
                shared[pair] = _count_marked(marks, row(rows, shorter[pair]))
            for link in long_row:
                marks[np.uint32(link) >> 5] = 0
        first = last
    return shared


@leaf
def _count_marked(marks: Array, links: Ids) -> int:
    count = 0
    for link in links:
        count += marks[np.uint32(link) >> 5] >> (link & 31) & 1
    return count


@leaf
def _count_by_search(longer: Ids, shorter: Ids) -> int:
    count = at = 0
    for link in shorter:
        at = lower_bound(longer, link, at, len(longer))
        count += at < len(longer) and longer[at] == link
    return count
