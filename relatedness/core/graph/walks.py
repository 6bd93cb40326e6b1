"""Short random walks whose work is the same on a wiki of any size."""

import numpy as np

from relatedness.core.arrays.kernels import Array, kernel
from relatedness.core.arrays.ragged import Ragged, row
from relatedness.core.graph.profiles import Profiles, slot_of, table_size

LINKS_PER_STEP = 2048


@kernel
def walk(neighbours: Ragged, terms: Array, mix: Array, links_per_step: int) -> Profiles:
    """Where a walk from each term may be. A profile's values are (chance after 0, 1, 2... steps) @ mix.

    A step follows at most `links_per_step` links, shared out by chance. An article that cannot follow all of
    its own follows those to the most linked articles, so a chance can be too low, but never too high.
    """
    steps = len(mix) - 1
    most = 1 + steps * links_per_step
    starts = np.zeros(len(terms) + 1, np.int64)
    ids = np.empty(len(terms) * most, np.int32)
    values = np.empty((len(ids), mix.shape[1]))
    table = np.empty(table_size(most), np.int32)
    chances = np.zeros((most, steps + 1))
    for number, term in enumerate(terms):
        first = starts[number]
        reached = ids[first : first + most]
        reached[0], chances[0, 0], count = term, 1.0, 1
        table[:] = -1
        table[slot_of(table, reached, term)] = 0
        for step in range(steps):
            count = _step(neighbours, table, reached, count, chances[:, step : step + 2], links_per_step)
        for place in range(count):
            for column in range(mix.shape[1]):
                total = 0.0
                for step in range(steps + 1):
                    total += chances[place, step] * mix[step, column]
                values[first + place, column] = total
        chances[:count] = 0
        starts[number + 1] = first + count
    return Profiles(starts, ids[: starts[-1]], values[: starts[-1]])


@kernel
def _step(neighbours: Ragged, table: Array, reached: Array, count: int, chances: Array, budget: int) -> int:
    """Spread column 0 of `chances` into column 1, and give the new count of reached articles."""
    for here in range(count):
        allowed = int(chances[here, 0] * budget)
        if allowed == 0:
            continue
        onward = row(neighbours, reached[here])
        for neighbour in onward[:allowed]:
            slot = slot_of(table, reached, neighbour)
            if table[slot] < 0:
                table[slot], reached[count] = count, neighbour
                count += 1
            chances[table[slot], 1] += chances[here, 0] / len(onward)
    return count
