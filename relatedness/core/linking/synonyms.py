"""Whether two texts name one thing, which alone scores 1, or only lead to one article."""

import numpy as np
from rapidfuzz.distance import OSA

from relatedness.core.arrays.kernels import Ids, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.vocabulary import (
    embeddings_of,
    find_words,
    lemmas_of,
    written_words,
)
from relatedness.core.graph.record import REDIRECT, TITLE
from relatedness.core.linking.lookup import Queries
from relatedness.core.linking.readings import Readings
from relatedness.core.storage.index import Index
from relatedness.core.text.sentences import LONGEST_DEFINITION, sentences

FEW_ARTICLES = 1_000  # so small a wiki has few redirects, and they are taken at their word
OPENING_WORDS = 5  # of a description, which stand in for the first sentence where a wiki kept no text


def are_same(index: Index, queries: Queries, readings: Readings, a: Ids, b: Ids) -> Mask:
    """Whether two first readings are one text, one word in any inflection, or two names of one thing."""
    same, alike = a == b, np.flatnonzero((a != b) & (readings.terms[a] == readings.terms[b]))
    if not len(alike):
        return same
    a, b = a[alike], b[alike]
    titled = (readings.terms >= 0) & (readings.kinds <= REDIRECT)
    found = titled[a] & titled[b] & ~_are_different_words(index, queries, readings, a, b)
    # The lemmas are compared as text, since a derived word such as "unselfish" borrows another's number.
    words = readings.words
    keys = Strings(words.ids.view(np.uint8), words.offsets * words.ids.itemsize).hashes()
    for pair in np.flatnonzero(~found & (keys[a] == keys[b]) & readings.known[a]).tolist():
        first, second = (lemmas_of(index, queries.spellings[side[pair]]) for side in (a, b))
        found[pair] = first == second
    same[alike] = found
    return same


def _are_different_words(index: Index, queries: Queries, readings: Readings, a: Ids, b: Ids) -> Mask:
    """Wikis also redirect words that are only related: big and small to Size, or illiteracy to Literacy."""
    redirects = readings.common & ~readings.pinned & (readings.kinds == REDIRECT)
    different = redirects[a] & redirects[b]
    if not index.manifest.links_only and index.manifest.articles >= FEW_ARTICLES:
        redirects &= np.isin(readings.asked, [a, b]) & (readings.terms < index.manifest.articles)
        for query in np.flatnonzero(redirects).tolist():
            word = readings.words.ids[readings.words.offsets[query]]
            redirects[query] = not _is_other_name(
                index, queries.spellings[query], word, readings.terms[query]
            )
        different |= redirects[a] | redirects[b]
    return different


def _is_other_name(index: Index, typed: str, word: int, article: int) -> bool:
    """Whether a word only respells a title, or opens the article: "A car, also called an automobile"."""
    typed, title = typed.lower(), index.title(article).lower()
    if (typed[0], typed[-1]) == (title[0], title[-1]) and OSA.distance(typed, title) <= 1:
        return True
    if index.why_missing("text") or not index.texts:
        return word in embeddings_of(index).descriptions.take(np.array([article]), OPENING_WORDS).ids
    opening = sentences(index.texts.text(article)[:LONGEST_DEFINITION])[:1]
    return word in find_words(index, *written_words(index, opening)).ids


def apart(readings: Readings, a: Ids, b: Ids, same: Mask) -> tuple[Readings, Ids, Ids]:
    """Two different words that lead to one article are compared as words. Only its title still names it."""
    joined = ~same & readings.share_term(a, b)
    if not joined.any():
        return readings, a, b
    size = len(readings.terms)
    both = readings.take(np.tile(np.arange(size), 2))
    both.terms[size:][readings.worded & ~readings.pinned & (readings.kinds != TITLE)] = -1
    return both, (a + size * joined).astype(np.int32), (b + size * joined).astype(np.int32)
