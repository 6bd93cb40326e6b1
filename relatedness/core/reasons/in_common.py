"""The articles, words and categories that two terms share, less dates and hubs, which tell nothing."""

import math
from collections import Counter
from itertools import islice

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.graph.adjacency import Direction
from relatedness.core.graph.overlaps import shared_ids
from relatedness.core.linking.lookup import Pairs, look_up
from relatedness.core.measures import default_measure, measure_named
from relatedness.core.measures.measure import why_unavailable
from relatedness.core.reasons.quotes import sentences_with
from relatedness.core.reasons.subjects import Subject, lemmas_of, text_of
from relatedness.core.storage.index import Index
from relatedness.core.text.dates import is_date
from relatedness.core.text.tokens import tokens

LINKS_SIFTED, ARTICLES_WEIGHED = 200, 24
RELATED = 0.62
CONTEXT_CHARACTERS, CONTEXT_ARTICLES, WORDS_WEIGHED = 6_000, 16, 16
COMMONEST_WORD = 0.04  # a word that a larger share of the articles use says little
CATEGORIES_WEIGHED, CATEGORY_ENTRIES_COUNTED = 16, 1 << 19


def are_telling(index: Index, articles: Array) -> Mask:
    """Whether each is neither a date nor a hub."""
    dated = np.array([is_date(title) for title in index.titles(articles)], np.bool_)
    return ~dated & (index.graph.into.lengths(articles) <= _crowd(index))


def shared_links(index: Index, a: int, b: int, direction: Direction) -> Ids:
    """The articles linked with both: first those that the two link to themselves, and the rarest."""
    graph = index.graph
    shared = shared_ids(graph.towards(direction), a, b)[::-1]
    chosen_by = np.sum([np.isin(shared, graph.out.at(side)) for side in (a, b)], axis=0)
    ranked = shared[np.argsort(-chosen_by, kind="stable")]
    head = ranked[:LINKS_SIFTED]
    return np.concatenate([head[np.argsort(~are_telling(index, head), kind="stable")], ranked[LINKS_SIFTED:]])


def shared_articles(a: Subject, b: Subject) -> list[int]:
    """Those that are linked with both, and related to both: a list of countries links to any two."""
    shared = shared_links(a.index, a.term, b.term, "mixed")[:ARTICLES_WEIGHED]
    likely = shared[
        are_telling(a.index, shared) & ~np.isin(shared, [a.term, b.term, *a.namesakes, *b.namesakes])
    ]
    close = likely[_close(closeness(a, b, likely))].tolist()
    # Any article can link to the two. What they link to themselves belongs to their subject.
    chosen = [at for at in close if any(at in a.index.graph.out.at(side.term) for side in (a, b))]
    return chosen if len(chosen) > 1 else close


def shared_words(a: Subject, b: Subject) -> list[str]:
    """The telling words that the wiki uses when it writes of either."""
    index = a.index
    if index.why_missing("text", "words"):
        return []
    idf = vocabulary_of(index).idf
    (first, written), (second, _) = _context(a), _context(b)
    own = {lemma for side in (a, b) for phrase in side.phrases for lemma in phrase.lemmas.tolist()}
    least = -math.log(max(COMMONEST_WORD, 5 / index.manifest.articles))
    shared = [word for word in first.keys() & second.keys() - own if word >= 0 and idf[word] >= least]
    shared.sort(key=lambda word: (-idf[word] * math.sqrt(first[word] * second[word]), word))
    words = [written[word] for word in shared if not is_date(written[word].title())][:WORDS_WEIGHED]
    # The wiki knows these words, so they are not worth loading the encoder for.
    return [words[at] for at in _close(_lower_scores(a, b, "ensemble", words, np.empty(0)))]


def shared_categories(a: Subject, b: Subject) -> list[str]:
    """The smallest first. A title with a number, such as "1879 births", only tells a date."""
    index, categories = a.index, a.index.categories
    shared: Ids = np.intersect1d(categories.of_term.at(a.term), categories.of_term.at(b.term))[
        :CATEGORIES_WEIGHED
    ]
    # On a large wiki only the best linked articles are counted, which is enough to tell a crowd.
    counted = categories.of_term.ids[:CATEGORY_ENTRIES_COUNTED]
    sizes = [np.count_nonzero(counted == each) for each in shared]
    titles = sorted(zip(sizes, categories.titles.take(shared).texts(), strict=True))
    return [title for size, title in titles if size <= _crowd(index) and not any(map(str.isdigit, title))]


def _crowd(index: Index) -> float:
    """More links than this make a hub, and more members a category that says nothing."""
    return 2 * math.sqrt(index.manifest.articles)


def _context(side: Subject) -> tuple[Counter[int], dict[int, str]]:
    """The lemmas of a term's article, or of sentences with its words, and how each is best written."""
    index = side.index
    if side.has_article:
        text = text_of(index, side.term)
    else:
        texts = (text_of(index, article) for article in islice(side.postings, CONTEXT_ARTICLES))
        found = (each for text in texts for each in islice(sentences_with(text, side.phrases[0]), 8))
        text = " ".join(sentence for sentence in found if side.phrases[0].find(sentence))
    words = [token.text for token in tokens(text[:CONTEXT_CHARACTERS])][
        : -1 if len(text) > CONTEXT_CHARACTERS else None
    ]
    lemmas = lemmas_of(index, words).tolist()
    plainest_last = sorted(
        zip(lemmas, words, strict=True), key=lambda each: (each[1].islower(), -len(each[1]))
    )
    return Counter(lemmas), dict(plainest_last)


def closeness(a: Subject, b: Subject, articles: Array) -> Scores:
    """For each article, the lower of its scores with the two sides."""
    return _lower_scores(a, b, default_measure(a.index.manifest), [], articles)


def _lower_scores(a: Subject, b: Subject, name: str, words: list[str], articles: Array) -> Scores:
    index, measure, size = a.index, measure_named(name), len(words) + len(articles)
    if not size or why_unavailable(index, measure):
        return np.zeros(size)
    # The queries are the two sides' words, the words, the articles, and the two sides' terms.
    terms = np.array([*articles, max(a.term, 0), max(b.term, 0)], np.int32)
    queries = look_up(index, [a.name, b.name, *words], lemmas=False).with_terms(terms, index.titles(terms))
    sides = [at + (size + 2) * (side.term >= 0) for at, side in enumerate((a, b))]
    pairs = Pairs(
        queries, np.array(sides, np.int32).repeat(size), np.tile(np.arange(size, dtype=np.int32) + 2, 2)
    )
    return np.nan_to_num(measure.score(index, pairs).scores.reshape(2, -1).min(axis=0))


def _close(scores: Scores) -> list[int]:
    """The places of those texts that are related to each side, the closest first."""
    return [at for at in np.argsort(-scores, kind="stable").tolist() if scores[at] >= RELATED]
