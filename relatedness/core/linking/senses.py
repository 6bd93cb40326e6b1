"""Choosing a sense for each side of a pair, by how well the two fit together."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids
from relatedness.core.arrays.ragged import spans


class Ways(NamedTuple):
    """Every way to read some pairs: way w takes the candidates `a[w]` and `b[w]` for pair `pairs[w]`.

    >>> ways = Ways.of(np.array([0, 2, 3]), np.array([0]), np.array([1]))
    >>> ways.a.tolist(), ways.b.tolist(), ways.best(np.arange(3), np.array([0.1, 0.7])).tolist()
    ([0, 1], [2, 2], [1])
    """

    pairs: Array
    a: Ids
    b: Ids

    @staticmethod
    def of(offsets: Array, a: Array, b: Array) -> "Ways":
        """The candidates of text t are those from `offsets[t]` to `offsets[t + 1]`."""
        counts = np.diff(offsets)
        ways = counts[a] * counts[b]
        pairs = np.repeat(np.arange(len(a)), ways)
        i, j = np.divmod(spans(np.zeros_like(ways), ways), counts[b[pairs]])
        return Ways(pairs, (offsets[a[pairs]] + i).astype(np.int32), (offsets[b[pairs]] + j).astype(np.int32))

    def best(self, terms: Array, *merits: Array) -> Array:
        """The best way of each pair that has any, by the first merit and then by the next.

        Ties go by the candidates' terms, and not by which side is which.
        """
        ties = np.sort([terms[self.a], terms[self.b]], axis=0)
        order = np.lexsort((*ties, *(-merit for merit in merits[::-1]), self.pairs))
        return order[np.diff(self.pairs, prepend=-1) > 0]
