"""The words of a wiki, and what was learnt about them."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Keys, Offsets
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.affixes import Affixes
from relatedness.core.storage.index import Index
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.language import composed, lemma
from relatedness.core.text.tokens import by_character, word_spans

WITHOUT_WORDS = "The wiki {wiki} has only links, not the articles' words; ingest a dump without --links-only."
SIGNS_AFTER_NAME = re.compile(rb"[+#](?<!\d[+#])[+#]?(?![\w+#])")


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


def written_words(index: Index, texts: Sequence[str]) -> tuple[Strings, Offsets]:
    """The texts' words, cut as this wiki's own were, and where each text's begin."""
    cut = texts if index.manifest.knows_scripts else map(by_character, texts)
    typed = Strings.of([composed(text) + " " for text in cut])
    starts, ends, offsets = word_spans(typed)
    # A name that ends in signs also counts whole, so that C++ is not taken for its letter.
    signs = {found.start(): found.end() for found in SIGNS_AFTER_NAME.finditer(typed.data.tobytes())}
    if signs and len(signed := np.flatnonzero(np.isin(ends, list(signs)))):
        whole = [signs[end] for end in ends[signed].tolist()]
        starts, ends = np.insert(starts, signed + 1, starts[signed]), np.insert(ends, signed + 1, whole)
        offsets += signed.searchsorted(offsets)
    return Strings.cut(typed.data, starts, ends), offsets


def lemmas_of(index: Index, text: str) -> list[str]:
    lemmas = [lemma(word, index.manifest.language) for word in written_words(index, [text])[0].texts()]
    return index.lexicon.alphabet.strip_accents(Strings.of(lemmas)).texts()


def find_words(index: Index, forms: Strings, offsets: Offsets) -> Sparse:
    """For some written words, a row for each text. An entry is a word, or -1, and weighs its idf."""
    vocabulary, alphabet = vocabulary_of(index), index.lexicon.alphabet
    words = vocabulary.spellings.find(forms, alphabet)
    if len(unseen := np.flatnonzero(words < 0)):
        lemmas = [lemma(form, index.manifest.language) for form in forms.take(unseen).texts()]
        words[unseen] = vocabulary.spellings.find(Strings.of(lemmas), alphabet)
        if derived := list(compress(lemmas, words[unseen] < 0)):
            words[words < 0] = _base_words(vocabulary, alphabet, derived)
    weights = np.full(len(words), np.log1p(index.manifest.articles), np.float32)
    weights[words >= 0] = vocabulary.idf[words[words >= 0]]
    return Sparse(offsets, words, weights)


def _base_words(vocabulary: Vocabulary, alphabet: Alphabet, lemmas: list[str]) -> Ids:
    """For each, the word that is left when an affix is taken off, or -1."""
    bases = vocabulary.affixes.bases(lemmas)
    found = vocabulary.spellings.find(Strings.of([base for row in bases for base in row]), alphabet)
    best = Sparse.of_lengths(np.array([len(row) for row in bases]), found).where(found >= 0)
    words = np.full(len(lemmas), -1, np.int32)
    words[best.lengths() > 0] = best.take(np.arange(best.size), 1).ids
    return words
