"""Compiling the kernels during set-up, so that no request waits for the compiler."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.statistics import bootstrap
from relatedness.core.ingest import pipeline
from relatedness.core.ingest.writer import export
from relatedness.core.measures import REGISTRY
from relatedness.core.storage import library
from relatedness.core.storage.index import Index
from relatedness.core.wiki import Wiki, open_wiki

WORDS = ["cat", "dog", "tiger", "mouse", "milk", "cheese", "bread", "road"]


def warm_up(words: bool = True, built: Callable[[], None] = lambda: None) -> None:
    """Build a tiny wiki of links, and one with `words`, and ask each everything once it is `built`."""
    text = " ".join(f"[[{word}]] {word}s," for word in WORDS) + " [[Category:Things]]"
    with tempfile.TemporaryDirectory() as temporary:
        dump = Path(temporary, "dump.xml")
        dump.write_bytes(b"".join(export((word, text[skip * 20 :]) for skip, word in enumerate(WORDS))))
        for links_only in (True, False) if words else (True,):
            folder = Path(temporary, str(links_only))
            manifest = pipeline.build([dump], folder, "warm-up", links_only, choices={"encoder": None})
            built()
            exercise(Wiki(Index(folder, manifest)))
    bootstrap.resample(np.arange(3.0), [np.arange(3.0)])


def prepare_to_serve() -> None:
    """Load the kernels that the wikis need, and an encoder, which wikis with the same model share."""
    loaded = library.manifests()
    warm_up(words=any(not wiki.links_only for wiki in loaded))
    if smallest := [wiki.name for wiki in loaded if "encoder" in wiki.components][-1:]:
        with suppress(Refusal):
            open_wiki(*smallest).compare("unknowns", "wikirel")


def exercise(wiki: Wiki) -> None:
    """Load every kernel that queries use, by asking about two of a wiki's least linked articles."""
    a, b = (wiki.index.title(max(wiki.manifest.articles - back, 0)) for back in (1, 2))
    own = {measure.name for measure in REGISTRY}  # A plug-in may be slow, or broken.
    for measure in own.intersection(wiki.measures):
        wiki.score([(a, b), (f"[[{a}]]", "unknowns")], measure)
        wiki.related(a, measure, top=1)
    for measure in own.intersection(wiki.text_measures):
        wiki.compare_texts(f"{a} {b}", b, measure)
    wiki.topics(f"{a} {b}")
    wiki.paths(a, b)
    wiki.complete(a)
