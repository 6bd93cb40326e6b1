"""Ragged rows of integers, in the compressed sparse row layout."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.intrinsics import AHEAD, prefetch
from relatedness.core.arrays.kernels import Array, Ids, Offsets, kernel, leaf


class Ragged(NamedTuple):
    """Row i is `ids[starts[i]:ends[i]]`. Separate ends let two tables share one array of ids.

    >>> rows = Ragged.of_pairs(np.array([2, 0, 0]), np.array([5, 9, 7]), size=3)
    >>> rows.at(0).tolist(), rows.lengths().tolist()
    ([7, 9], [2, 0, 1])
    """

    starts: Offsets
    ends: Offsets
    ids: Ids

    @staticmethod
    def packed(offsets: Offsets, ids: Ids) -> "Ragged":
        return Ragged(offsets[:-1], offsets[1:], ids)

    @staticmethod
    def of_pairs(owners: Array, ids: Array, size: int) -> "Ragged":
        """Sorted rows without repeats, from (row, id) pairs in any order."""
        owners, ids, _ = count_pairs(owners, ids)
        return Ragged.packed(offsets_of(np.bincount(owners, minlength=size)), ids)

    @property
    def size(self) -> int:
        return len(self.starts)

    def at(self, index: int) -> Ids:
        return self.ids[self.starts[index] : self.ends[index]]

    def lengths(self, chosen: Array | slice = slice(None)) -> Offsets:
        return self.ends[chosen] - self.starts[chosen]

    def pairs(self, chosen: Array) -> tuple[Offsets, Ids]:
        """The entries of the chosen rows: for each, its row's position in `chosen`, and its id."""
        lengths = self.lengths(chosen)
        return np.repeat(np.arange(len(chosen)), lengths), self.ids[spans(self.starts[chosen], lengths)]

    def transposed(self, size: int) -> "Ragged":
        return Ragged.packed(*_transpose(self, size))


@kernel
def row(rows: Ragged, index: int) -> Ids:
    return rows.ids[rows.starts[index] : rows.ends[index]]


@leaf
def prefetch_rows(rows: Ragged, chosen: Ids, at: int) -> None:
    """For a loop over scattered rows that has come to `chosen[at]`."""
    far, near = chosen[min(at + AHEAD, len(chosen) - 1)], chosen[min(at + AHEAD // 2, len(chosen) - 1)]
    prefetch(rows.starts, far)
    prefetch(rows.ends, far)
    for line in range(3):
        prefetch(rows.ids, rows.starts[near] + 16 * line)


@leaf
def lower_bound(values: Array, wanted: int, low: int, high: int) -> int:
    """Binary search in the sorted `values[low:high]`."""
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


def offsets_of(lengths: Array) -> Offsets:
    return _offsets(np.ascontiguousarray(lengths, np.int64))


def spans(starts: Array, lengths: Array) -> Offsets:
    """The positions that some ranges cover, one range after another.

    >>> spans(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    return _spans(np.ascontiguousarray(starts, np.int64), offsets_of(lengths))


@kernel
def _offsets(lengths: Offsets) -> Offsets:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    for at, length in enumerate(lengths):
        offsets[at + 1] = offsets[at] + length
    return offsets


@kernel
def _spans(starts: Offsets, offsets: Offsets) -> Offsets:
    if len(starts) + 1 != len(offsets) or (offsets[1:] < offsets[:-1]).any():
        raise ValueError
    positions = np.empty(offsets[-1], np.int64)
    for span, start in enumerate(starts):
        for at in range(offsets[span], offsets[span + 1]):
            positions[at] = start + at - offsets[span]
    return positions


def numbering(chosen: Array, size: int) -> Ids:
    """For each number below `size`, its place among the chosen ones, or -1."""
    numbers = np.full(size, -1, np.int32)
    numbers[chosen] = np.arange(len(chosen))
    return numbers


def bounds_of(starts: Offsets, ends: Offsets, chosen: Array, most: Array | int) -> tuple[Offsets, Offsets]:
    """Where some rows start, and their offsets once they are cut to `most` entries and joined."""
    firsts = starts.take(chosen)
    return firsts, _offsets(np.minimum(ends.take(chosen) - firsts, most))


@kernel
def gathered(values: Array, starts: Offsets, offsets: Offsets) -> Array:
    """Some runs of values, one after another. A run is asked for early, since each lies far from the last."""
    found = np.empty(offsets[-1], values.dtype)
    for run, start in enumerate(starts):
        prefetch(values, starts[min(run + AHEAD, len(starts) - 1)])
        for at in range(offsets[run + 1] - offsets[run]):
            found[np.uint64(offsets[run] + at)] = values[np.uint64(start + at)]
    return found


def count_pairs(firsts: Array, seconds: Array) -> tuple[Ids, Ids, Offsets]:
    """The distinct pairs in order, and how often each occurs."""
    packed, counts = np.unique(firsts.astype(np.int64) << 32 | seconds, return_counts=True)
    return (packed >> 32).astype(np.int32), packed.astype(np.int32), counts


def sorted_unique(values: Array) -> Array:
    """As `np.unique`, which hashes, and so takes fifty times as long for a million numbers.

    >>> sorted_unique(np.array([7, 2, 7])).tolist()
    [2, 7]
    """
    values, is_first = np.sort(values), np.ones(len(values), np.bool_)
    is_first[1:] = values[1:] != values[:-1]
    return values[is_first]


def stable_order(keys: Array) -> Ids:
    """A stable argsort of 31-bit keys. Sorting packed numbers is several times faster than argsort."""
    packed = keys.astype(np.int64)
    packed <<= 32
    packed |= np.arange(len(keys), dtype=np.int32)
    packed.sort()
    return packed.astype(np.int32)


@kernel
def _transpose(rows: Ragged, size: int) -> tuple[Offsets, Ids]:
    # Shifted by one, the cursors end up as the offsets.
    cursors = np.zeros(size + 2, np.int64)
    for source in range(len(rows.starts)):
        for target in row(rows, source):
            cursors[target + 2] += 1
    for target in range(size + 1):
        cursors[target + 1] += cursors[target]
    ids = np.empty(cursors[-1], np.int32)
    for source in range(len(rows.starts)):
        for target in row(rows, source):
            ids[cursors[target + 1]] = source
            cursors[target + 1] += 1
    return cursors[:-1], ids
