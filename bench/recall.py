"""How many of the ten best articles `related` finds, against scoring every article of a loaded wiki."""

import click
import numpy as np

import relatedness
from bench.harness import heading, line
from relatedness.core.linking.lookup import pin
from relatedness.core.wiki import Wiki

TOP = 10


def recall(wiki: Wiki, measure: str, titles: list[str], asked: list[int]) -> float:
    """An article that ties with the tenth best counts as found."""
    scores = wiki.score([(titles[term], title) for title in titles for term in asked], measure)
    found = wanted = 0
    for term, row in zip(asked, scores.reshape(len(titles), -1).T, strict=True):
        best = np.sort(np.delete(row, term))[-TOP:]
        found += sum(each.score >= best[0] for each in wiki.related(titles[term], measure, TOP, dates=True))
        wanted += np.count_nonzero(best > 0)
    return found / wanted


@click.command(help=__doc__)
@click.option("--wiki", "name", help="The largest wiki by default.")
@click.option("--terms", default=200, show_default=True, help="How many articles to ask about.")
def main(name: str | None, terms: int) -> None:
    wiki = relatedness.open(name)
    titles = list(map(pin, wiki.index.titles(np.arange(wiki.manifest.articles))))
    asked = np.random.default_rng(0).permutation(len(titles))[:terms].tolist()
    heading("measure", f"recall at {TOP}")
    for measure in ("hybrid", "ensemble", "vectors", "fwlvsm"):
        if measure in wiki.measures:
            line(f"`{measure}`", f"{recall(wiki, measure, titles, asked):.3f}")


if __name__ == "__main__":
    main()
