"""The topics of a text: a summary of its links."""

import math
from collections import defaultdict
from collections.abc import Iterable

from relatedness.core.results import Link, Topic
from relatedness.core.text.dates import is_date

# How much one mention says about the subject of its text.
NAME, COMMON_NOUN, DATE = 0.7, 0.55, 0.05


def topics_of(links: Iterable[Link]) -> list[Topic]:
    """Best first. A topic's confidence grows with its links' own, and with their number."""
    by_term = defaultdict(list)
    for link in links:
        if link.id is not None and link.title is not None:
            by_term[link.id, link.title].append(link)
    topics = [
        Topic(
            id=term,
            title=title,
            has_article=own[0].has_article,
            confidence=_confidence(title, own),
            spans=[(link.start, link.end) for link in own],
            phrases=list(dict.fromkeys(link.text for link in own)),
            wikidata=own[0].wikidata,
        )
        for (term, title), own in by_term.items()
    ]
    return sorted(topics, key=lambda topic: -topic.confidence)


def _confidence(title: str, links: list[Link]) -> float:
    once = DATE if is_date(title) else NAME if any(link.is_name for link in links) else COMMON_NOUN
    return max(link.confidence for link in links) * (1 - (1 - once) ** math.sqrt(len(links)))
