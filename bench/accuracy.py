"""Hold a loaded wiki's measures against human judgements, and print the tables of docs/accuracy.md.

Each of FILES is a pair file, or DOCUMENTS+MATRIX for a set in the form of Lee's. Such a set is also
reported for the second half of its documents alone.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import numpy as np

import relatedness
from bench.harness import heading, line
from relatedness.core.arrays.kernels import Scores
from relatedness.core.embeddings import affixes, blending, corpus, documents, subwords
from relatedness.core.evaluation.bootstrap import interval, resample
from relatedness.core.evaluation.correlation import filled, pearson, spearman, why_undefined
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.ingest import pipeline
from relatedness.core.measures import ensemble, neighbourhoods, readings, signals
from relatedness.core.measures import text_ensemble as text_signals
from relatedness.core.storage.index import Index
from relatedness.core.wiki import Wiki

Pairs = Sequence[tuple[str, str]]
Change = tuple[object, str, object]  # a module, one of its constants, and another value


class Dataset(NamedTuple):
    name: str
    pairs: Pairs
    human: Scores
    texts: bool


WITHOUT_IN_SCORING: dict[str, list[Change]] = {
    "crowding": [(signals, "CROWDING_POWER", 0)],
    "stand-ins": [(readings, "STAND_INS", 0)],
    "categories as links": [(neighbourhoods, "MOST_SIBLINGS", 0)],
    "the choice of senses": [(ensemble, "MOST_SENSES", 1)],
    "subjects of texts": [(text_signals, "SUBJECT", 0), (text_signals, "SUBJECT_BY_LINKS", 0)],
    "partners of words": [(text_signals, "SUBJECT", 1), (text_signals, "SUBJECT_BY_LINKS", 1)],
}
WITHOUT_IN_LEARNING: dict[str, list[Change]] = {
    "inflections": [(corpus, "MOST_INFLECTIONS", 0)],
    "words spelt alike": [(subwords, "SPELT_ALIKE", 0)],
    "a word's articles and what it describes": [(blending, "ITS_ARTICLES", 0), (blending, "IT_DESCRIBES", 0)],
    "neighbours' text": [(blending, "NEIGHBOURS", 0)],
    "categories in descriptions": [(documents, "CATEGORIES_READ", 0)],
    "affixes": [(affixes, "MOST_AFFIXES", 0)],
}


def read_datasets(files: Sequence[str]) -> Iterator[Dataset]:
    for file in files:
        path, _, matrix = file.partition("+")
        read = read_pairs(Path(path), gold=Path(matrix) if matrix else None)
        # Titles are not pinned, so that an entity without an article is still read as its words.
        pairs = list(zip(read.a, read.b, strict=True)) if read.kind == Kind.TITLES else read.queries()
        yield Dataset(Path(path).stem, pairs, read.human, read.kind == Kind.TEXTS)
        if matrix:
            texts, sides = read.numbered()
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


def changed(changes: list[Change]) -> ExitStack:
    stack = ExitStack()
    for change in changes:
        stack.enter_context(patch.object(*change))
    return stack


def built(dumps: Sequence[Path], scratch: str, links_only: bool) -> Wiki:
    folder = Path(tempfile.mkdtemp(dir=scratch), "build")
    return Wiki(
        Index(folder, pipeline.build(dumps, folder, "variant", links_only, choices={"encoder": None}))
    )


def peers(dumps: Sequence[Path]) -> Iterator[tuple[str, Callable[[Pairs], Scores]]]:
    from bench.minilm import MiniLM
    from bench.skip_gram import SkipGram

    if dumps:
        yield "gensim's skip-gram, same dump", SkipGram(dumps).score
    yield "all-MiniLM-L6-v2", MiniLM().score


def ablations(wiki: Wiki, dumps: Sequence[Path], scratch: str) -> Iterator[tuple[str, Wiki]]:
    """Each change holds until the next one is asked for."""
    weights = ensemble.LINKS_ONLY if wiki.manifest.links_only else ensemble.WITH_WORDS
    for signal in list(weights):
        with patch.dict(weights, {signal: 0}):
            yield f"the signal `{signal.__name__}`", wiki
    for name, changes in WITHOUT_IN_SCORING.items():
        with changed(changes):
            yield name, wiki
    for name, changes in WITHOUT_IN_LEARNING.items() if dumps and not wiki.manifest.links_only else ():
        with changed(changes):
            yield name, built(dumps, scratch, links_only=False)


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
            spaced = [[(a.replace("_", " "), b.replace("_", " ")) for a, b in d.pairs] for d in datasets]
            line(peer, *map(estimate, datasets, map(score, spaced)))

        heading("without", *(dataset.name for dataset in datasets))
        for part, variant in ablations(wiki, dumps, scratch):
            scores = [scores_of(variant, "ensemble", dataset) for dataset in datasets]
            if any(cells := list(map(difference, datasets, scores, usual))):
                line(part, *cells)


if __name__ == "__main__":
    main()
