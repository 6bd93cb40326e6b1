"""The words of a wiki, and what was learnt about them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Keys
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.affixes import Affixes
from relatedness.core.storage.index import Index
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.language import composed, lemma
from relatedness.core.text.tokens import by_character, tokens

WITHOUT_WORDS = "The wiki {wiki} has only links, not the articles' words; ingest a dump without --links-only."
SIGNS_AFTER_NAME = re.compile(r"(?<!\d)[+#]{1,2}(?![\w+#])")


class Spellings(NamedTuple):
    """From each written form, in any letter case, to its word."""

    keys: Keys  # sorted
    words: Ids

    @staticmethod
    def of(keys: Keys, words: Array) -> "Spellings":
        """Where a key is repeated, its first word counts."""
        keys, firsts = np.unique(keys, return_index=True)
        return Spellings(keys, words[firsts].astype(np.int32))

    def find(self, forms: Strings, alphabet: Alphabet) -> Ids:
        """The word of each form, or -1."""
        if not len(self.keys):
            return np.full(forms.size, -1, np.int32)
        keys = alphabet.folded(forms).hashes()
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.words[places], np.int32(-1))


class Vocabulary(NamedTuple):
    """The words of the articles' prose, or on a links-only wiki those of its titles and labels."""

    written: Strings  # each word, the most used first; none in a wiki from format 1, which kept only hashes
    spellings: Spellings  # these lead to lemmas
    affixes: Affixes
    idf: Array  # of each word
    postings: Sparse  # for each word, the terms that use it, with the heaviest first


class Embeddings(NamedTuple):
    """What only prose can teach."""

    words: Vectors
    descriptions: Sparse  # for each article, the words that say what it is about
    latent: Vectors  # of each word, by LSA


def vocabulary_of(index: Index) -> Vocabulary:
    return cast(Vocabulary, index.part("vocabulary", Vocabulary))


def embeddings_of(index: Index) -> Embeddings:
    """Only for a wiki with words."""
    return cast(Embeddings, index.part("embeddings", Embeddings))


def written_words(text: str) -> list[str]:
    """A name that ends in signs also counts whole, so that it is not taken for its letters alone.

    >>> written_words("C++, F# and 1+1")
    ['C', 'F', 'and', '1', '1', 'C++', 'F#']
    """
    if text.isascii() and text.isalnum():
        return [text]
    found = tokens(text := composed(text))
    signed = [token.text + signs[0] for token in found if (signs := SIGNS_AFTER_NAME.match(text, token.end))]
    return [token.text for token in found] + signed


def wiki_words(index: Index, text: str) -> list[str]:
    """The written words, cut as this wiki's own were when it learnt them."""
    words = written_words(text)
    return (
        words if index.manifest.knows_scripts else [piece for word in words for piece in by_character(word)]
    )


def lemmas_of(index: Index, text: str) -> list[str]:
    lemmas = [lemma(word, index.manifest.language) for word in written_words(text)]
    return index.lexicon.alphabet.strip_accents(Strings.of(lemmas)).texts()


def find_words(index: Index, texts: Sequence[Sequence[str]]) -> Sparse:
    """A row for each list of written words. An entry is a word, or -1, and weighs its idf."""
    vocabulary, alphabet = vocabulary_of(index), index.lexicon.alphabet
    written = Strings.of(forms := [form for text in texts for form in text])
    words = vocabulary.spellings.find(written, alphabet)
    if unseen := np.flatnonzero(words < 0).tolist():
        lemmas = [lemma(forms[place], index.manifest.language) for place in unseen]
        words[unseen] = vocabulary.spellings.find(Strings.of(lemmas), alphabet)
        if derived := {at: base for at, base in zip(unseen, lemmas, strict=True) if words[at] < 0}:
            words[list(derived)] = _base_words(vocabulary, alphabet, list(derived.values()))
    weights = np.full(len(words), np.log1p(index.manifest.articles), np.float32)
    weights[words >= 0] = vocabulary.idf[words[words >= 0]]
    return Sparse.of_lengths(np.array([len(text) for text in texts], np.int64), words, weights)


def _base_words(vocabulary: Vocabulary, alphabet: Alphabet, lemmas: list[str]) -> Ids:
    """For each, the word that is left when an affix is taken off, or -1."""
    bases = vocabulary.affixes.bases(lemmas)
    found = vocabulary.spellings.find(Strings.of([base for row in bases for base in row]), alphabet)
    best = Sparse.of_lengths(np.array([len(row) for row in bases]), found).where(found >= 0)
    words = np.full(len(lemmas), -1, np.int32)
    words[best.lengths() > 0] = best.take(np.arange(best.size), 1).ids
    return words
