"""What the linker learns from a wiki, and how it turns features into chances."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array
from relatedness.core.linking.linker.aliases import AliasTable
from relatedness.core.linking.linker.usage import Usage


class Counts(NamedTuple):
    """From a sample of articles. The first two have a column for lower case and one for capitals."""

    seen: Array  # of each phrase, the articles that mention it
    linked: Array  # of each candidate, those of them that link to its term
    beside: Array  # of each word, the log odds that a linked common noun follows it, and that one precedes it
    is_noun: Array  # of each word


class Weights(NamedTuple):
    """Two conditional logits. Each has a row for names and one for other mentions, and a column a feature."""

    detection: Array  # chooses among a mention's candidates and "no link"
    disambiguation: Array  # chooses among the candidates of a mention that is linked


class Linker(NamedTuple):
    usage: Usage
    phrases: AliasTable
    proper: Array  # of each term, the share of its mentions that have a capital
    counts: Counts
    weights: Weights


def odds(weights: Array, features: Array, name_chance: Array) -> Array:
    """Of each candidate. `features` has a row for each of the first columns of `weights`."""
    as_name, as_word = np.einsum("kf,fc->kc", weights[:, : len(features)], features)
    return np.exp((as_word + name_chance * (as_name - as_word)).clip(-60, 60), dtype=np.float64)
