"""Hold a loaded wiki's `hybrid` against human judgements, for the tables of docs/hybrid.md and lists.md.

Each of FILES is a pair file, or DOCUMENTS+MATRIX for a set in the form of Lee's.
With --speed it also races the same model on plain ONNX Runtime.
"""

import resource
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import click
import numpy as np

import relatedness
from bench.harness import WIKIREL, duration, heading, line, p95, race, race_heading, run, timed
from bench.minilm import MiniLM
from relatedness.core.arrays.kernels import Array, Scores
from relatedness.core.arrays.vectors import unit
from relatedness.core.embeddings.pretrained import encoder_of
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.evaluation.correlation import filled, spearman
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.evaluation.statistics.analysis import analyse
from relatedness.core.ingest import pipeline
from relatedness.core.linking.lookup import pinned_title
from relatedness.core.measures.measure import distinct
from relatedness.core.wiki import Wiki

EVERYDAY = Path(__file__).parent.parent / "tests" / "data" / "everyday.tsv"
Scorer = Callable[[Sequence[tuple[str, str]]], Scores]


def cosines(vectors_of: Callable[[list[str]], Array]) -> Scorer:
    def score(pairs: Sequence[tuple[str, str]]) -> Scores:
        texts, a, b = distinct(pairs)
        vectors = unit(vectors_of(texts))
        return np.einsum("ij,ij->i", vectors[a], vectors[b]).astype(float)

    return score


def systems(wiki: Wiki, texts: bool) -> dict[str, Scorer]:
    """The centred encoder is less its mean vector over the wiki's 2,000 commonest words."""
    encoder, score = encoder_of(wiki.index), wiki.score_texts if texts else wiki.score
    centre = encoder.encode((vocabulary_of(wiki.index).written.texts() or encoder.words)[:2_000]).mean(axis=0)

    def encode(items: list[str]) -> Array:
        return encoder.encode([(pinned_title(item) or item).replace("_", " ") for item in items])

    return {
        "**`hybrid`**": lambda pairs: score(pairs, "hybrid"),
        "`ensemble`": lambda pairs: score(pairs, "ensemble"),
        "the encoder": cosines(encode),
        "the encoder, centred": cosines(lambda items: encode(items) - centre),
        "`embed`": cosines(lambda items: wiki.embed(items, kind="texts" if texts else "terms")),
    }


def accuracy(wiki: Wiki, files: Sequence[str]) -> None:
    scorers, columns = {texts: systems(wiki, texts) for texts in (False, True)}, {}
    for file in files:
        path, _, matrix = file.partition("+")
        judged = read_pairs(Path(path), gold=Path(matrix) if matrix else None)
        columns[Path(path).stem] = _column(judged, scorers[judged.kind == Kind.TEXTS], bool(matrix))
    rows = [row.split("\t") for row in EVERYDAY.read_text().splitlines()[1:]]
    near, far = ([(row[0], row[side]) for row in rows] for side in (1, 2))
    columns["everyday, of 30"] = [*(str(sum(each(near) > each(far))) for each in scorers[False].values()), ""]
    heading("", *columns)
    for cells in zip([*scorers[False], "`embed` against `hybrid`"], *columns.values(), strict=True):
        line(*cells)


def _column(judged: Judgements, scorers: dict[str, Scorer], pearson: bool) -> list[str]:
    statistic, scores = (
        "pearson" if pearson else "spearman",
        [each(judged.queries()) for each in scorers.values()],
    )
    results, _ = analyse(judged, dict(zip(scorers, map(Scoring, scores), strict=True)))
    views = (results[name]["views"]["all"] for name in scorers)
    cells = [
        "{:.3f} ({:.2f}–{:.2f})".format(view[statistic], *view["intervals"][statistic]) for view in views
    ]
    return [*cells, f"{spearman(filled(scores[0]), filled(scores[-1])):.3f}"]


