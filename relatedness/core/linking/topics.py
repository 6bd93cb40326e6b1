"""The topics of a text: its terms, each in the sense that the others support."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Scores
from relatedness.core.arrays.ragged import spans
from relatedness.core.embeddings.vocabulary import find_words
from relatedness.core.graph.overlaps import count_shared
from relatedness.core.graph.record import LABEL
from relatedness.core.linking.lookup import Queries
from relatedness.core.linking.segmentation import Mention, mentions
from relatedness.core.measures.wlm import common_senses, nearness
from relatedness.core.storage.index import Index

MOST_TOPICS = 100
MOST_PHRASES = 300
MOST_VOTERS = 60
VOTES_COUNTED = 5  # a long text has several subjects, so a sense needs only a few friends
BENEFIT_OF_DOUBT = 0.1
NAME, WORD, DATE = 0.8, 0.35, 0.3  # how prominent one mention is
STOP_WORD = 0.4  # and what is left of that for a word on the list


@dataclass(frozen=True)
class Topic:
    id: int
    title: str
    has_article: bool
    confidence: float
    spans: list[tuple[int, int]]
    phrases: list[str]

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "id"}


def find_topics(index: Index, text: str) -> list[Topic]:
    """Best first. Confidence grows with how a term is written, how often, and how well it fits the rest."""
    queries, found = mentions(index, text, labels=True)
    alike = defaultdict(list)
    for mention in found:
        alike[queries.senses.at(mention.query).tobytes()].append(mention)
    if not alike:
        return []
    groups = list(alike.values())
    prominence = _prominence(index, queries, groups)
    kept = np.argsort(-prominence, kind="stable")[:MOST_PHRASES]
    prominence, groups = prominence[kept], [groups[place] for place in kept]
    terms, fit = _choose_senses(index, queries, np.array([group[0].query for group in groups]), prominence)

    confidences: dict[int, float] = defaultdict(float)
    places: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for term, confidence, group in zip(
        terms.tolist(), np.sqrt(prominence * fit).tolist(), groups, strict=True
    ):
        confidences[term] = max(confidences[term], confidence)
        places[term] += [(mention.start, mention.end) for mention in group]
    return [
        Topic(
            term,
            index.title(term),
            term < index.manifest.articles,
            confidences[term],
            sorted(places[term]),
            list(dict.fromkeys(text[start:end] for start, end in sorted(places[term]))),
        )
        for term in sorted(confidences, key=lambda term: -confidences[term])[:MOST_TOPICS]
    ]


def _prominence(index: Index, queries: Queries, groups: list[list[Mention]]) -> Scores:
    """How likely each phrase is to be a topic, whatever stands around it."""
    asked = np.array([group[0].query for group in groups])
    phrases, best = [queries.texts[query] for query in asked.tolist()], queries.senses.starts[asked]
    uses = queries.uses[best]
    once = np.minimum(_link_chances(index, phrases, uses), NAME)
    once[[group[0].is_stop_word for group in groups]] *= STOP_WORD
    once[[any(each.is_name or len(each.stopped) > 1 for each in group) for group in groups]] = NAME
    once[[any(map(str.isdigit, phrase.split())) for phrase in phrases]] = DATE
    once *= np.where(queries.kinds[best] == LABEL, uses / (uses + 10), (uses + 2) / (uses + 4))
    return 1 - (1 - once) ** np.sqrt([len(group) for group in groups])


def _link_chances(index: Index, words: list[str], uses: Ids) -> Scores:
    """Grows with the share of a word's articles that link it: small for "result", large for "telescope"."""
    if index.manifest.links_only:
        return np.full(len(words), WORD)
    holders = index.manifest.articles * np.exp(-find_words(index, [[word] for word in words]).weights)
    return np.sqrt((uses + 0.5) / (holders + 10))


def _choose_senses(index: Index, queries: Queries, asked: Array, prominence: Scores) -> tuple[Ids, Scores]:
    """Each phrase's best sense, and how well it fits, from 0 to 1. The other phrases' senses vote on it."""
    senses, all_shares = common_senses(queries)
    phrases, terms = senses.pairs(asked)
    shares = all_shares[spans(senses.starts[asked], senses.lengths(asked))]
    voters = np.argsort(-prominence[phrases] * shares, kind="stable")[:MOST_VOTERS]

    votes = _relatedness(index, terms, terms[voters]) * np.sqrt(shares[voters])
    votes[phrases[:, None] == phrases[voters]] = 0
    counted = min(VOTES_COUNTED, max(len(asked) - 1, 1))
    support = np.sort(votes)[:, -counted:].mean(axis=1) + BENEFIT_OF_DOUBT

    merit = support**2 * np.sqrt(shares)
    best = np.lexsort((-merit, phrases))[np.searchsorted(phrases, np.arange(len(asked)))]
    certainty = merit[best] / np.bincount(phrases, merit)
    # Among few phrases, a lack of support says little.
    return terms[best], np.minimum(support[best] + 1 / len(asked) ** 2, 1) * np.sqrt(certainty)


def _relatedness(index: Index, rows: Ids, columns: Ids) -> Scores:
    """WLM's nearness, on links in both directions, since a small wiki has few in-links."""
    links, a, b = index.graph.mixed, np.repeat(rows, len(columns)), np.tile(columns, len(rows))
    near = nearness(links.lengths(a), links.lengths(b), count_shared(links, a, b), index.manifest.articles)
    return near.reshape(len(rows), len(columns))
