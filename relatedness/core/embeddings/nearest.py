"""The closest of many vectors. Their signs alone, an eighth of the bytes, tell which are worth reading."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.intrinsics import count_bits
from relatedness.core.arrays.kernels import Array, Ids, kernel, on_all_cores
from relatedness.core.arrays.vectors import Vectors, cosines_to

BLOCK = 250_000  # below this, starting threads costs more than it saves
# How many vectors of a block are read whole: some, some for each that is wanted, and a share of the block.
SHORTLIST, FOR_EACH_WANTED, SHARE_OF_BLOCK = 500, 10, 0.005


class BinaryCodes(NamedTuple):
    bits: Array  # uint64: a column for each vector, and a row for each 64 dimensions

    @staticmethod
    def of(vectors: Vectors) -> "BinaryCodes":
        size, dimensions = vectors.codes.shape
        bits = np.zeros((size, -(-dimensions // 64)), np.uint64)
        for start in range(0, size, BLOCK):
            packed = np.packbits(vectors.codes[start : start + BLOCK] > 0, axis=1)
            bits.view(np.uint8)[start : start + BLOCK, : packed.shape[1]] = packed
        return BinaryCodes(bits.T.copy())


def nearest(vectors: Vectors, signs: BinaryCodes, others: Vectors, top: int) -> Ids:
    """The `top` closest to each of a few others, in no order."""
    size, wanted = len(vectors.scales), BinaryCodes.of(others).bits.T.copy()

    def closest(among: Ids, other: int) -> Ids:
        cosines = cosines_to(vectors.take(among), others.codes[other], others.scales[other])
        return among[cosines.argpartition(-top)[-top:]] if top < len(among) else among

    def search(start: int) -> list[Ids]:
        end = min(start + BLOCK, size)
        most = SHORTLIST + FOR_EACH_WANTED * top + int(SHARE_OF_BLOCK * (end - start))
        return [closest(_alike(signs.bits, start, end, bits, most), at) for at, bits in enumerate(wanted)]

    if size <= BLOCK:
        return np.concatenate(search(0))
    found = zip(*on_all_cores(search, range(0, size, BLOCK)), strict=True)
    return np.concatenate([closest(np.concatenate(blocks), other) for other, blocks in enumerate(found)])


@kernel
def _alike(bits: Array, start: int, end: int, wanted: Array, most: int) -> Ids:
    """Of some columns, the `most` that differ from the wanted one in the fewest bits."""
    distances = np.zeros(end - start, np.uint16)
    for row in range(len(wanted)):
        words, word = bits[row][start:end], wanted[row]
        for at in range(len(distances)):
            distances[at] += np.uint16(count_bits(words[at] ^ word))
    counts = np.zeros(64 * len(wanted) + 1, np.int64)
    for distance in distances:
        counts[distance] += 1
    found = np.empty(min(most, len(distances)), np.int32)
    furthest, ties = 0, len(found)
    while ties > counts[furthest]:
        furthest, ties = furthest + 1, ties - counts[furthest]
    written = 0
    for at, distance in enumerate(distances):
        if distance <= furthest and (distance < furthest or ties):
            found[written] = start + at
            written, ties = written + 1, ties - (distance == furthest)
    return found