def clusters(wiki: Wiki) -> None:
    """Twenty titles from each of ten categories, and their articles' definitions, in twenty draws."""
    from sklearn.metrics import adjusted_rand_score

    index, random = wiki.index, np.random.default_rng(0)
    members = index.categories.of_term.transposed(index.categories.titles.size)
    large = np.flatnonzero(members.lengths() >= 20)
    heading("clustered", "adjusted Rand index, 10 groups asked for", "with no number given", "groups found")
    for kind, text_of in (("terms", index.title), ("texts", index.definition)):
        figures = []
        for _ in range(20):
            drawn = [
                random.choice(members.at(each), 20, replace=False)
                for each in random.choice(large, 10, replace=False)
            ]
            items, truth = [text_of(int(term)) or "" for term in chain(*drawn)], np.repeat(np.arange(10), 20)
            found = [wiki.cluster(items, groups, kind=kind) for groups in (10, None)]
            labels = [
                {at: number for number, group in enumerate(each) for at in group.positions} for each in found
            ]
            figures.append(
                [
                    *(adjusted_rand_score(truth, [each[at] for at in range(200)]) for each in labels),
                    len(found[1]),
                ]
            )
        line(kind, *(f"{figure:.2f}" for figure in np.mean(figures, axis=0)))


def speed(wiki: Wiki) -> None:
    """Nothing is asked twice, so neither side gains from a cache."""
    index, peer, random = wiki.index, MiniLM(), np.random.default_rng(0)
    words = [word for word in vocabulary_of(index).written.texts() if word.isalpha()]
    sentences = (index.texts.sentences(article) for article in range(min(wiki.manifest.articles, 20_000)))
    sentences = random.permutation(
        [*{each: 0 for each in chain(*sentences) if 30 < len(each) < 150}]
    ).tolist()
    works = {
        "a pair of common words": (wiki.score, words[:8_200]),
        "a pair of rare words": (wiki.score, words[-4_200:]),
        "a pair of new sentences": (wiki.score_texts, sentences[:2_200]),
    }
    race_heading()
    for work, (score, items) in works.items():
        shuffled = random.permutation(items).tolist()
        pairs = list(zip(shuffled[::2], shuffled[1::2], strict=False))
        score(pairs[:100]), peer.score(pairs[:100])
        ours, theirs = (
            timed(lambda each=each, pairs=pairs: each(pairs[100:]))[0] for each in (score, peer.score)
        )
        race(f"`hybrid`, {work}", ours / len(pairs[100:]), "the model", theirs / len(pairs[100:]))
    query, texts = sentences[0], sentences[2_200:12_200]
    theirs, _ = timed(lambda: peer.score([(query, text) for text in texts]))
    for measure in ("ensemble", "hybrid"):
        ours, _ = timed(lambda measure=measure: wiki.rank(query, texts, 10, measure))
        race(f"`rank`, {len(texts):,} sentences, `{measure}`", ours, "the model", theirs)

    heading("work", "time")
    line("`closest_pairs` of the same, once encoded", duration(timed(lambda: wiki.closest_pairs(texts))[0]))
    line("`cluster` of the same, once encoded", duration(timed(lambda: wiki.cluster(texts))[0]))
    line(
        "`related`, 95th percentile",
        duration(p95(wiki.related, index.titles(random.integers(wiki.manifest.articles, size=100)))),
    )
    for pair in (("cat", "dog"), ("covid", "vaccine")):
        seconds, _ = timed(lambda pair=pair: run(*WIKIREL, "compare", *pair, "--wiki", wiki.name), times=5)
        line(f"`wikirel compare {' '.join(pair)}`", duration(seconds))


def adding(wiki: Wiki) -> None:
    """On a copy, from a model that is already downloaded."""
    kept = {
        name: each
        for name, each in wiki.manifest.components.items()
        if name not in ("encoder", "encodings", "hybrid")
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(wiki.index.folder, Path(scratch, "build"))
        seconds, _ = timed(lambda: pipeline.complete(folder, replace(wiki.manifest, components=kept), {}))
    heading("adding the encoder to", "time", "peak memory")
    line(wiki.name, duration(seconds), f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")


@click.command(help=__doc__)
@click.argument("files", nargs=-1)
@click.option("--wiki", "name", help="The largest wiki by default.")
@click.option("--clusters", "with_clusters", is_flag=True, help="Needs scikit-learn, and a wiki with text.")
@click.option("--speed", "with_speed", is_flag=True)
def main(files: tuple[str, ...], name: str | None, with_clusters: bool, with_speed: bool) -> None:
    wiki = relatedness.open(name)
    if with_speed:
        adding(wiki)
    if with_speed and wiki.index.has("text"):
        speed(wiki)
    if files:
        accuracy(wiki, files)
    if with_clusters:
        clusters(wiki)


if __name__ == "__main__":
    main()
