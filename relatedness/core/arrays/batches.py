"""Cutting work into pieces, so that memory stays bounded and all cores have some."""

import sys
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from relatedness.core.arrays.kernels import CORES, Array, Ids, Outcome, on_all_cores
from relatedness.core.arrays.ragged import sorted_unique

# Is told how much of some work is done, and of what total. `partial(report, "Its stage")` is one.
Progress = Callable[[float, float], None]


def unwatched(done: float, total: float) -> None:
    """The progress of work that nobody waits for."""


def shares(progress: Progress, *weights: float) -> list[Progress]:
    """A progress for each of some steps in a row, which take about these shares of the time.

    >>> first, second = shares(print, 1, 3)
    >>> second(1, 2)
    2.5 4
    """

    def step(before: float, weight: float) -> Progress:
        return lambda done, total: progress(before + weight * done / max(total, 1), sum(weights))

    return [step(sum(weights[:place]), weight) for place, weight in enumerate(weights)]


def with_progress(outcomes: Iterable[Outcome], total: int, stage: str) -> Iterable[Outcome]:
    """In a terminal or a notebook, work that takes over two seconds shows a bar."""
    if total < 2 or not ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
        return outcomes
    from tqdm import tqdm

    return tqdm(outcomes, stage, total, leave=False, delay=2, bar_format="{l_bar}{bar}| {remaining} left")


def in_blocks(
    work: Callable[[Array], Outcome], size: int, block: int = 1024, progress: Progress = unwatched
) -> Iterator[Outcome]:
    """`work(numbers)` for consecutive blocks of the numbers below `size`; once even if there are none."""
    starts = range(0, max(size, 1), block)
    mapped: Callable = on_all_cores if size > block else map
    outcomes = mapped(lambda start: work(np.arange(start, min(start + block, size))), starts)
    progress(0, size)
    for start, outcome in zip(starts, outcomes, strict=True):
        progress(min(start + block, size), size)
        yield outcome


def in_slices(score: Callable[[Ids, Ids], Array], a: Ids, b: Ids, smallest: int = 4096) -> Array:
    """`score(a, b)`, for a function that treats each pair on its own."""
    block = max(smallest, len(a) // (16 * CORES))
    return np.concatenate(list(in_blocks(lambda pairs: score(a[pairs], b[pairs]), len(a), block)))


def in_tiles(score: Callable[[Array, Ids, Ids], Array], a: Array, b: Array, tile: int = 512) -> Array:
    """`score(sides, i, j)`, for a function that first prepares each side. i and j are places in `sides`.

    A call gets about `2 * tile` sides at most, in order, and all the pairs among them.

    >>> in_tiles(lambda sides, i, j: sides[i] + sides[j], np.r_[0, 8, 1], np.r_[1, 9, 0], 1).tolist()
    [1, 17, 1]
    """
    sides, a, b = renumbered(a, b)
    if len(sides) <= tile:
        return score(sides, a, b)
    tiles = np.minimum(a, b).astype(np.int64) // tile << 32 | np.maximum(a, b) // tile
    order = np.argsort(tiles, kind="stable")
    firsts = np.flatnonzero(np.diff(tiles[order], prepend=-1))
    # Tiles with few pairs share a call.
    groups = np.split(order, firsts[np.diff(firsts // tile, prepend=0) > 0])

    def score_group(pairs: Array) -> Array:
        used, i, j = renumbered(a[pairs], b[pairs])
        return score(sides[used], i, j)

    return np.concatenate(list(with_progress(on_all_cores(score_group, groups), len(groups), "Scoring")))[
        np.argsort(order)
    ]


def renumbered(a: Array, b: Array) -> tuple[Array, Ids, Ids]:
    """The distinct sides of some pairs, and the pairs as places among them."""
    sides = sorted_unique(np.concatenate([a, b]))
    return sides, sides.searchsorted(a).astype(np.int32), sides.searchsorted(b).astype(np.int32)
