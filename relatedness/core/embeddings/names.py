"""A vocabulary for a wiki without prose, from the words in its titles, redirects and link labels."""

import numpy as np

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.embeddings.affixes import find_affixes
from relatedness.core.embeddings.lemmas import Words, join_forms
from relatedness.core.embeddings.vocabulary import Vocabulary
from relatedness.core.storage.index import Index
from relatedness.core.text.tokens import split_words

# Names of the most linked terms come first. These keep a links-only ingest quick.
MOST_NAMES, MOST_LEMMAS = 400_000, 25_000
MOST_POSTINGS = 64


def name_vocabulary(index: Index) -> Vocabulary:
    words, postings = _words_of_names(index)
    rarities = np.log((postings.ids.max(initial=0) + 2) / postings.lengths()).astype(np.float32)
    return Vocabulary(words.spellings, find_affixes(words.lemmas), rarities, postings.top_k(MOST_POSTINGS))


def _words_of_names(index: Index) -> tuple[Words, Sparse]:
    """The words, and for each the terms that have it in a name. Short and much used names weigh most."""
    count = min(index.names.texts.size, MOST_NAMES)
    forms, offsets = split_words(index.lexicon.alphabet.folded(index.names.texts.between(0, count)))
    numbering = Interner()
    numbers, firsts = numbering.add(forms.hashes())
    words = join_forms(index, forms.take(firsts), numbering.keys, np.bincount(numbers), MOST_LEMMAS)

    lengths = np.diff(offsets)
    weights = np.repeat(np.sqrt(index.names.uses[:count] + 1) / np.maximum(lengths, 1), lengths)
    owners, terms = words.of_form[numbers], np.repeat(index.lexicon.terms[:count], lengths)
    kept = owners >= 0
    return words, Sparse.of_entries(
        owners[kept], terms[kept], weights[kept], words.lemmas.size
    ).sum_duplicates()
