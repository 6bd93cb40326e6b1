"""The words of a wiki, and what was learnt about them."""

import re
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Keys
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.storage.index import Index
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.language import composed, lemma
from relatedness.core.text.tokens import tokens

SHORTEST_STEM = 4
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


class Affixes(NamedTuple):
    """Changes that may lead from a rare word to its base, likeliest first. < and > mark a word's ends."""

    old: Strings
    new: Strings

    def bases(self, words: Sequence[str]) -> list[list[str]]:
        """
        >>> Affixes(Strings.of(["iness>", "<un"]), Strings.of(["y>", "<"])).bases(["unhappiness", "unit"])
        [['unhappy', 'happiness'], []]
        """
        changes = list(zip(self.old.texts(), self.new.texts(), strict=True))
        return [
            [
                marked.replace(old, new)[1:-1]
                for old, new in changes
                if old in marked and len(marked) - len(old) > SHORTEST_STEM
            ]
            for marked in map("<{}>".format, words)
        ]


class Vocabulary(NamedTuple):
    """The words of the articles' prose, or on a links-only wiki those of its titles and labels."""

    spellings: Spellings  # these lead to lemmas
    affixes: Affixes
    rarities: Array  # of each word: its inverse document frequency
    postings: Sparse  # for each word, the terms that use it, with the heaviest first


class Inflections(NamedTuple):
    """Inflected forms are words too, numbered after the lemmas: `arms` need not mean what `arm` does."""

    spellings: Spellings
    lemmas: Ids  # of every word


class Embeddings(NamedTuple):
    """What only prose can teach."""

    words: Vectors
    articles: Vectors
    descriptions: Sparse  # for each article, the words that say what it is about
    latent: Vectors  # of each word, by LSA


def vocabulary_of(index: Index) -> Vocabulary:
    return cast(Vocabulary, index.part("vocabulary", Vocabulary))


def word_list(index: Index) -> Strings:
    """Each word as it is written, most used lemmas first. Empty where a build has only their hashes."""
    return index.part("wordlist", Strings) or Strings.of([])


def embeddings_of(index: Index) -> Embeddings:
    """Only for a wiki with words."""
    return cast(Embeddings, index.part("meanings", Embeddings))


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


def find_words(index: Index, texts: Sequence[Sequence[str]]) -> Sparse:
    """A row for each list of written words. An entry is a word, or -1, and weighs as its lemma is rare."""
    vocabulary, alphabet = vocabulary_of(index), index.lexicon.alphabet
    written = Strings.of(forms := [form for text in texts for form in text])
    words = vocabulary.spellings.find(written, alphabet)
    if unseen := np.flatnonzero(words < 0).tolist():
        lemmas = [lemma(forms[place], index.manifest.language) for place in unseen]
        words[unseen] = vocabulary.spellings.find(Strings.of(lemmas), alphabet)
        if derived := {at: base for at, base in zip(unseen, lemmas, strict=True) if words[at] < 0}:
            words[list(derived)] = _base_words(vocabulary, alphabet, list(derived.values()))
    weights = np.full(len(words), np.log1p(index.manifest.articles), np.float32)
    weights[words >= 0] = vocabulary.rarities[words[words >= 0]]
    if inflections := index.part("inflections", Inflections):
        words = np.maximum(words, inflections.spellings.find(written, alphabet))
    return Sparse.of_lengths(np.array([len(text) for text in texts], np.int64), words, weights)


def as_lemmas(index: Index, words: Sparse) -> Sparse:
    """With each inflection replaced by its lemma. Numbers that are no word stay."""
    if (inflections := index.part("inflections", Inflections)) is None:
        return words
    known, lemmas = (words.ids >= 0) & (words.ids < len(inflections.lemmas)), words.ids.copy()
    lemmas[known] = inflections.lemmas[words.ids[known]]
    return words._replace(ids=lemmas)


def _base_words(vocabulary: Vocabulary, alphabet: Alphabet, lemmas: list[str]) -> Ids:
    """For each, the word that is left when an affix is taken off, or -1."""
    bases = vocabulary.affixes.bases(lemmas)
    found = vocabulary.spellings.find(Strings.of([base for row in bases for base in row]), alphabet)
    best = Sparse.of_lengths(np.array([len(row) for row in bases]), found).where(found >= 0)
    words = np.full(len(lemmas), -1, np.int32)
    words[best.lengths() > 0] = best.take(np.arange(best.size), 1).ids
    return words
