"""The component "phrases": telling an ordinary phrase ("cold weather") from a name that the wiki lacks.

A name must not be read as its words, for Tiger Woods has nothing to do with tigers or woods.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
import regex

from relatedness.core.arrays.bytes import byte_set
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, Mask, Offsets, on_all_cores
from relatedness.core.arrays.ragged import sorted_unique
from relatedness.core.arrays.strings import Strings
from relatedness.core.config import PhraseParameters
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.storage.components import Component, Piece, Work
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.language import stop_words
from relatedness.core.text.tokens import word_spans

FUNCTION_WORDS = 60  # a stop word among so many commonest words only joins others
NAMES_AMONG_LABELS = 10  # how much more of them a wiki seems to have if it kept no text
WITHIN_NAME = re.compile(r" ?[.:&!’]+ ?")  # as in Mr. Bean; in what is typed, these end no clause
JOINERS = byte_set(b" -_'")
# Nothing marks a Chinese or Japanese name, so such words are a phrase only if the wiki writes them together.
WITHOUT_CAPITALS = regex.compile(r"[\p{Han}\p{Katakana}ー・\s]+")


class Phrases(NamedTuple):
    common: Mask  # for each word, whether it is written without a capital more than a name would be
    modifiers: Array  # the share of its uses in which it stands right before another word, but not in a name
    joining: Mask  # whether it is a function word
    pairs: Offsets  # sorted: two words that follow each other somewhere, but not in a name


class Written(NamedTuple):
    """The words of some texts, one after another."""

    texts: Array
    words: Ids
    capital: Mask
    inner: Mask  # only a space, a hyphen or an apostrophe parts it from the word before

    @staticmethod
    def of(index: Index, texts: Strings) -> "Written":
        starts, ends, offsets = word_spans(texts)
        forms, alphabet = Strings.cut(texts.data, starts, ends), index.lexicon.alphabet
        numbers, firsts = Interner().add(forms.hashes())
        distinct = forms.take(firsts)
        words = vocabulary_of(index).spellings.find(distinct, alphabet)
        capital = alphabet.folded(distinct).hashes() != distinct.hashes()
        owners, gaps = np.repeat(np.arange(texts.size), np.diff(offsets)), starts - np.roll(ends, 1)
        inner = ((gaps == 0) | ((gaps == 1) & JOINERS[texts.data[starts - 1]])) & (
            np.diff(owners, prepend=-1) == 0
        )
        return Written(owners, words[numbers], capital[numbers], inner)

    def neighbours(self, joining: Mask) -> tuple[Array, Array, Offsets]:
        """The places of each word and the next in its clause, passing over function words, and their key."""
        places, clauses = np.flatnonzero(~np.append(joining, False)[self.words]), np.cumsum(~self.inner)
        a, b = places[:-1], places[1:]
        kept = (clauses[a] == clauses[b]) & (self.words[a] >= 0) & (self.words[b] >= 0)
        return a[kept], b[kept], self.words[a[kept]].astype(np.int64) << 32 | self.words[b[kept]]


def phrases_of(index: Index) -> Phrases:
    return cast(Phrases, index.part("phrases", Phrases))


def are_ordinary(index: Index, texts: Sequence[str]) -> tuple[Mask, Mask]:
    """Whether each phrase's words follow each other in the wiki or well might, and whether they do.

    In a long phrase, most of them must.
    """
    phrases, parameters = phrases_of(index), PHRASES.parameters(index.manifest)
    plain = [WITHIN_NAME.sub(" ", text.lower() if text.isupper() else text) for text in texts]
    written = Written.of(index, Strings.of(plain))
    a, b, keys = written.neighbours(phrases.joining)
    first, second, adjacent = written.words[a], written.words[b], b == a + 1
    seen = phrases.pairs.searchsorted(keys, "right") > phrases.pairs.searchsorted(keys)
    common, modifies = phrases.common[first] & phrases.common[second], adjacent * phrases.modifiers[first]
    likely = modifies > np.where(common, parameters.modifier_share, parameters.name_modifier_share)
    if not index.manifest.links_only:
        likely |= (common | ~adjacent) & (
            embeddings_of(index).words.cosines(first, second) > parameters.coherence
        )
    likely &= ~(written.capital[b] & (phrases.common[second] | (adjacent & written.capital[a])))
    likely &= ~np.array([bool(WITHOUT_CAPITALS.fullmatch(text)) for text in texts])[written.texts[a]]
    doubtful, unseen, pairs = (
        np.bincount(written.texts[a], each, len(texts)) for each in (~(seen | likely), ~seen, None)
    )
    allowed = np.maximum(pairs - 1, 0) // 2
    return doubtful <= allowed, unseen <= allowed


def _learn(work: Work[PhraseParameters]) -> Phrases:
    index, parameters, vocabulary = work.index, work.parameters, vocabulary_of(work.index)
    stop = vocabulary.spellings.find(
        Strings.of([*stop_words(index.manifest.language)]), index.lexicon.alphabet
    )
    joining = np.isin(np.arange(len(vocabulary.idf)), stop[stop < FUNCTION_WORDS])

    def count(texts: Strings) -> tuple[Array, Offsets]:
        written = Written.of(index, texts)
        a, b, keys = written.neighbours(joining)
        ordinary = ~(written.capital[a] & written.capital[b])
        in_name = written.capital & (written.inner | np.roll(written.inner & written.capital, -1))
        uses = in_name, slice(None), a[ordinary & (b == a + 1)], ~written.capital
        counts = [np.bincount(written.words[chosen] + 1, minlength=len(joining) + 1)[1:] for chosen in uses]
        return np.array(counts), sorted_unique(keys[ordinary])

    counts, pairs = zip(*on_all_cores(count, _texts(index, parameters, work.report)), strict=True)
    named, uses, modifying, lower = np.sum(counts, axis=0).astype(np.float32)
    common = lower * (1 if index.has("text") else NAMES_AMONG_LABELS) > named
    return Phrases(common, modifying / (uses + 2), joining, sorted_unique(np.concatenate(pairs)))


def _texts(index: Index, parameters: PhraseParameters, report: Report) -> Iterator[Strings]:
    """Names, which are all that some wikis have, and then the most linked articles."""
    report("Reading phrases", 0, 1)
    yield index.names.texts.between(0, parameters.max_names)
    read = 0
    for start in range(0, index.manifest.articles, 1024):
        if index.why_missing("text") or not index.texts or read > parameters.max_bytes:
            break
        report("Reading phrases", max(start / index.manifest.articles, read / parameters.max_bytes), 1)
        yield (texts := index.texts.take(np.arange(start, start + 1024)))
        read += len(texts.data)


LEARNT = Piece("phrases", _learn, Phrases, after="words")
PHRASES = Component(
    "phrases",
    1,
    lambda work: work.save("phrases", LEARNT.result(work)),
    PhraseParameters(),
    needs=("graph", "words", "name-words"),
    uses=("text",),
    pieces=(LEARNT,),
)
