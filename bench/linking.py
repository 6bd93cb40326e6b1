"""Hold a loaded wiki's linker against FILES of marked texts, and print the tables of docs/linking.md.

With --speed it also races spaCy's name recogniser on the wiki's own prose. That needs spaCy and
en_core_web_sm, in this Python or in the one that --spacy-python names.
"""

import json
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

import relatedness
from bench.harness import duration, heading, line, p95, race, race_heading, run, timed
from relatedness.core.evaluation.marked_texts import (
    ERRORS,
    Verdict,
    judge_linker,
    read_marked_texts,
    summarise,
)
from relatedness.core.wiki import Wiki

BANDS = [0.3, 0.5, 0.7, 0.9, 1.01]
PAGE = 3000  # characters
SPACY = """
import json, sys, time, spacy
nlp = spacy.load("en_core_web_sm", enable=["ner"])
texts, seconds = json.load(sys.stdin), []
for processes in 1, 2:
    started = time.perf_counter()
    for _ in nlp.pipe(texts, n_process=processes): pass
    seconds.append(time.perf_counter() - started)
print(min(seconds))
"""


def accuracy(wiki: Wiki, files: list[Path]) -> None:
    heading("set", "precision", "recall", "F1", "95% interval", *ERRORS)
    outcomes = {}
    for path in files:
        texts = read_marked_texts(path.read_bytes())
        judged = judge_linker(wiki, texts)
        found = summarise(judged)
        figures = [f"{found[name]:.3f}" for name in ("precision", "recall", "f1")]
        errors = [str(found["verdicts"][kind]) for kind in ERRORS]
        line(path.stem, *figures, "{:.2f}–{:.2f}".format(*found["intervals"]["f1"]), *errors)
        outcomes[path.stem] = np.array(
            [
                (link.confidence, each.verdict == Verdict.RIGHT and link.title == each.mark.title)
                for text in judged
                for each in text
                for link in each.links
                if link.title
            ]
        )
    heading("confidence", *(f"{name}: links, right" for name in [*outcomes, "all"]))
    for low, high in pairwise(BANDS):
        bands = [each[(each[:, 0] >= low) & (each[:, 0] < high), 1] for each in outcomes.values()]
        cells = (
            f"{len(band)}, {band.mean():.0%}" if len(band) else "0" for band in [*bands, np.hstack(bands)]
        )
        line(f"{low:.1f}–{high:.1f}", *cells)


def speed(wiki: Wiki, megabytes: float, python: str) -> None:
    prose = wiki.index.texts.take(np.arange(min(wiki.manifest.articles, 20_000)))
    texts = prose.between(0, int(prose.offsets.searchsorted(megabytes * 1e6))).texts()
    whole = "\n\n".join(texts)
    wiki.link(texts[:10])
    ours, _ = timed(lambda: wiki.link(texts), times=3)
    with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
        print(SPACY, file=script, flush=True)
        theirs = float(run(python, script.name, input=json.dumps(texts)))
    race_heading()
    race(f"{len(whole) / 1e6:.1f} MB in {len(texts):,} texts", ours, "spaCy, en_core_web_sm", theirs)
    heading("work", "time")
    for share in 0.1, 1:
        text = whole[: int(share * len(whole))]
        line(f"one text of {len(text) / 1e6:.1f} MB", duration(timed(lambda text=text: wiki.link(text))[0]))
    pages = [whole[start : start + PAGE] for start in range(0, min(len(whole), 200 * PAGE), PAGE)]
    line(f"a page of {PAGE:,} characters, 95th percentile", duration(p95(wiki.link, pages)))


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--wiki", metavar="NAME")
@click.option("--speed", "megabytes", type=float, metavar="MB", help="How much prose to link.")
@click.option("--spacy-python", default=sys.executable, metavar="PATH")
def main(files: list[Path], wiki: str | None, megabytes: float | None, spacy_python: str) -> None:
    if files:
        accuracy(relatedness.open(wiki), files)
    if megabytes:
        speed(relatedness.open(wiki), megabytes, spacy_python)


if __name__ == "__main__":
    main()
