"""A wiki's own vectors, in word2vec's text format."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from relatedness.core.arrays.batches import in_blocks
from relatedness.core.arrays.kernels import Array
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.errors import Refusal
from relatedness.core.linking.lookup import look_up
from relatedness.core.linking.readings import read
from relatedness.core.measures import vectors
from relatedness.core.measures.measure import parameters_of
from relatedness.core.storage.index import Index

STEPS = 10_000  # of the numbers from 0 to 1


def word2vec_text(index: Index, articles: bool) -> Iterator[bytes]:
    """The vectors that the measure `vectors` compares, in blocks of whole lines."""
    index.require(*vectors.MEASURE.requires)
    words, stored = vocabulary_of(index).written, articles_of(index).vectors
    if not (size := index.manifest.articles if articles else words.size):
        raise Refusal(
            f"The wiki {index.manifest.name} has no words to name its vectors by. "
            "If version 1 of wikirel loaded it, ingest its dump again."
        )
    # Looking each number up is many times quicker than formatting it.
    numbers = np.array([f" {step / STEPS:.5f}"[:8] for step in range(-STEPS, STEPS + 1)], "S8")

    def lines(chosen: Array) -> bytes:
        if articles:
            keys, found = [f"ENTITY/{title}" for title in index.titles(chosen)], stored.take(chosen)
        else:
            queries = look_up(index, keys := words.take(chosen).texts())
            found = vectors.vectors_of(index, queries, read(index, queries), parameters_of(index))
        rows = numbers[np.rint((found.directions(np.arange(len(keys))) + 1) * STEPS).astype(np.int32)]
        return b"".join(
            key.replace(" ", "_").encode() + row.tobytes() + b"\n"
            for key, row in zip(keys, rows, strict=True)
        )

    return chain([f"{size} {stored.codes.shape[1]}\n".encode()], in_blocks(lines, size))
