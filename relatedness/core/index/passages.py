"""Which short passages of the wiki's prose hold each word, and so how often some words come together."""

from typing import NamedTuple

import numpy as np

from relatedness.core.kernels import Array, Ids, Offsets, Scores, kernel
from relatedness.core.rows import first_not_below
from relatedness.core.sparse import Sparse

MOST_PROBES = 1_024


class Passages(NamedTuple):
    """Word i is in the passages `ids[offsets[i]:offsets[i + 1]]`, which are in order."""

    offsets: Offsets
    ids: Ids
    count: Array  # one number


def shared_passages(passages: Passages, phrases: Sparse, a: Ids, b: Ids) -> Scores:
    """For each pair of phrases, the cosine of their sets of passages, less what they would share by chance.

    A phrase is in the passages that hold all its words.
    """
    each = np.arange(phrases.size, dtype=np.int32)
    own, both = _holding_both(passages, phrases, each, each), _holding_both(passages, phrases, a, b)
    # The counts are estimates, which may disagree.
    sizes = np.maximum(own[a], both) * np.maximum(own[b], both)
    return np.maximum(both - sizes / max(passages.count[0], 1), 0) / np.sqrt(sizes).clip(min=1)


@kernel
def _holding_both(passages: Passages, phrases: Sparse, a: Ids, b: Ids) -> Scores:
    offsets, words, _ = phrases
    found = np.zeros(len(a))
    for pair in range(len(a)):
        first = words[offsets[a[pair]] : offsets[a[pair] + 1]]
        second = words[offsets[b[pair]] : offsets[b[pair] + 1]]
        if len(first) and len(second):
            found[pair] = _holding(passages, np.unique(np.concatenate((first, second))))
    return found


@kernel
def _holding(passages: Passages, words: Ids) -> float:
    """How many passages hold all the words. Where even the rarest is frequent, a sample of its own tells."""
    offsets, ids, _ = passages
    count, rarest = min([(offsets[word + 1] - offsets[word], word) for word in words])
    held = ids[offsets[rarest] + np.arange(min(count, MOST_PROBES)) * count // min(count, MOST_PROBES)]
    for word in words:
        if word != rarest:
            held = _among(held, ids[offsets[word] : offsets[word + 1]])
    return len(held) * count / min(count, MOST_PROBES)


@kernel
def _among(few: Ids, many: Ids) -> Ids:
    """Both are in order, so each search gallops on from where the last one ended."""
    found, count, at = np.empty_like(few), 0, 0
    for wanted in few:
        step = 1
        while at + step < len(many) and many[at + step] < wanted:
            at, step = at + step, 2 * step
        at = first_not_below(many, wanted, at, min(at + step, len(many) - 1))
        found[count] = wanted
        count += many[at] == wanted
    return found[:count]
