"""The part of a wiki's prose that words are learnt from, and its lemmas."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from relatedness.core.dumps.prose import Prose
from relatedness.core.hashing import Interner
from relatedness.core.index import Index
from relatedness.core.index.vocabulary import Spellings
from relatedness.core.kernels import Array, Ids, Keys, Offsets
from relatedness.core.learning.lemmas import join_forms
from relatedness.core.progress import Report
from relatedness.core.rows import offsets_of, spans
from relatedness.core.sparse import Sparse
from relatedness.core.strings import Strings

# Yields the term of each text, or -1, and the texts of each chunk of the dump.
ProseSource = Callable[[], Iterator[tuple[Ids, Prose]]]

# These bound the memory. A larger wiki gives the openings of its most linked articles.
MOST_TOKENS, SHORTEST_OPENING = 50_000_000, 300


class Corpus(NamedTuple):
    """Article i is `words[offsets[i]:offsets[i + 1]]`. Words are numbered most frequent first."""

    offsets: Offsets
    words: Ids
    counts: Array
    lemmas: Strings
    spellings: Spellings

    @property
    def articles(self) -> int:
        return len(self.offsets) - 1

    def texts(self, articles: Array) -> Sparse:
        lengths = self.offsets[articles + 1] - self.offsets[articles]
        return Sparse.of_lengths(lengths, self.words[spans(self.offsets[articles], lengths)])


def read_corpus(index: Index, prose: ProseSource, report: Report) -> Corpus:
    offsets, tokens, forms, keys = _openings(index, prose, report)
    report("Finding lemmas")
    found = join_forms(index, forms, keys, np.bincount(tokens, minlength=forms.size))
    words = found.of_form[tokens]
    offsets -= np.flatnonzero(words < 0).searchsorted(offsets)
    return Corpus(offsets, words[words >= 0], found.counts, found.lemmas, found.spellings)


def _openings(index: Index, prose: ProseSource, report: Report) -> tuple[Offsets, Ids, Strings, Keys]:
    """The offsets and the forms of the articles' first words, and the spelling and key of each form."""
    longest = max(SHORTEST_OPENING, MOST_TOKENS // index.manifest.articles)
    texts = [np.empty(0, np.int32)] * min(index.manifest.articles, MOST_TOKENS // longest)
    seen, forms, done = Interner(), [], 0
    for terms, chunk in prose():
        report("Reading words", done, index.manifest.articles, "articles")
        done += int(np.count_nonzero(terms >= 0))
        chosen = np.flatnonzero((terms >= 0) & (terms < len(texts)))
        lengths = np.minimum(np.diff(chunk.offsets)[chosen], longest)
        tokens = chunk.words[spans(chunk.offsets[chosen], lengths)]
        used = np.flatnonzero(np.bincount(tokens))
        renumbered = np.empty(chunk.forms.size, np.int32)
        renumbered[used], fresh = seen.add(index.lexicon.alphabet.folded(chunk.forms.take(used)).hashes())
        forms.append(chunk.forms.take(used[fresh]))
        for term, text in zip(terms[chosen], np.split(renumbered[tokens], lengths.cumsum()), strict=False):
            texts[term] = text
    offsets = offsets_of(np.array([len(text) for text in texts]))
    return offsets, np.concatenate(texts), Strings.joined(forms), seen.keys
