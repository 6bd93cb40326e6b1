"""The articles, words and categories that two terms share, less dates and hubs, which tell nothing."""

import math
from itertools import islice

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.ragged import sorted_unique
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors, unit
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.embeddings.encodings import encoded_articles
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.graph.adjacency import Direction
from relatedness.core.graph.overlaps import contains, shared_ids
from relatedness.core.measures.hybrid import encode_senses
from relatedness.core.reasons.quotes import LINKS_READ, sentences_with
from relatedness.core.reasons.subjects import Subject, has_prose, lemmas_of, text_of
from relatedness.core.storage.index import Index, weakly_cached
from relatedness.core.text.dates import is_date
from relatedness.core.text.tokens import split_words

LINKS_SIFTED, ARTICLES_WEIGHED = 200, 24
RELATED, RELATED_BY_ENCODER = 0.22, 0.08  # the least cosines
CONTEXT_CHARACTERS, CONTEXT_ARTICLES, WORDS_WEIGHED = 6_000, 16, 16
COMMONEST_WORD = 0.04  # a word that a larger share of the articles use says little
CATEGORY_ENTRIES_COUNTED = 1 << 19


def shared_links(index: Index, a: int, b: int, direction: Direction) -> Ids:
    """The articles linked with both, with dates and hubs moved back."""
    ranked = _ranked(index, a, b, shared_ids(index.graph.towards(direction), a, b))
    head = ranked[:LINKS_SIFTED]
    return np.append(head[np.argsort(~_are_telling(index, head), kind="stable")], ranked[LINKS_SIFTED:])


def shared_articles(a: Subject, b: Subject) -> list[int]:
    """Those that are linked with both, and related to both: a list of countries links to any two."""
    index, graph = a.index, a.index.graph
    shorter, longer = sorted((graph.mixed.at(a.term), graph.mixed.at(b.term)), key=len)
    own = np.concatenate([graph.out.at(a.term), graph.out.at(b.term)])
    if len(shorter) > LINKS_READ:
        shorter = sorted_unique(np.append(own[contains(shorter, own)], shorter[-LINKS_READ:]))
    if not len(shared := shorter[contains(longer, shorter)]):
        return []
    shared = _ranked(index, a.term, b.term, shared)[:ARTICLES_WEIGHED]
    shared = shared[_are_telling(index, shared) & (shared != a.term) & (shared != b.term)]
    # Any article can link to the two. Links both ways show a common subject.
    linking_back = contains(graph.into.at(a.term), shared) | contains(graph.into.at(b.term), shared)
    both_ways = set(shared[linking_back].tolist()).intersection(own.tolist())
    if (close := _related_to_both(a, b, shared)) is None:
        close = [at for at in shared.tolist() if at in own]
    close = [at for at in close if at not in a.namesakes + b.namesakes]
    chosen = [at for at in close if at in both_ways]
    return chosen if len(chosen) > 1 else close


def shared_words(a: Subject, b: Subject) -> list[str]:
    """The telling words that the wiki uses when it writes of either."""
    index = a.index
    if not has_prose(index):
        return []
    idf, written = vocabulary_of(index).idf, _context(a)
    first, second = lemmas_of(index, written), lemmas_of(index, _context(b))
    own = [phrase.lemma(word) for side in (a, b) for phrase in side.phrases for word in phrase.words]
    shared = np.setdiff1d(np.intersect1d(first, second), [-1, *own])
    shared = shared[idf[shared] >= -math.log(max(COMMONEST_WORD, 5 / index.manifest.articles))]
    uses = (first == shared[:, None]).sum(axis=1) * (second == shared[:, None]).sum(axis=1)
    shared = shared[np.argsort(-idf[shared] * np.sqrt(uses), kind="stable")[:WORDS_WEIGHED]]
    plainest = [
        max(written.take(first == word).texts(), key=lambda form: (form.islower(), -len(form)))
        for word in _close(shared, closeness(a, b, embeddings_of(index).words, shared) - RELATED)
    ]
    return [word for word in plainest if not is_date(word.title())]


def shared_categories(a: Subject, b: Subject) -> list[str]:
    """The smallest first. A title with a number, such as "1879 births", only tells a date."""
    index, categories = a.index, a.index.categories
    shared = shared_ids(categories.of_term, a.term, b.term).tolist()
    titles = sorted((_category_sizes(index)[at], categories.titles.text(at)) for at in shared)
    return [title for size, title in titles if size <= _crowd(index) and not any(map(str.isdigit, title))]


def closeness(a: Subject, b: Subject, vectors: Vectors, chosen: Array) -> Scores:
    """For each chosen vector, the lower of its cosines to the two sides."""
    return (vectors.directions(chosen) @ unit(np.array([a.direction, b.direction])).T).min(axis=1)


def _related_to_both(a: Subject, b: Subject, articles: Ids) -> list[int] | None:
    """The closest first, or None on a wiki with no vectors of articles. This never runs the encoder."""
    index, margins = a.index, []
    if not index.why_missing("articles"):
        margins.append(closeness(a, b, articles_of(index).vectors, articles) - RELATED)
    if not index.why_missing("hybrid") and encoded_articles(index) == index.manifest.articles:
        vectors = unit(encode_senses(index, np.append(articles, [a.term, b.term])))
        margins.append((vectors[:-2] @ vectors[-2:].T).min(axis=1) - RELATED_BY_ENCODER)
    return _close(articles, np.min(margins, axis=0)) if margins else None


def _close(items: Array, margins: Scores) -> list[int]:
    order = np.argsort(-margins, kind="stable")
    return items[order[margins[order] >= 0]].tolist()


def _ranked(index: Index, a: int, b: int, shared: Ids) -> Ids:
    """First those that the two link to themselves, and the rarest."""
    shared, out = shared[::-1], index.graph.out
    chosen_by = contains(out.at(a), shared).astype(int) + contains(out.at(b), shared)
    return shared[np.argsort(-chosen_by, kind="stable")]


def _are_telling(index: Index, articles: Array) -> Mask:
    """Whether each is neither a date nor a hub."""
    telling = index.graph.into.lengths(articles) <= _crowd(index)
    telling[telling] = [not is_date(index.title(at)) for at in articles[telling].tolist()]
    return telling


def _crowd(index: Index) -> float:
    """More links than this make a hub, and more members a category that says nothing."""
    return 2 * math.sqrt(index.manifest.articles)


@weakly_cached
def _category_sizes(index: Index) -> Array:
    """On a large wiki only the best linked articles are counted, which is enough to tell a crowd."""
    categories = index.categories
    return np.bincount(categories.of_term.ids[:CATEGORY_ENTRIES_COUNTED], minlength=categories.titles.size)


def _context(side: Subject) -> Strings:
    """The words of a term's article, or else of sentences that mention it."""
    text, phrase = side.text, side.phrases[0]
    if not side.has_article:
        texts = (text_of(side.index, article) for article in islice(side.postings, CONTEXT_ARTICLES))
        found = (each for text in texts for each in islice(sentences_with(text, phrase), 8))
        text = " ".join(filter(phrase.find, found))
    words, _ = split_words(Strings.of([text[:CONTEXT_CHARACTERS]]))
    return words.between(0, max(words.size - (len(text) > CONTEXT_CHARACTERS), 0))
