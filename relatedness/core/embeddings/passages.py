"""Which short passages of the wiki's prose hold each word, and so how often some words come together."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.batches import in_slices
from relatedness.core.arrays.kernels import Array, Ids, Offsets, Scores, kernel, leaf
from relatedness.core.arrays.ragged import Ragged, lower_bound, row
from relatedness.core.arrays.sparse import Sparse

MOST_PROBES = 1_024


class Passages(NamedTuple):
    """Word i is in the passages `ids[offsets[i]:offsets[i + 1]]`, which are in order."""

    offsets: Offsets
    ids: Ids
    total: Array  # one number: how many passages there are


class Samples(NamedTuple):
    """For each phrase, those of its rarest word's passages that hold it all. Only some are probed."""

    held: Ragged
    steps: Scores  # how many passages each probe stands for
    rarest: Ids


def shared_passages(passages: Passages, phrases: Sparse, a: Ids, b: Ids) -> Scores:
    """For each pair of phrases, the cosine of their sets of passages, less what they would share by chance.

    A phrase is in the passages that hold all its words.
    """
    of_word = Ragged.packed(passages.offsets, passages.ids)
    words = Ragged.packed(phrases.offsets, phrases.ids)
    samples = _samples(of_word, words)
    own = samples.held.lengths() * samples.steps
    both = in_slices(lambda a, b: _holding_both(of_word, words, samples, a, b), a, b)
    # The counts are estimates, which may disagree.
    sizes = np.maximum(own[a], both) * np.maximum(own[b], both)
    return np.maximum(both - sizes / max(passages.total[0], 1), 0) / np.sqrt(sizes).clip(min=1)


@kernel
def _samples(of_word: Ragged, phrases: Ragged) -> Samples:
    size = len(phrases.starts)
    starts, ids = np.arange(size) * MOST_PROBES, np.empty(size * MOST_PROBES, np.int32)
    ends, steps, rarest = starts.copy(), np.ones(size), np.zeros(size, np.int32)
    for phrase in range(size):
        words = row(phrases, phrase)
        if len(words):
            count, rarest[phrase] = min([(len(row(of_word, word)), word) for word in words])
            probes = min(count, MOST_PROBES)
            held = row(of_word, rarest[phrase])[np.arange(probes) * count // probes]
            for word in words:
                if word != rarest[phrase]:
                    held = held[: _keep_shared(held, row(of_word, word), held)]
            ends[phrase], steps[phrase] = starts[phrase] + len(held), count / probes
            ids[starts[phrase] : ends[phrase]] = held
    return Samples(Ragged(starts, ends, ids), steps, rarest)


@kernel
def _holding_both(of_word: Ragged, phrases: Ragged, samples: Samples, a: Ids, b: Ids) -> Scores:
    """The rarer phrase's sample is looked for among the other's passages."""
    (held, steps, rarest), found, kept = samples, np.zeros(len(a)), np.empty(MOST_PROBES, np.int32)
    for pair in range(len(a)):
        rarer, other = a[pair], b[pair]
        if (steps[other], rarest[other]) < (steps[rarer], rarest[rarer]):
            rarer, other = other, rarer
        shared = row(held, rarer)
        if steps[other] == 1:  # Both samples are whole, and the shorter is quicker to look for.
            rest = row(held, other)
            few, many = (shared, rest) if len(shared) < len(rest) else (rest, shared)
            shared = kept[: _keep_shared(few, many, kept)]
        else:
            for word in row(phrases, other):
                shared = kept[: _keep_shared(shared, row(of_word, word), kept)]
        found[pair] = len(shared) * steps[rarer]
    return found


@leaf
def _keep_shared(few: Ids, many: Ids, kept: Ids) -> int:
    """Write those of `few` that are among `many` to `kept`, and count them. Each search gallops on."""
    count = at = 0
    for wanted in few:
        step = 1
        while at + step < len(many) and many[at + step] < wanted:
            at, step = at + step, 2 * step
        at = lower_bound(many, wanted, at, min(at + step, len(many) - 1))
        kept[count] = wanted
        count += many[at] == wanted
    return count
