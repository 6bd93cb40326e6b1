"""The closest of many vectors. Their signs alone, an eighth of the bytes, tell which are worth reading."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.intrinsics import count_bits
from relatedness.core.arrays.kernels import Array, Ids, kernel, on_all_cores
from relatedness.core.arrays.vectors import Vectors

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
    wanted = BinaryCodes.of(others).bits.T.copy()

    def closest(among: Ids, other: int) -> Ids:
        cosines = vectors.cosines_to(among, others, other)
        return among[cosines.argpartition(-top)[-top:]] if top < len(among) else among

    def search(start: int) -> list[Ids]:
        found = []
        for other, bits in enumerate(wanted):
            distances = _distances(signs.bits, start, start + BLOCK, bits)
            most = SHORTLIST + FOR_EACH_WANTED * top + int(SHARE_OF_BLOCK * len(distances))
            furthest = np.partition(distances, most)[most] if most < len(distances) else distances.max()
            found.append(closest((start + np.flatnonzero(distances <= furthest)).astype(np.int32), other))
        return found

    if len(vectors.scales) <= BLOCK:
        return np.concatenate(search(0))
    found = zip(*on_all_cores(search, range(0, len(vectors.scales), BLOCK)), strict=True)
    return np.concatenate([closest(np.concatenate(blocks), other) for other, blocks in enumerate(found)])


@kernel
def _distances(bits: Array, start: int, end: int, wanted: Array) -> Array:
    """In how many bits each of some columns differs from the wanted one."""
    distances = np.zeros(min(end, bits.shape[1]) - start, np.uint16)
    for row in range(len(wanted)):
        words, word = bits[row][start:end], wanted[row]
        for at in range(len(distances)):
            distances[at] += np.uint16(count_bits(words[at] ^ word))
    return distances
