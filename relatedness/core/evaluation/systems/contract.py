"""What every measure promises, as a check that a plug-in's own tests can run."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.linking.lookup import Pairs, look_up, pin
from relatedness.core.measures import measure_named, measures_of, plugins
from relatedness.core.measures.measure import Kind, Measure, TextPairs, distinct, why_unavailable
from relatedness.core.wiki import Wiki, open_wiki

PROBED_ARTICLES = 6
ODD = ["qzxjvkwqp", "[[Qzxjvkwqp]]", "", "🐈‍⬛", "x" * 500]
TOLERANCE = 1e-6


class BrokenMeasure(Refusal, AssertionError):
    """A measure breaks one of the promises that all measures make."""


def check_measure(
    measure: str | Callable[..., Any], wiki: Wiki | str | None = None, *, texts: bool = False
) -> None:
    """Check that a measure keeps the promises on which wikirel's pages and statistics rely.

    Args:
        measure: The name of a measure or of an installed plug-in, or a function `score(wiki, pairs)`.
        wiki: The wiki whose articles are used, or its name. By default the largest.
        texts: Check a measure of texts. One that is named is otherwise checked on all that it compares.

    Raises:
        AssertionError: Naming each promise that is broken, with a pair that shows it. It is a `Refusal` too.
    """
    opened = wiki if isinstance(wiki, Wiki) else open_wiki(wiki)
    if callable(measure):
        name = getattr(measure, "__name__", "function")
        chosen = plugins.from_functions(name, {"texts" if texts else "terms": lambda: measure})
    else:
        chosen = measure_named(measure, "texts" if texts or measure in measures_of("texts") else "terms")
    if reason := why_unavailable(opened.index, chosen):
        raise Refusal(reason)
    kinds = [kind for kind in chosen.kinds if kind == "texts" or not texts]
    try:
        broken = [fault for kind in kinds for fault in _faults(opened, chosen, kind)]
    except plugins.Failed as failure:
        raise BrokenMeasure(str(failure)) from failure
    if broken:
        raise BrokenMeasure(f"The measure {chosen.name} {'; and '.join(broken)}.")


def _faults(wiki: Wiki, measure: Measure, kind: Kind) -> Iterator[str]:
    def score(pairs: TextPairs) -> np.ndarray:
        if kind == "texts":
            return measure.score_texts(wiki.index, pairs)
        typed, a, b = distinct(pairs)
        return measure.score(wiki.index, Pairs(look_up(wiki.index, typed), a, b)).scores

    titles = wiki.index.titles(np.arange(min(PROBED_ARTICLES, wiki.manifest.articles)))
    sentences = [f"{title} and {other}." for title, other in zip(titles[::2], titles[1::2], strict=False)]
    known = sentences if kind == "texts" else [pin(title) for title in titles]
    items = [*known, *([] if kind == "texts" else [title.lower() for title in titles[:2]]), *ODD]
    pairs = list(product(items, items))
    scores = score(pairs).reshape(len(items), -1)
    singly = np.concatenate([score([pair]) for pair in pairs]).reshape(scores.shape)
    same, scored, real = np.eye(len(items), dtype=bool), ~np.isnan(scores), np.arange(len(items)) < len(known)
    either_unknown = ~np.outer(scored.diagonal(), scored.diagonal())

    def differ(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return ~np.isclose(x, y, rtol=0, atol=TOLERANCE, equal_nan=True)

    if not (scored & ~same)[np.ix_(real, real)].any():
        yield "scores no pair of the wiki’s most linked articles"
    promises = {
        "gives a score outside [0, 1]": (scores < 0) | (scores > 1),
        "depends on the order of a pair": differ(scores, scores.T) & (not measure.directed),
        "depends on the rest of the batch, or on chance": differ(scores, singly),
        "does not give 1 to a thing beside itself": same & scored & differ(scores, np.ones(1)),
        "gives 1 to two different things": ~same & np.outer(real, real) & (scores == 1),
        "gives a number, and not NaN, for something that it does not know": scored & either_unknown,
    }
    for fault, where in promises.items():
        if where.any():
            a, b = pairs[where.argmax()]
            yield f"{fault} ({a[:40]!r} with {b[:40]!r} has {scores.flat[where.argmax()]:.6g})"
