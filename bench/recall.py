"""How many of the ten best articles `related` finds, and how quickly.

The best are found by scoring every article of a small wiki, or else by a search for twenty times as many.
"""

from functools import partial

import click
import numpy as np

import relatedness
from bench.harness import duration, heading, line, p95
from relatedness.core.linking.lookup import pin
from relatedness.core.wiki import Wiki

TOP, WIDER, SMALL_WIKI = 10, 20, 100_000


def best_scores(wiki: Wiki, measure: str, asked: list[str]) -> list[list[float]]:
    if wiki.manifest.articles > SMALL_WIKI:
        found = (wiki.related(term, measure, WIDER * TOP, dates=True) for term in asked)
        return [[each.score for each in related[:TOP]] for related in found]
    titles = list(map(pin, wiki.most_linked(SMALL_WIKI)))
    scores = wiki.matrix(asked, measure, columns=titles, kind="terms")
    scores[np.array(asked)[:, None] == titles] = 0
    return [[score for score in np.sort(row)[::-1][:TOP] if score > 0] for row in scores]


def recall(wiki: Wiki, measure: str, asked: list[str]) -> float:
    """An article that ties with the tenth best counts as found."""
    found = wanted = 0
    for term, best in zip(asked, best_scores(wiki, measure, asked), strict=True):
        found += sum(each.score >= best[-1] for each in wiki.related(term, measure, TOP, dates=True))
        wanted += len(best)
    return found / wanted


@click.command(help=__doc__)
@click.option("--wiki", "name", help="The largest wiki by default.")
@click.option("--terms", default=100, show_default=True, help="How many articles to ask about.")
def main(name: str | None, terms: int) -> None:
    wiki = relatedness.open(name)
    drawn = np.random.default_rng(0).permutation(wiki.manifest.articles)[: terms + 1]
    *asked, first = map(pin, wiki.index.titles(drawn))
    heading("measure", "95th percentile", f"recall at {TOP}")
    for measure in ("hybrid", "ensemble", "vectors", "fwlvsm"):
        if measure in wiki.measures:
            wiki.related(first, measure)  # It loads the kernels and the model.
            seconds = p95(partial(wiki.related, measure=measure), asked)
            line(f"`{measure}`", duration(seconds), f"{recall(wiki, measure, asked):.3f}")


if __name__ == "__main__":
    main()
