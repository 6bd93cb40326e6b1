"""gensim's skip-gram, trained on the same lemmas that wikirel reads from a dump."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import CORES, Array, Scores
from relatedness.core.ingest.scan import ScannedPart, scan_part
from relatedness.core.text.language import content_lemmas, lemma
from relatedness.core.text.prose import Prose
from relatedness.core.text.tokens import tokens


class SkipGram:
    def __init__(self, dumps: Sequence[Path]) -> None:
        texts = [text for dump in dumps for text in self._texts(dump)]
        self.words = Word2Vec(texts, sg=1, vector_size=200, window=10, epochs=20, workers=CORES, seed=0).wv

    def score(self, pairs: Sequence[tuple[str, str]]) -> Scores:
        """The cosine of the two sides' mean vectors, without stop words where there are other words."""
        return np.array([self._vector(a) @ self._vector(b) for a, b in pairs], np.float64)

    def _vector(self, text: str) -> Array:
        lemmas = content_lemmas(text, self.language) or [
            lemma(word, self.language) for word, _, _ in tokens(text)
        ]
        if known := [word for word in lemmas if word in self.words]:
            return self.words.get_mean_vector(known, post_normalize=True)
        return np.full(self.words.vector_size, np.nan)

    def _texts(self, dump: Path) -> Iterator[list[str]]:
        with tempfile.TemporaryDirectory() as scratch:
            scan_part(dump, Path(scratch), links_only=False)
            part = ScannedPart.read(Path(scratch))
            self.language = part.site.language
            for segment in part.segments:
                prose = store.load(segment, "prose", Prose)
                lemmas = np.array([lemma(form, self.language) for form in prose.forms.texts()], object)
                yield from (
                    lemmas[text].tolist() for text in np.split(prose.words, prose.offsets[1:-1]) if len(text)
                )
