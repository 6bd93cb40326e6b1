"""The terms, links, names and categories of a wiki: what PostgreSQL holds, as arrays.

Terms are numbered from 0: first the articles and then the wanted terms, each most linked first.
"""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Offsets
from relatedness.core.arrays.ragged import Ragged
from relatedness.core.arrays.strings import Strings

# The kinds of name. A sense comes from a disambiguation page, or from a title without its (qualifier).
TITLE, REDIRECT, LABEL, SENSE = range(4)
MOST_COUNTED = 32_767


class Names(NamedTuple):
    """The names of term t are entries `offsets[t]` to `offsets[t + 1]`, in order of kind."""

    offsets: Offsets
    texts: Strings
    kinds: Array  # uint8
    uses: Ids  # of a label, how many links show it


class Categories(NamedTuple):
    """Without those that only serve the wiki's housekeeping."""

    titles: Strings
    of_term: Ragged
    parents: Ragged

    def specificities(self) -> Array:
        """A small category tells more about its members than a large one."""
        return 1 / (np.bincount(self.of_term.ids, minlength=self.titles.size) + 5)


class Record(NamedTuple):
    links: Ragged  # a packed, sorted row for each term, so that a row's articles precede its wanted terms
    counts: Array  # int16, beside links.ids
    names: Names
    categories: Categories
