"""Why two texts are related: each term of one, with its partner in the other."""

from collections import Counter
from collections.abc import Callable
from itertools import product

import numpy as np

from relatedness.core.arrays.kernels import Scores
from relatedness.core.linking.lookup import pin
from relatedness.core.linking.topics import topics_of
from relatedness.core.measures.matching import stable_matching
from relatedness.core.results import Link, TextPairing
from relatedness.core.text.dates import is_date
from relatedness.core.text.language import stop_words
from relatedness.core.text.tokens import tokens

MOST_TERMS = 60  # of each text, since the work grows with their square
LONGEST_WORD = 40


def pair_up(texts: tuple[str, str], links: list[list[Link]], language: str, score: Callable) -> TextPairing:
    a, b = (main_terms(text, own, language) for text, own in zip(texts, links, strict=True))
    scores = score(product(a, b)).reshape(len(a), len(b))
    return TextPairing(links, a, b, scores, partners(scores))


def main_terms(text: str, links: list[Link], language: str) -> list[str]:
    """The articles that a text links to, pinned, and then its commonest other words."""
    titles = [pin(topic.title) for topic in topics_of(links) if not is_date(topic.title)]
    linked = np.zeros(len(text), np.bool_)
    for link in links:
        linked[link.start : link.end] = True
    words = Counter(token.text.lower() for token in tokens(text) if not linked[token.start])
    stop = stop_words(language)
    telling = [word for word, _ in words.most_common() if 1 < len(word) <= LONGEST_WORD and word not in stop]
    return [*titles, *filter(str.isalpha, telling)][:MOST_TERMS]


def partners(scores: Scores) -> list[tuple[int, int]]:
    """The rows and columns of a stable matching, the closest first. Unrelated terms stay single.

    >>> partners(np.array([[0.5, 0.4], [0.9, 0.1], [np.nan, 0.0]]))
    [(1, 0), (0, 1)]
    """
    square = np.zeros((max(scores.shape),) * 2)
    square[: scores.shape[0], : scores.shape[1]] = np.nan_to_num(scores)
    cells = [cell for cell in enumerate(stable_matching(square).tolist()) if square[cell] > 0]
    return sorted(cells, key=lambda cell: -square[cell])
