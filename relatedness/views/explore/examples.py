"""Things to try that work on the wiki at hand, whatever its language."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from relatedness.core.wiki import Wiki, pin

PAIRS = 4
LONGEST_TITLE = 22
WELL_KNOWN = 2000  # the most linked articles
TRIES = 40

ENGLISH_PAIRS = [
    ("Caffeine", "Chocolate"),
    ("Albert Einstein", "Black hole"),
    ("Chess", "Computer"),
    ("Asteroid", "Dinosaur"),
    ("Charles Darwin", "DNA"),
    ("Cello", "Guitar"),
]
ENGLISH_TEXTS = (
    "Albert Einstein showed that gravity bends light. Astronomy has since found a black hole at the "
    "centre of our galaxy, far from the Earth.",
    "Galileo Galilei turned his telescope on Jupiter and the Moon. Isaac Newton later used calculus to "
    "explain the orbit of a comet around the Sun.",
)

_pairs_of_build: dict[str, list[tuple[str, str]]] = {}


def pairs(wiki: Wiki) -> list[tuple[str, str]]:
    """Pairs of articles, with paths both ways where the wiki has such."""
    if (build := wiki.manifest.build) not in _pairs_of_build:
        _pairs_of_build[build] = _pairs(wiki)
    return _pairs_of_build[build]


def matrix(wiki: Wiki) -> dict[str, str]:
    """A few families of terms, mixed up for the clustering to sort out."""
    heads = [a for a, _ in pairs(wiki)]
    terms = {title for head in heads for title in _family(wiki, head, 12)[:5]}
    return {"terms": "\n".join(sorted(terms))} if len(terms) > 1 else {}


def texts(wiki: Wiki) -> dict[str, str]:
    if wiki.manifest.language == "en" and all(len(wiki.topics(text)) >= 5 for text in ENGLISH_TEXTS):
        return dict(zip("ab", ENGLISH_TEXTS, strict=True))
    titles = chain.from_iterable(pairs(wiki)[:1])
    return {side: ", ".join(_family(wiki, title, 16)[:8]) for side, title in zip("ab", titles, strict=False)}


def topics(wiki: Wiki) -> dict[str, str]:
    return {"text": " ".join(both.values())} if (both := texts(wiki)) else {}


def _family(wiki: Wiki, title: str, others: int) -> list[str]:
    relatives = (each.title for each in wiki.related(pin(title), "fwlvsm", others))
    return [title, *filter(_is_inviting, relatives)]


def _pairs(wiki: Wiki) -> list[tuple[str, str]]:
    known = [pair for pair in ENGLISH_PAIRS if all(_is_title(wiki, title) for title in pair)]
    tried: list[tuple[str, str]] = []
    chosen: list[tuple[str, str]] = []
    for pair in chain(known, islice(_related_pairs(wiki), TRIES)):
        tried.append(pair)
        if set(pair).isdisjoint(chain(*chosen)) and _shows_paths(wiki, *pair):
            chosen.append(pair)
        if len(chosen) == PAIRS:
            break
    return chosen or tried[:PAIRS]


def _related_pairs(wiki: Wiki) -> Iterator[tuple[str, str]]:
    """Well-known articles, each with a relative that is not its closest."""
    count = min(max(wiki.manifest.articles // 10, TRIES), WELL_KNOWN, wiki.manifest.articles)
    titles = np.random.default_rng(0).permutation(wiki.most_linked(count))[: 5 * TRIES].tolist()
    for title in filter(_is_inviting, titles):
        if relatives := _family(wiki, title, 30)[1:]:
            yield title, relatives[-1]


def _is_title(wiki: Wiki, title: str) -> bool:
    return any(sense.title == title and sense.has_article for sense in wiki.senses(pin(title)))


def _is_inviting(title: str) -> bool:
    # Years and dates are among the most linked articles of every wiki.
    return 1 < len(title) <= LONGEST_TITLE and not any(map(str.isdigit, title))


def _shows_paths(wiki: Wiki, a: str, b: str) -> bool:
    found = wiki.paths(pin(a), pin(b))
    return bool(found.forward and found.backward and found.forward.count + found.backward.count > 2)
