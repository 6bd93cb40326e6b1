"""The part of a wiki's prose that words are learnt from, and its lemmas."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from relatedness.core.dumps.prose import Prose
from relatedness.core.hashing import Interner
from relatedness.core.index import Index
from relatedness.core.index.vocabulary import Spellings
from relatedness.core.kernels import Array, Bytes, Ids, Keys, Offsets
from relatedness.core.learning.lemmas import join_forms
from relatedness.core.progress import Report
from relatedness.core.rows import offsets_of, spans
from relatedness.core.sparse import Sparse
from relatedness.core.strings import Strings

# For each chunk of the dump, yields the number of each text, or -1, and the texts. An article's number is
# its term. Lists and disambiguation pages follow the articles.
ProseSource = Callable[[], Iterator[tuple[Ids, Prose]]]

# These bound the memory. A larger wiki gives the openings of its most linked articles.
MOST_TOKENS, SHORTEST_OPENING = 50_000_000, 300
OTHER_PAGES = 0.25  # for each article, where all the articles fit
STAND_BITS = 2


class Corpus(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`. Words are numbered as the articles use them most."""

    articles: int  # the texts after these only show which words go together
    offsets: Offsets
    words: Ids
    stands: Bytes  # beside `words`
    counts: Array
    lemmas: Strings
    spellings: Spellings

    def texts(self, articles: Array) -> Sparse:
        lengths = self.offsets[articles + 1] - self.offsets[articles]
        return Sparse.of_lengths(lengths, self.words[spans(self.offsets[articles], lengths)])


def read_corpus(index: Index, prose: ProseSource, report: Report) -> Corpus:
    offsets, tokens, forms, keys = _openings(index, prose, report)
    report("Finding lemmas")
    stands = (tokens & (1 << STAND_BITS) - 1).astype(np.uint8)
    tokens >>= STAND_BITS
    articles = min(index.manifest.articles, len(offsets) - 1)
    found = join_forms(index, forms, keys, np.bincount(tokens[: offsets[articles]], minlength=forms.size))
    words = found.of_form[tokens]
    del tokens
    offsets -= np.flatnonzero(words < 0).searchsorted(offsets)
    words, stands = words[words >= 0], stands[words >= 0]
    counts = np.bincount(words, minlength=found.lemmas.size)
    return Corpus(articles, offsets, words, stands, counts, found.lemmas, found.spellings)


def _openings(index: Index, prose: ProseSource, report: Report) -> tuple[Offsets, Ids, Strings, Keys]:
    """The texts' offsets, their first words as a form above a stand, and each form's spelling and key."""
    articles = index.manifest.articles
    longest = max(SHORTEST_OPENING, MOST_TOKENS // articles)
    fitting = MOST_TOKENS // longest
    texts = [np.empty(0, np.int32)] * (fitting if fitting < articles else int(articles * (1 + OTHER_PAGES)))
    seen, forms, done = Interner(), [], 0
    for terms, chunk in prose():
        report("Reading words", done, articles, "articles")
        done += int(np.count_nonzero((terms >= 0) & (terms < articles)))
        chosen = np.flatnonzero((terms >= 0) & (terms < len(texts)))
        lengths = np.minimum(np.diff(chunk.offsets)[chosen], longest)
        places = spans(chunk.offsets[chosen], lengths)
        tokens = chunk.words[places]
        used = np.flatnonzero(np.bincount(tokens))
        renumbered = np.empty(chunk.forms.size, np.int32)
        renumbered[used], fresh = seen.add(index.lexicon.alphabet.folded(chunk.forms.take(used)).hashes())
        forms.append(chunk.forms.take(used[fresh]))
        packed = renumbered[tokens] << STAND_BITS | chunk.stands[places]
        for term, text in zip(terms[chosen], np.split(packed, lengths.cumsum()), strict=False):
            texts[term] = text
    offsets = offsets_of(np.array([len(text) for text in texts]))
    return offsets, np.concatenate(texts), Strings.joined(forms), seen.keys
