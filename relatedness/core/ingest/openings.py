"""The component "text": all of a small wiki's readable text, and the openings of a large wiki's articles."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import Array, Bytes, Ids, on_all_cores
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.strings import Strings
from relatedness.core.storage.components import Component, Work
from relatedness.core.text.articles import ArticleTexts
from relatedness.core.text.sentences import opening


@dataclass(frozen=True)
class TextParameters:
    most_bytes: int = 4_500_000_000  # compressed; the longest articles are cut to stay near it


def _keep_texts(work: Work[TextParameters]) -> None:
    articles, longest = work.index.manifest.articles, _longest_kept(work)
    homes, starts, ends = np.zeros((3, articles), np.int32)
    sizes: list[Array] = []

    def read(segment: Path) -> tuple[Ids, ArticleTexts]:
        terms, texts = store.map_array(segment, "texts"), store.load(segment, "readable", ArticleTexts)
        if longest is None:
            return terms, texts
        whole = texts.take(np.where(terms < articles, np.arange(len(terms)), -1), longest + 1)
        cut = [
            opening(text) if length > longest else text
            for text, length in zip(whole.texts(), whole.lengths().tolist(), strict=True)
        ]
        return terms, ArticleTexts.of(Strings.of(cut))

    def blocks() -> Iterator[Bytes]:
        for done, (terms, texts) in enumerate(on_all_cores(read, work.scanned)):
            work.report("Keeping the text", done, len(work.scanned), "chunks")
            kept = (terms >= 0) & (terms < articles)
            homes[terms[kept]] = texts.homes[kept] + sum(map(len, sizes))
            starts[terms[kept]], ends[terms[kept]] = texts.starts[kept], texts.ends[kept]
            sizes.append(np.diff(texts.offsets))
            yield texts.blocks

    store.save_pieces(work.folder, "text.blocks", blocks())
    work.save("text.offsets", offsets_of(np.concatenate(sizes)))
    for name, column in {"homes": homes, "starts": starts, "ends": ends}.items():
        work.save(f"text.{name}", column)


def _longest_kept(work: Work[TextParameters]) -> int | None:
    """How many bytes of each article fit, or None if everything does."""
    packed, each = 0, []
    for segment in work.scanned:
        texts = store.load(segment, "readable", ArticleTexts)
        packed += len(texts.blocks)
        each.append(texts.ends - texts.starts)
    if packed <= work.parameters.most_bytes:
        return None
    lengths = np.sort(np.concatenate(each)).astype(np.int64)
    room = int(lengths.sum()) * work.parameters.most_bytes // packed
    # If text i is the first to be cut, it and all longer ones share what the shorter ones leave.
    shares = (room - offsets_of(lengths)[:-1]) // np.arange(len(lengths), 0, -1)
    return int(shares[np.argmax(shares < lengths)])


TEXT = Component(
    "text",
    1,
    _keep_texts,
    TextParameters(),
    needs=("record",),
    suits=lambda manifest, _: not manifest.links_only,
    needs_dump=True,
    missing="The wiki {wiki} does not have its articles' text; ingest a dump without --links-only.",
)
