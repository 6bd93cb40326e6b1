"""Hold a loaded wiki's measures against human judgements, and print the tables of docs/accuracy.md.

Each of FILES is a pair file, or DOCUMENTS+MATRIX for a set in the form of Lee's. Such a set is also
reported for the second half of its documents alone.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

import relatedness
from bench.harness import heading, line
from relatedness.core.arrays.kernels import Scores
from relatedness.core.evaluation.correlation import filled, pearson, spearman, why_undefined
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.evaluation.statistics.bootstrap import interval, resample
from relatedness.core.linking.lookup import pinned_title
from relatedness.core.wiki import Wiki

Pairs = Sequence[tuple[str, str]]


class Dataset(NamedTuple):
    name: str
    pairs: Pairs
    human: Scores
    texts: bool


# For each part of `ensemble`, the parameters that switch it off.
WITHOUT: dict[str, dict[str, dict[str, float]]] = {
    "the signal `usage`": {"calibration": {"usage_weight": 0}},
    "the signal `mentions`": {"calibration": {"mention_weight": 0}},
    "the signal `neighbours`": {"calibration": {"neighbour_weight": 0}},
    "the signal `link`": {"calibration": {"link_weight": 0, "links_only_link_weight": 0}},
    "the discount for hubness": {"calibration": {"hubness_power": 0}},
    "query expansion": {"calibration": {"expansion_terms": 0}},
    "categories as links": {"calibration": {"sibling_weight": 0}},
    "the choice of senses": {"calibration": {"max_senses": 1}},
    "subjects of texts": {"calibration": {"subject_weight": 0, "links_only_subject_weight": 0}},
    "partners of words": {"calibration": {"subject_weight": 1, "links_only_subject_weight": 1}},
    "neighbours' text": {"articles": {"neighbour_weight": 0}},
    "subwords": {"words": {"subword_weight": 0}},
    "affixes": {"words": {"max_affixes": 0}},
    "a word's articles and what it describes": {"words": {"article_weight": 0, "described_weight": 0}},
    "categories in descriptions": {"words": {"category_weight": 0}},
}


def read_datasets(files: Sequence[str]) -> Iterator[Dataset]:
    for file in files:
        path, _, matrix = file.partition("+")
        read = read_pairs(Path(path), gold=Path(matrix) if matrix else None)
        pairs = read.queries()
        yield Dataset(Path(path).stem, pairs, read.human, read.kind == Kind.TEXTS)
        if matrix:
            texts, sides = read.numbered
            later = np.flatnonzero(sides.min(axis=0) >= len(texts) // 2)
            yield Dataset(
                f"{Path(path).stem}, second half", [pairs[i] for i in later], read.human[later], True
            )


def scores_of(wiki: Wiki, measure: str, dataset: Dataset) -> Scores:
    if measure not in (wiki.text_measures if dataset.texts else wiki.measures):
        return np.full(len(dataset.pairs), np.nan)
    return (wiki.score_texts if dataset.texts else wiki.score)(dataset.pairs, measure)


def estimate(dataset: Dataset, scores: Scores) -> str:
    """Spearman, or for texts Pearson, over all pairs, with its 95% interval."""
    if why_undefined(dataset.human, scores):
        return ""
    low, high = interval(resample(dataset.human, [filled(scores)])[0, int(dataset.texts)])
    return f"{correlation(dataset, scores):.3f} ({low:.2f}–{high:.2f})"


def correlation(dataset: Dataset, scores: Scores) -> float:
    return (pearson if dataset.texts else spearman)(dataset.human, filled(scores))


def difference(dataset: Dataset, scores: Scores, usual: Scores) -> str:
    """Starred where the paired 95% interval of the difference leaves out 0."""
    if np.array_equal(scores, usual, equal_nan=True) or why_undefined(dataset.human, scores):
        return ""
    resampled = resample(dataset.human, [filled(scores), filled(usual)])[:, int(dataset.texts)]
    low, high = interval(resampled[0] - resampled[1])
    star = "*" if low > 0 or high < 0 else ""
    return f"{correlation(dataset, scores) - correlation(dataset, usual):+.3f}{star}"


def built(source: Wiki | Sequence[Path], scratch: str, **options: Any) -> Wiki:
    return relatedness.build(source, Path(tempfile.mkdtemp(dir=scratch), "variant"), encoder=None, **options)


def peers(dumps: Sequence[Path]) -> Iterator[tuple[str, Callable[[Pairs], Scores]]]:
    from bench.skip_gram import SkipGram

    if dumps:
        yield "gensim's skip-gram, same dump", SkipGram(dumps).score


def _plain(term: str) -> str:
    return (pinned_title(term) or term).replace("_", " ")


def ablations(wiki: Wiki, dumps: Sequence[Path], scratch: str) -> Iterator[tuple[str, Wiki]]:
    for part, parameters in WITHOUT.items():
        if not parameters.keys() <= wiki.manifest.components.keys():
            continue
        if source := (dumps if "words" in parameters else wiki):
            yield part, built(source, scratch, **parameters)


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True)
@click.option("--wiki", "name", help="The largest wiki by default.")
@click.option(
    "--dump",
    "dumps",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The wiki's dump, for the rows that learn from it again.",
)
@click.option("--peers/--no-peers", "with_peers", default=True, help="They need bench/requirements.txt.")
def main(files: tuple[str, ...], name: str | None, dumps: tuple[Path, ...], with_peers: bool) -> None:
    wiki, datasets = relatedness.open(name), list(read_datasets(files))
    usual = [scores_of(wiki, "ensemble", dataset) for dataset in datasets]
    with tempfile.TemporaryDirectory() as scratch:
        heading("", *(dataset.name for dataset in datasets))
        line("**`ensemble`**", *map(estimate, datasets, usual))
        line("its share of pairs scored", *(f"{np.isfinite(scores).mean():.1%}" for scores in usual))
        line(
            "its Pearson",
            *(f"{pearson(d.human, filled(s)):.3f}" for d, s in zip(datasets, usual, strict=True)),
        )
        if dumps and not wiki.manifest.links_only:
            links = built(dumps, scratch, links_only=True)
            line("`ensemble`, links only", *(estimate(d, scores_of(links, "ensemble", d)) for d in datasets))
        for measure in ("vectors", "esa", "lsa", "wlm", "fwlvsm", "matching"):
            if any(cells := [estimate(d, scores_of(wiki, measure, d)) for d in datasets]):
                line(f"`{measure}`", *cells)
        for peer, score in peers(dumps) if with_peers else ():
            spaced = [[(_plain(a), _plain(b)) for a, b in d.pairs] for d in datasets]
            line(peer, *map(estimate, datasets, map(score, spaced)))

        heading("without", *(dataset.name for dataset in datasets))
        for part, variant in ablations(wiki, dumps, scratch):
            scores = [scores_of(variant, "ensemble", dataset) for dataset in datasets]
            if any(cells := list(map(difference, datasets, scores, usual))):
                line(part, *cells)


if __name__ == "__main__":
    main()
