"""Hash tables with open addressing, and numbering distinct things by their 64-bit hashes."""

from typing import Any

import numpy as np

from relatedness.core.arrays.intrinsics import AHEAD, prefetch
from relatedness.core.arrays.kernels import Array, Ids, Keys, Offsets, as_int, kernel, leaf


class Interner:
    """Gives each distinct key the next free id.

    >>> ids, fresh = Interner().add(np.array([70, 50, 70, 60], np.uint64))
    >>> ids.tolist(), fresh.tolist()
    ([0, 1, 0, 2], [0, 1, 3])
    """

    def __init__(self) -> None:
        self.size = 0
        self._keys = np.empty(0, np.uint64)
        self._slots = np.full(1, -1, np.int32)

    @property
    def keys(self) -> Keys:
        return self._keys[: self.size]

    def add(self, keys: Keys) -> tuple[Ids, Offsets]:
        """The id of each key, and the positions of the keys that got new ids, in the order of those ids."""
        if (needed := self.size + len(keys)) > len(self._keys):
            known = self.keys
            self._slots = np.full(1 << (needed * 3 // 2 + 1).bit_length(), -1, np.int32)
            self._keys = np.empty(len(self._slots) * 2 // 3, np.uint64)
            _add(self._slots, self._keys, 0, known)
        ids, fresh = _add(self._slots, self._keys, self.size, keys)
        self.size += len(fresh)
        return ids, fresh

    def find(self, keys: Keys) -> Ids:
        """The id of each key, or -1."""
        return _find(self._slots, self._keys, keys)


def combined(keys: Keys, others: Array) -> Array:
    """One key for each (key, other) pair."""
    mixed: Array = others.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return keys ^ mixed ^ mixed >> np.uint64(32)


@leaf
def _home(slots: Ids, key: Any) -> int:
    return as_int(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & (len(slots) - 1)


@leaf
def slot_of(slots: Ids, keys: Array, key: Any, first: int) -> int:
    """The slot that holds a key's place in `keys`, or else the free slot where that belongs.

    A slot is free if it holds less than `first`, so a table can serve one row after another uncleared.
    """
    slot = _home(slots, key)
    while slots[slot] >= first and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@kernel
def free_slots(entries: int) -> Ids:
    """A table with room enough that few of so many entries collide."""
    size = 16
    while size < 4 * entries:
        size *= 2
    return np.full(size, -1, np.int32)


@kernel
def _add(slots: Ids, known: Keys, size: int, keys: Keys) -> tuple[Ids, Offsets]:
    ids = np.empty(len(keys), np.int32)
    fresh = np.empty(len(keys), np.int64)
    added = 0
    for position, key in enumerate(keys):
        prefetch(slots, _home(slots, keys[min(position + AHEAD, len(keys) - 1)]))
        prefetch(known, slots[_home(slots, keys[min(position + AHEAD // 2, len(keys) - 1)])])
        slot = slot_of(slots, known, key, 0)
        if slots[slot] < 0:
            slots[slot] = size + added
            known[size + added] = key
            fresh[added] = position
            added += 1
        ids[position] = slots[slot]
    return ids, fresh[:added]


@kernel
def _find(slots: Ids, known: Keys, keys: Keys) -> Ids:
    ids = np.empty(len(keys), np.int32)
    for position, key in enumerate(keys):
        ids[position] = slots[slot_of(slots, known, key, 0)]
    return ids
