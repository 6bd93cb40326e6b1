"""The part of a wiki's prose that words are learnt from, and its lemmas."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Bytes, Ids, Keys, Offsets
from relatedness.core.arrays.ragged import offsets_of, spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.lemmas import join_forms
from relatedness.core.embeddings.vocabulary import Inflections, Spellings
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.prose import Prose

# For each chunk of the dump, yields the number of each text, or -1, and the texts. An article's number is
# its term. Lists and disambiguation pages follow the articles.
ProseSource = Callable[[], Iterator[tuple[Ids, Prose]]]

# These bound the memory. A larger wiki gives the openings of its most linked articles.
MOST_TOKENS, SHORTEST_OPENING = 50_000_000, 300
OTHER_PAGES = 0.25  # for each article, where all the articles fit
STAND_BITS = 2
MOST_INFLECTIONS, FEWEST_USES = 50_000, 3  # their numbers must fit in 16 bits


class Corpus(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`.

    Lemmas are numbered as the articles use them most, and the inflections after them.
    """

    articles: int  # the texts after these only show which words go together
    offsets: Offsets
    words: Ids  # as lemmas
    stands: Bytes  # beside `words`
    inflected: Array  # beside `words`: which of the inflections it is, from 1, or else 0
    counts: Array  # of each word
    written: Strings  # each word
    lemmas: int
    spellings: Spellings
    inflections: Inflections

    def bags(self, starts: Array, ends: Array) -> Sparse:
        """The words of some stretches, with their counts. An inflection also counts as its lemma."""
        places = spans(starts, ends - starts)
        lemmas = Sparse.of_lengths(ends - starts, self.words[places])
        inflections = lemmas._replace(ids=self.inflected[places] + np.int32(self.lemmas - 1))
        return lemmas.plus(inflections.where(inflections.ids >= self.lemmas))


def read_corpus(index: Index, prose: ProseSource, report: Report) -> Corpus:
    offsets, tokens, forms, keys = _openings(index, prose, report)
    report("Finding lemmas")
    stands = (tokens & (1 << STAND_BITS) - 1).astype(np.uint8)
    tokens >>= STAND_BITS
    articles = min(index.manifest.articles, len(offsets) - 1)
    uses = np.bincount(tokens[: offsets[articles]], minlength=forms.size)
    found = join_forms(index, forms, keys, uses)
    own = found.inflected[uses[found.inflected] >= FEWEST_USES][:MOST_INFLECTIONS]
    numbers = np.zeros(forms.size, np.uint16)
    numbers[own] = 1 + np.arange(len(own))
    words, inflected = found.of_form[tokens], numbers[tokens]
    del tokens
    offsets -= np.flatnonzero(words < 0).searchsorted(offsets)
    words, stands, inflected = words[words >= 0], stands[words >= 0], inflected[words >= 0]
    counts = np.append(np.bincount(words), np.bincount(inflected)[1:])
    lemmas, written = found.lemmas.size, Strings.joined([found.lemmas, forms.take(own)])
    inflections = Inflections(
        Spellings.of(keys[own], lemmas + np.arange(len(own))),
        np.concatenate([np.arange(lemmas), found.of_form[own]], dtype=np.int32),
    )
    return Corpus(
        articles, offsets, words, stands, inflected, counts, written, lemmas, found.spellings, inflections
    )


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
