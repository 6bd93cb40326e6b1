"""From a name, in any letter case, to the terms that it may mean."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Keys, Mask, Offsets, kernel, on_all_cores
from relatedness.core.arrays.ragged import Ragged, lower_bound, spans
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.record import REDIRECT, Names
from relatedness.core.text.alphabet import Alphabet

ENTRY_MASK = np.uint64((1 << 28) - 1)
MOST_SENSES = 32
SLICE = 1 << 18
# How well a name matches, best first. The first two differ only on a wiki with lower-case titles.
AS_TYPED, AS_TITLE, ANY_CASE, ONLY_USED = range(4)


class Lexicon(NamedTuple):
    alphabet: Alphabet
    entries: Keys  # sorted: the top bits of a folded name's hash, then the name's number
    terms: Ids  # of each name


class Senses(NamedTuple):
    """For each text, a row of candidate terms, best first. The other arrays lie beside `rows.ids`."""

    rows: Ragged
    uses: Ids
    kinds: Array  # the best kind of name that matched

    def are_titled(self) -> Mask:
        """Whether each text's best candidate matched as a title or redirect."""
        titled = self.rows.lengths() > 0
        titled[titled] = self.kinds[self.rows.starts[titled]] <= REDIRECT
        return titled


def build_lexicon(names: Names, alphabet: Alphabet) -> Lexicon:
    def keyed(start: int) -> Keys:
        keys = alphabet.folded(names.texts.between(start, start + SLICE)).hashes()
        return keys & ~ENTRY_MASK | np.arange(start, start + len(keys), dtype=np.uint64)

    entries = np.concatenate(list(on_all_cores(keyed, range(0, names.texts.size, SLICE))))
    entries.sort()
    terms = np.repeat(np.arange(len(names.offsets) - 1, dtype=np.int32), np.diff(names.offsets))
    return Lexicon(alphabet, entries, terms)


def find_senses(lexicon: Lexicon, names: Names, texts: Strings) -> Senses:
    """Exact titles and redirects first, then those in another case, then the rest by their uses."""
    alphabet = lexicon.alphabet
    keys = alphabet.folded(texts).hashes()
    starts, counts = _ranges(lexicon.entries, keys)
    queries = np.repeat(np.arange(texts.size), counts)
    entries = (lexicon.entries[spans(starts, counts)] & ENTRY_MASK).astype(np.int64)
    spelt = names.texts.take(entries)
    kinds, spellings = names.kinds[entries], spelt.hashes()
    grades = np.where(kinds > REDIRECT, ONLY_USED, ANY_CASE)
    grades[(grades == ANY_CASE) & (spellings == alphabet.titled(texts).hashes()[queries])] = AS_TITLE
    grades[(grades <= ANY_CASE) & (spellings == alphabet.normalise_space(texts).hashes()[queries])] = AS_TYPED
    kept = alphabet.folded(spelt).hashes() == keys[queries]
    entries = entries[kept]
    offsets, *columns = _ranked(
        texts.size, queries[kept], lexicon.terms[entries], grades[kept], names.uses[entries], kinds[kept]
    )
    return Senses(Ragged.packed(offsets, columns[0]), *columns[1:])


@kernel
def _ranges(entries: Keys, keys: Keys) -> tuple[Offsets, Offsets]:
    starts, ends = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    for index, key in enumerate(keys):
        starts[index] = end = lower_bound(entries, key & ~ENTRY_MASK, 0, len(entries))
        while end < len(entries) and entries[end] <= key | ENTRY_MASK:
            end += 1
        ends[index] = end
    return starts, ends - starts


@kernel
def _ranked(
    size: int, queries: Offsets, terms: Ids, grades: Array, uses: Ids, kinds: Array
) -> tuple[Offsets, Ids, Ids, Array]:
    """Merge each query's matches of one term, which are adjacent, and keep the best terms in order."""
    offsets = np.zeros(size + 1, np.int64)
    best_terms, best_uses, best_kinds = np.empty_like(terms), np.empty_like(uses), np.empty_like(kinds)
    ranks = np.empty(len(terms), np.int64)
    at = written = 0
    for query in range(size):
        first = written
        while at < len(queries) and queries[at] == query:
            term, kind, grade, total = terms[at], kinds[at], ONLY_USED, 0
            while at < len(queries) and queries[at] == query and terms[at] == term:
                grade, total, at = min(grade, grades[at]), total + uses[at], at + 1
            rank, place = (grade << 32) - total, written
            while place > first and ranks[place - 1] > rank:
                ranks[place], best_terms[place] = ranks[place - 1], best_terms[place - 1]
                best_uses[place], best_kinds[place] = best_uses[place - 1], best_kinds[place - 1]
                place -= 1
            ranks[place], best_terms[place], best_uses[place], best_kinds[place] = rank, term, total, kind
            written = min(written + 1, first + MOST_SENSES)
        offsets[query + 1] = written
    return offsets, best_terms[:written], best_uses[:written], best_kinds[:written]
