"""Which words are made from which. Merely looking alike, as *parrot* and *carrot* do, does not count."""

from collections.abc import Mapping

import numpy as np

from relatedness.core.index.vocabulary import Affixes
from relatedness.core.learning.lemmas import Words
from relatedness.core.sparse import Sparse

MOST_WORDS, MOST_RELATIVES = 25_000, 4
# Shorter words fall into two by chance, as *carpet* does.
SHORTEST_COMPOUND, SHORTEST_PART = 7, 3


def relatives(words: Words, affixes: Affixes) -> Sparse:
    """For each word, the commonest that it is made from or that are made from it. Rows sum to under 1."""
    common = words.lemmas.between(0, MOST_WORDS).texts()
    numbers = {word: number for number, word in enumerate(common) if word.isalpha()}
    made_from = [
        (number, numbers[base])
        for (word, number), bases in zip(numbers.items(), affixes.bases(list(numbers)), strict=True)
        for base in (*bases, *_parts(word, numbers))
        if base in numbers
    ]
    pairs = np.array(made_from, np.int32).reshape(-1, 2)
    owners, others = pairs.ravel(), pairs[:, ::-1].ravel()
    found = Sparse.of_entries(owners, others, np.log1p(words.counts[others]), len(words.counts))
    found = found.merged().strongest(MOST_RELATIVES)
    return found.scaled(1 / (found.totals() + 1))


def _parts(word: str, ranks: Mapping[str, int]) -> tuple[str, ...]:
    """The two words that a compound joins. Of several ways to cut it, the one with the commonest parts.

    >>> _parts("sunrise", {"sun": 0, "rise": 1, "sunr": 2, "ise": 3}), _parts("surprise", {"rise": 1})
    (('sun', 'rise'), ())
    """
    cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1) if len(word) >= SHORTEST_COMPOUND else ()
    ways = [(word[:cut], word[cut:]) for cut in cuts if word[:cut] in ranks and word[cut:] in ranks]
    return min(ways, key=lambda parts: max(ranks[part] for part in parts), default=())
