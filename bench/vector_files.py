"""Benchmark a large file of word vectors with wikirel and with gensim, each as a whole process."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import click
import numpy as np

from bench.harness import WIKIREL, duration, heading, line, require, run
from relatedness.core.evaluation.catalogue import DATA
from relatedness.core.evaluation.reader import read_pairs

DATASET = DATA / "ws353.tsv"
FORMS = ("txt", "bin", "bin.gz")
DISTINCT_VECTORS = 10_007
GENSIM = """
import sys
from gensim.models import KeyedVectors
vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=".bin" in sys.argv[1])
print(vectors.evaluate_word_pairs(sys.argv[2], restrict_vocab=len(vectors))[1][0])
"""


def write_vectors(path: Path, words: int, dimensions: int) -> None:
    """Random vectors. Nine tenths of the dataset's words are spread through the file, up to its last line."""
    known = sorted({word.lower() for word in read_pairs(DATASET).numbered[0]})
    known = [word for at, word in enumerate(known) if at % 10]
    names = dict(zip(np.linspace(0, words - 1, len(known), dtype=int).tolist(), known, strict=True))
    vectors = np.random.default_rng(0).normal(size=(DISTINCT_VECTORS, dimensions)).round(4).astype("<f4")
    binary = ".bin" in path.name
    rows = [row.tobytes() if binary else " ".join(map(str, row)).encode() for row in vectors]
    growing = path.with_name("growing")
    with gzip.open(growing, "wb", 1) if path.suffix == ".gz" else growing.open("wb") as file:
        file.write(f"{words} {dimensions}\n".encode())
        for at in range(words):
            file.write(b"%s %s\n" % (names.get(at, f"word{at}").encode(), rows[at % DISTINCT_VECTORS]))
    shutil.move(growing, path)


def measured(*command: Any) -> tuple[float, float, int, str]:
    """The time, the processor time, the peak of resident memory in bytes, and the output."""
    started = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - started, used.ru_utime + used.ru_stime, peak, output


@click.command(help=__doc__)
@click.argument("forms", nargs=-1, type=click.Choice(FORMS))
@click.option(
    "--folder", type=click.Path(resolve_path=True, path_type=Path), required=True, help="10 GB free."
)
@click.option("--words", default=2_000_000, show_default=True)
@click.option("--dimensions", default=300, show_default=True)
@click.option("--peer-python", default=sys.executable, help="A Python that has gensim.")
def main(forms: tuple[str, ...], folder: Path, words: int, dimensions: int, peer_python: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["WIKIREL_HOME"] = str(folder / "home")
    run(*WIKIREL, "ingest", DATA / "sample-wiki.xml.bz2", "--name", "sample", "--links-only")
    run(*WIKIREL, "benchmark", DATASET)  # so that nothing is compiled while the clock runs
    heading(
        "file", "wikirel", "gensim", "ratio", "in processor time", "wikirel's memory", "gensim's", "Spearman"
    )
    for form in forms or FORMS:
        if not (path := folder / f"vectors-{words}-{dimensions}.{form}").exists():
            write_vectors(path, words, dimensions)
        ours = measured(
            *WIKIREL, "benchmark", DATASET, "--vectors", f"file={path}", "--no-measures", "--json"
        )
        theirs = measured(peer_python, "-c", GENSIM, path, DATASET)
        spearman = json.loads(ours[3])["results"]["file"]["spearman_scored"]
        require(abs(spearman - float(theirs[3])) < 1e-4, f"Spearman: {spearman} and {theirs[3]}")
        ratios = (f"{theirs[at] / ours[at]:.1f}×" for at in (0, 1))
        memory = (f"{each[2] / 1e6:,.0f} MB" for each in (ours, theirs))
        name = f".{form}, {path.stat().st_size / 1e9:.1f} GB"
        line(
            name,
            duration(ours[0]),
            duration(theirs[0]),
            *ratios,
            *memory,
            f"{spearman:.6f}, {float(theirs[3]):.6f}",
        )


if __name__ == "__main__":
    main()
