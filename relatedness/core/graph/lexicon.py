"""From a name, in any letter case, to the terms that it may mean."""

import operator
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Keys, Mask, Offsets, kernel, on_all_cores
from relatedness.core.arrays.ragged import Ragged, lower_bound, sorted_unique, spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.record import LABEL, REDIRECT, SENSE, Names
from relatedness.core.text.alphabet import Alphabet

ENTRY_MASK = np.uint64((1 << 28) - 1)
MOST_SENSES, MOST_NAMESAKES = 32, 8
SLICE = 1 << 18
# How well a name matches, best first. The first two differ only on a wiki with lower-case titles.
AS_TYPED, AS_TITLE, ANY_CASE, ONLY_USED = range(4)


class Lexicon(NamedTuple):
    alphabet: Alphabet
    entries: Keys  # sorted: the top bits of a folded name's hash, then the name's number
    terms: Ids  # of each name
    shared: Ids  # sorted: the names that stand in their own term's title, and name another term too

    def shared_names(self, names: Names, terms: Array) -> Ragged:
        """For each term, the numbers of the names that it has in common with its namesakes. -1 has none."""
        starts, ends = (
            self.shared.searchsorted(names.offsets[at].astype(np.int32)) for at in (terms.clip(0), terms + 1)
        )
        return Ragged(starts, ends, self.shared)


class Senses(NamedTuple):
    """For each text, a row of candidate terms, best first. The other arrays lie beside `rows.ids`."""

    rows: Ragged
    uses: Ids
    kinds: Array  # the best kind of name that matched
    listed: Mask  # the wiki itself gives the text as this term's name, and not only as some link's label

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
    return Lexicon(alphabet, entries, terms, _shared(names, alphabet, entries, terms))


def _shared(names: Names, alphabet: Alphabet, entries: Keys, terms: Ids) -> Ids:
    entries = entries[((names.kinds != LABEL) & (names.uses > 0))[entries & ENTRY_MASK]]
    twins = np.flatnonzero(entries[1:] ^ entries[:-1] <= ENTRY_MASK)
    first, second = ((entries[at] & ENTRY_MASK).astype(np.int32) for at in (twins, twins + 1))
    runs = np.cumsum(np.diff(twins, prepend=-1) > 1)
    ambiguous = np.bincount(runs, terms[first] != terms[second])[runs] > 0
    found = sorted_unique(np.append(first[ambiguous], second[ambiguous]))
    found = found[names.kinds[found] != REDIRECT]
    own, titles = (
        alphabet.folded(names.texts.take(at)).texts() for at in (found, names.offsets[terms[found]])
    )
    return found[np.fromiter(map(operator.contains, titles, own), np.bool_, len(found))]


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
    # A name without uses is a link that only describes an entry of a disambiguation page.
    kept = (alphabet.folded(spelt).hashes() == keys[queries]) & (names.uses[entries] > 0)
    entries = entries[kept]
    terms, kinds = lexicon.terms[entries], kinds[kept]
    offsets, firsts, lasts, uses = _ranked(
        texts.size, queries[kept], terms, grades[kept], names.uses[entries]
    )
    listed = (kinds[firsts] <= REDIRECT) | (kinds[lasts] == SENSE)
    return Senses(Ragged.packed(offsets, terms[firsts]), uses, kinds[firsts], listed)


def namesakes(lexicon: Lexicon, names: Names, terms: Array) -> Sparse:
    """For each term, the most used others that bear one of its names. -1 has none."""
    shared = Sparse.of_rows(lexicon.shared_names(names, terms), np.arange(len(terms)), MOST_NAMESAKES)
    if not len(shared.ids):
        return shared
    senses = find_senses(lexicon, names, names.texts.take(shared.ids))
    bearers = Sparse.of_lengths(senses.rows.lengths(), senses.rows.ids).where(senses.listed)
    found = bearers.take(np.arange(bearers.size), MOST_NAMESAKES).combined(shared)
    return found.where(found.ids != terms[found.owners()])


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
    size: int, queries: Offsets, terms: Ids, grades: Array, uses: Ids
) -> tuple[Offsets, Offsets, Offsets, Ids]:
    """Each query's best terms in order: the first and last of their adjacent matches, and their uses."""
    offsets = np.zeros(size + 1, np.int64)
    firsts, ranks = np.empty(len(terms), np.int64), np.empty(len(terms), np.int64)
    lasts, totals = np.empty_like(firsts), np.zeros_like(uses)  # beside a term's first match
    at = written = 0
    for query in range(size):
        while at < len(queries) and queries[at] == query:
            first, grade = at, ONLY_USED
            while at < len(queries) and queries[at] == query and terms[at] == terms[first]:
                totals[first] += uses[at]
                grade, lasts[first], at = min(grade, grades[at]), at, at + 1
            rank, place = (grade << 32) - totals[first], written
            while place > offsets[query] and ranks[place - 1] > rank:
                ranks[place], firsts[place] = ranks[place - 1], firsts[place - 1]
                place -= 1
            ranks[place], firsts[place] = rank, first
            written = min(written + 1, offsets[query] + MOST_SENSES)
        offsets[query + 1] = written
    return offsets, firsts[:written], lasts[firsts[:written]], totals[firsts[:written]]
