"""The part of a wiki's prose that words are learnt from, and its lemmas."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Bytes, Ids, Keys, Offsets
from relatedness.core.arrays.ragged import offsets_of, spans
from relatedness.core.arrays.strings import Strings
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.lemmas import join_forms
from relatedness.core.embeddings.vocabulary import Spellings
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.prose import Prose

# For each chunk of the dump, yields the number of each text, or -1, and the texts. An article's number is
# its term. Lists and disambiguation pages follow the articles.
ProseSource = Callable[[], Iterator[tuple[Ids, Prose]]]

OTHER_PAGES = 0.25  # for each article, where all the articles fit
STAND_BITS = 2


class Corpus(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`. Words are lemmas, the most used first."""

    articles: int  # the texts after these only show which words go together
    offsets: Offsets
    words: Ids
    stands: Bytes  # beside `words`
    counts: Array  # of each word
    written: Strings  # each word
    spellings: Spellings


def read_corpus(index: Index, prose: ProseSource, parameters: WordParameters, report: Report) -> Corpus:
    offsets, tokens, forms, keys = _openings(index, prose, parameters, report)
    stands = (tokens & (1 << STAND_BITS) - 1).astype(np.uint8)
    tokens >>= STAND_BITS
    articles = min(index.manifest.articles, len(offsets) - 1)
    uses = np.bincount(tokens[: offsets[articles]], minlength=forms.size)
    found = join_forms(
        index,
        forms,
        keys,
        uses,
        parameters.max_lemmas,
        forms.size,
        partial(report, "Finding lemmas", unit="words"),
    )
    words = found.of_form[tokens]
    del tokens
    offsets -= np.flatnonzero(words < 0).searchsorted(offsets)
    words, stands = words[words >= 0], stands[words >= 0]
    return Corpus(articles, offsets, words, stands, np.bincount(words), found.lemmas, found.spellings)


def _openings(
    index: Index, prose: ProseSource, parameters: WordParameters, report: Report
) -> tuple[Offsets, Ids, Strings, Keys]:
    """The texts' offsets, their first words as a form above a stand, and each form's spelling and key."""
    articles = index.manifest.articles
    longest = max(parameters.min_opening, parameters.max_tokens // articles)
    fitting = parameters.max_tokens // longest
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
