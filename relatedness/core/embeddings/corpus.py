"""The part of a wiki's prose that words are learnt from."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays import store
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, Keys, Offsets, kernel, on_all_cores
from relatedness.core.arrays.ragged import offsets_of, spans
from relatedness.core.arrays.strings import Strings
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.lemmas import Words, join_forms
from relatedness.core.storage.components import Work
from relatedness.core.text.prose import Prose

OTHER_PAGES = 0.25  # for each article, where all the articles fit
# A token is a word, above two bits for how it stands. The first of a text has a stand of its own.
STAND_BITS, STAND, BEGINS_TEXT = 2, 3, 3


class Corpus(NamedTuple):
    """Text i is `tokens[offsets[i]:offsets[i + 1]]`. Words are lemmas, the most used first."""

    articles: int  # the texts after these only show which words go together
    offsets: Offsets
    tokens: Ids
    uses: Array  # of each word, with each stand
    words: Words


def scanned_prose(segment: Path) -> tuple[Ids, Prose]:
    """The number of each text, or -1, and the texts. Articles go by their terms, and other pages follow."""
    return store.map_array(segment, "texts"), store.load(segment, "prose", Prose)


def extent(work: Work[WordParameters]) -> tuple[int, int]:
    """How many articles the corpus has, and how many words of each."""
    parameters, size = work.parameters, work.index.manifest.articles
    longest = max(parameters.min_opening, parameters.max_tokens // size)
    return min(size, parameters.max_tokens // longest), longest


def read_corpus(work: Work[WordParameters]) -> Corpus:
    parameters, size, (articles, longest) = work.parameters, work.index.manifest.articles, extent(work)
    texts = min(int(size * (1 + OTHER_PAGES)), parameters.max_texts)
    offsets = offsets_of(_lengths(work.scanned, max(texts, articles)).clip(max=longest))
    tokens, forms, keys = _openings(work, offsets)
    unchanged = np.arange(forms.size, dtype=np.int32)
    uses = _renumber(tokens, offsets[: articles + 1], unchanged, forms.size).sum(axis=1)
    progress = partial(work.report, "Finding lemmas", unit="words")
    words = join_forms(work.index, forms, keys, uses, parameters.max_lemmas, forms.size, progress)
    uses = _renumber(tokens, offsets, words.of_form, words.lemmas.size)
    return Corpus(articles, offsets, tokens[: offsets[-1]], uses, words)


def _lengths(segments: Sequence[Path], texts: int) -> Array:
    lengths = np.zeros(texts, np.int64)
    for numbers, prose in map(scanned_prose, segments):
        chosen = (numbers >= 0) & (numbers < texts)
        lengths[numbers[chosen]] = np.diff(prose.offsets)[chosen]
    return lengths


def _openings(work: Work[WordParameters], offsets: Offsets) -> tuple[Ids, Strings, Keys]:
    """Tokens that hold written forms in place of words, and each form's spelling and key."""

    def read(segment: Path) -> tuple[Offsets, Ids, Array, Array, Strings, Keys]:
        numbers, prose = scanned_prose(segment)
        chosen = np.flatnonzero((numbers >= 0) & (numbers < len(offsets) - 1))
        starts, ends = offsets[numbers[chosen]], offsets[numbers[chosen] + 1]
        places = spans(prose.offsets[chosen], ends - starts)
        used = np.bincount(words := prose.words[places], minlength=prose.forms.size) > 0
        written = prose.forms.take(used)
        keys = work.index.lexicon.alphabet.folded(written).hashes()
        return spans(starts, ends - starts), words, prose.stands[places], used, written, keys

    tokens, seen, forms = np.empty(offsets[-1], np.int32), Interner(), []
    for done, (places, words, stands, used, written, keys) in enumerate(on_all_cores(read, work.scanned)):
        work.report("Reading words", done, len(work.scanned), "chunks")
        renumbered = np.empty(len(used), np.int32)
        renumbered[used], fresh = seen.add(keys)
        forms.append(written.take(fresh))
        tokens[places] = renumbered[words] << STAND_BITS | stands
    return tokens, Strings.joined(forms), seen.keys


@kernel
def _renumber(tokens: Ids, offsets: Offsets, numbers: Ids, size: int) -> Array:
    """In place, give tokens new numbers, and drop those that get -1. Returns the uses of each number."""
    uses, start, written = np.zeros(size << STAND_BITS, np.int64), 0, 0
    for text in range(1, len(offsets)):
        for token in tokens[start : offsets[text]]:
            number = numbers[token >> STAND_BITS]
            if number >= 0:
                stand = BEGINS_TEXT if written == offsets[text - 1] else token & STAND
                tokens[written] = number << STAND_BITS | stand
                uses[tokens[written]] += 1
                written += 1
        start, offsets[text] = offsets[text], written
    return uses.reshape(size, STAND + 1)
