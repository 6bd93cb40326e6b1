"""Joining the written forms of a word under its lemma."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.batches import Progress
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Array, Ids, Keys
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.vocabulary import Spellings
from relatedness.core.graph.lexicon import find_senses
from relatedness.core.graph.record import TITLE
from relatedness.core.storage.index import Index
from relatedness.core.text.language import lemma

OWN_WORD_USES = 20
MOST_GUESSED = 100_000  # of the commonest forms; for the others, only the dictionary is asked
BLOCK = 4096


class Words(NamedTuple):
    """Numbered most frequent first."""

    of_form: Ids  # -1 for a form that is too rare to keep
    lemmas: Strings
    spellings: Spellings


def join_forms(
    index: Index, forms: Strings, keys: Keys, uses: Array, most: int, looked_up: int, progress: Progress
) -> Words:
    """The commonest forms are `looked_up` in the dictionary. Each of the others is its own lemma."""
    alphabet = index.lexicon.alphabet
    # Ties go by key, so that the result does not depend on how the dump was cut into parts.
    common = np.lexsort((keys, -uses))[: 2 * most]
    found = _lemmas(index, forms.take(common[:looked_up]), uses[common[:looked_up]], progress)
    lemmas = Strings.joined([Strings.of(found), forms.take(common[looked_up:])])
    lemma_keys = alphabet.folded(lemmas).hashes()
    lemma_of_form, firsts = Interner().add(lemma_keys)
    counts = np.bincount(lemma_of_form, uses[common]).astype(np.int64)
    kept = np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))]
    word_of_lemma, word_of_form = np.full(len(counts), -1, np.int32), np.full(forms.size, -1, np.int32)
    word_of_lemma[kept] = np.arange(len(kept))
    word_of_form[common] = word_of_lemma[lemma_of_form]

    known, lemmas = np.flatnonzero(word_of_form >= 0), lemmas.take(firsts[kept])
    # A word is found as it was written, as its lemma, or as that without accents.
    spellings = Spellings.of(
        np.concatenate([keys[known], lemma_keys[firsts[kept]], alphabet.strip_accents(lemmas).hashes()]),
        np.concatenate([word_of_form[known], np.tile(np.arange(len(kept)), 2)]),
    )
    return Words(word_of_form, lemmas, spellings)


def _lemmas(index: Index, forms: Strings, uses: Array, progress: Progress) -> list[str]:
    """A common form that has an article of its own stays a word of its own: AIDS is no plural of aid."""
    written, common = forms.texts(), np.count_nonzero(uses >= OWN_WORD_USES)
    lemmas: list[str] = []
    for start in range(0, len(written), BLOCK):
        progress(start, len(written))
        guess = start < MOST_GUESSED
        lemmas += (lemma(form, index.manifest.language, guess) for form in written[start : start + BLOCK])
    senses = find_senses(index.lexicon, index.names, forms.between(0, int(common)))
    owners, terms = senses.rows.pairs(np.arange(common))
    for form in owners[(senses.kinds == TITLE) & (terms < index.manifest.articles)].tolist():
        lemmas[form] = written[form].lower()
    return lemmas
