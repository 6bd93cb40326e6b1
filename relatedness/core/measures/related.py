"""Query expansion: the articles, words and other names that are most related to some terms."""

import re
from collections.abc import Collection
from itertools import compress, islice

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.ragged import spans
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.vocabulary import embeddings_of, lemmas_of, vocabulary_of, written_words
from relatedness.core.graph.record import REDIRECT
from relatedness.core.linking.lookup import Pairs, Queries, look_up, pinned_title
from relatedness.core.linking.readings import read
from relatedness.core.measures import measure_named
from relatedness.core.measures.measure import Measure, parameters_of
from relatedness.core.measures.vectors import vectors_of
from relatedness.core.results import Related
from relatedness.core.storage.index import Index
from relatedness.core.text.dates import is_date
from relatedness.core.text.language import stop_words

EXPANSIONS = ("articles", "words", "names")

# A measure with no search of its own re-ranks this many times the wanted number, from each of these.
LENDERS = ("ensemble", "fwlvsm")
BORROWED = 5
SPARE = 5  # further candidates, in place of the dates that are left out
USED_BY = 3  # articles that use a word, or links that show a name; with fewer it may be a typo
DESCRIBING = 4  # words are taken from the description of each of the closest articles


def most_related(
    index: Index, queries: Queries, measure: Measure, top: int, include: Collection[str], dates: bool
) -> list[Related]:
    """Candidates are scored as any pair is: by the mean of their scores with each of the terms."""
    terms = queries.texts
    dates = dates or any(map(is_date, index.titles(queries.first[queries.first >= 0])))
    singly = [queries] if len(terms) == 1 else [look_up(index, [term]) for term in terms]
    articles = np.unique(
        np.concatenate([_candidates(index, query, measure, top + SPARE) for query in singly])
    )
    articles = articles[
        (articles < index.manifest.articles) & (articles[:, None] != queries.first).all(axis=1)
    ]
    titles = index.titles(articles)
    if measure.score_articles:
        scores = np.mean([measure.score_articles(index, query, articles) for query in singly], axis=0)
    else:
        scores = _scores(index, queries.with_terms(articles, titles), len(terms), measure)
    found = _best(titles, scores, top, dates)
    ids = dict(zip(titles, articles.tolist(), strict=True))
    for article in found:
        article.wikidata = index.wikidata(ids[article.title])

    closest, found = np.array([ids[each.title] for each in found], np.int64), found * ("articles" in include)
    for kind, gather in (("names", _other_names), ("words", _words)):
        if kind in include:
            texts = _unseen(
                index, gather(index, queries, closest, top), [*terms, *(each.title for each in found)]
            )
            for each in _best(
                texts, _scores(index, look_up(index, [*terms, *texts]), len(terms), measure), top, dates
            ):
                each.kind = kind[:-1]
                found.append(each)
    return sorted(found, key=lambda related: -related.score)[:top]


def _candidates(index: Index, query: Queries, measure: Measure, top: int) -> Ids:
    if measure.candidates:
        return measure.candidates(index, query, top)
    searches = [search for name in LENDERS if (search := measure_named(name).candidates)]
    return np.concatenate([search(index, query, BORROWED * top) for search in searches])


def _scores(index: Index, queries: Queries, asked: int, measure: Measure) -> Scores:
    """The first few queries are the terms that were asked about, and the others are the candidates."""
    a, b = np.indices((asked, len(queries) - asked), np.int32).reshape(2, -1)
    return (
        measure.score(index, Pairs(queries, a, b + asked)).scores.reshape(asked, len(a) // asked).mean(axis=0)
    )


def _best(shown: list[str], scores: Scores, top: int, dates: bool) -> list[Related]:
    ranked = (Related(shown[at], float(scores[at])) for at in np.argsort(-scores, kind="stable").tolist())
    return list(
        islice((each for each in ranked if each.score > 0 and (dates or not is_date(each.title))), top)
    )


def _other_names(index: Index, queries: Queries, closest: Array, top: int) -> list[str]:
    """The titles, redirects and labels that mean the terms' own articles, the most used first."""
    names, terms = index.names, queries.first[queries.first >= 0]
    entries = spans(names.offsets[terms], names.offsets[terms + 1] - names.offsets[terms])
    entries = entries[(names.kinds[entries] <= REDIRECT) | (names.uses[entries] >= USED_BY)]
    entries = entries[np.argsort(-names.uses[entries], kind="stable")[: BORROWED * top]]
    texts = names.texts.take(entries).texts()
    return list(compress(texts, look_up(index, texts, lemmas=False).first == index.lexicon.terms[entries]))


def _words(index: Index, queries: Queries, closest: Array, top: int) -> list[str]:
    """Those in the titles of the closest articles and, where the wiki has them, the nearest word vectors."""
    texts = [word.lower() for word in written_words(index, index.titles(closest))[0].texts()]
    vocabulary = vocabulary_of(index)
    if index.has("words") and vocabulary.written.size:
        embeddings, readings = embeddings_of(index), read(index, queries)
        readings = readings.take(np.flatnonzero(readings.known))
        centre = vectors_of(index, queries, readings, parameters_of(index)).directions(
            np.arange(len(readings.terms))
        )
        used = np.flatnonzero(vocabulary.postings.lengths() >= USED_BY).astype(np.int32)
        cosines = embeddings.words.cosines_to(used, Vectors.of(centre.sum(axis=0, keepdims=True)))
        nearest = used[np.argsort(-cosines)[: min(BORROWED * top, np.count_nonzero(cosines > 0))]]
        words = np.concatenate([nearest, embeddings.descriptions.take(closest, DESCRIBING).ids])
        texts += vocabulary.written.take(words[vocabulary.postings.lengths()[words] >= USED_BY]).texts()
    stop = stop_words(index.manifest.language) | {*lemmas_of(index, " ".join(queries.spellings))}
    return [text for text in texts if text not in stop and not re.search(r"\d", text)]


def _unseen(index: Index, texts: list[str], seen: list[str]) -> list[str]:
    """Each text once, whatever its case and inflection, unless it has been seen already."""
    keys = {tuple(lemmas_of(index, pinned_title(text) or text)): "" for text in seen}
    for text in texts:
        keys.setdefault(tuple(lemmas_of(index, text)), text)
    return list(filter(None, keys.values()))
