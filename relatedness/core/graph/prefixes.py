"""Names in alphabetical order, for completing what a user has begun to type."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Keys, kernel, on_all_cores
from relatedness.core.arrays.ragged import lower_bound
from relatedness.core.arrays.strings import Strings, string
from relatedness.core.graph.lexicon import SLICE, Lexicon
from relatedness.core.graph.record import REDIRECT, Names

KEY_BYTES = 8
MOST_CHECKED = 20_000
COMMON_LABEL = 5  # uses


class Prefixes(NamedTuple):
    """The first sixteen bytes of each name, without case or accents, as two numbers."""

    heads: Keys  # sorted
    tails: Keys
    entries: Ids  # the names' numbers


def build_prefixes(names: Names, lexicon: Lexicon) -> Prefixes:
    entries = np.flatnonzero((names.kinds <= REDIRECT) | (names.uses >= COMMON_LABEL)).astype(np.int32)

    def keyed(start: int) -> Keys:
        return _keys(lexicon.alphabet.strip_accents(names.texts.take(entries[start : start + SLICE])), 0)

    heads, tails = np.concatenate(list(on_all_cores(keyed, range(0, len(entries), SLICE))), axis=1)
    order = np.argsort(heads)
    return Prefixes(heads[order], tails[order], entries[order])


def names_starting(prefixes: Prefixes, names: Names, lexicon: Lexicon, typed: str, limit: int) -> Ids:
    """The numbers of the names that start with a text, those of the most linked terms first."""
    bare = lexicon.alphabet.strip_accents(Strings.of([typed]))
    (low_head, low_tail), (high_head, high_tail) = _keys(bare, 0)[:, 0], _keys(bare, 0xFF)[:, 0]
    found = slice(prefixes.heads.searchsorted(low_head), prefixes.heads.searchsorted(high_head, "right"))
    entries = prefixes.entries[found]
    if len(bare.data) > KEY_BYTES:
        entries = entries[(prefixes.tails[found] >= low_tail) & (prefixes.tails[found] <= high_tail)]
    beyond_keys = len(bare.data) > 2 * KEY_BYTES
    wanted = max(limit, MOST_CHECKED) if beyond_keys else limit
    if len(entries) > wanted:
        entries = np.partition(entries, wanted)[:wanted]
    entries = np.sort(entries)
    if beyond_keys:
        entries = entries[lexicon.alphabet.strip_accents(names.texts.take(entries)).start_with(bare.text(0))]
    return entries[:limit]


def names_spelt(prefixes: Prefixes, names: Names, lexicon: Lexicon, typed: Strings) -> Ids:
    """For each text, the most linked name that differs only in case, accents, quotes and dashes, or -1."""
    bare = lexicon.alphabet.strip_accents(typed)
    texts, entries = _with_keys(prefixes, _keys(bare, 0))
    same = lexicon.alphabet.strip_accents(names.texts.take(entries)).hashes() == bare.hashes()[texts]
    found = np.full(typed.size, names.texts.size, np.int32)
    np.minimum.at(found, texts[same], entries[same])
    return np.where(found < names.texts.size, found, np.int32(-1))


@kernel
def _with_keys(prefixes: Prefixes, keys: Keys) -> tuple[Array, Array]:
    """Each text's number, beside each name that has its two keys."""
    texts, entries = [np.int64(0)][:0], [np.int32(0)][:0]
    for text in range(keys.shape[1]):
        at = lower_bound(prefixes.heads, keys[0, text], 0, len(prefixes.heads))
        while at < len(prefixes.heads) and prefixes.heads[at] == keys[0, text]:
            if prefixes.tails[at] == keys[1, text]:
                texts.append(np.int64(text))
                entries.append(prefixes.entries[at])
            at += 1
    return np.array(texts), np.array(entries)


@kernel
def _keys(strings: Strings, padding: int) -> Keys:
    keys = np.zeros((2, len(strings.offsets) - 1), np.uint64)
    for index in range(keys.shape[1]):
        text = string(strings, index)
        for half in range(2):
            key = np.uint64(0)
            for at in range(half * KEY_BYTES, (half + 1) * KEY_BYTES):
                key = key << np.uint64(8) | np.uint64(text[at] if at < len(text) else padding)
            keys[half, index] = key
    return keys
