"""What a wiki without prose has in its place: the words in its names, and the members of its categories."""

from functools import partial

import numpy as np

from relatedness.core.arrays.batches import Progress
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.config import WordParameters
from relatedness.core.embeddings.affixes import find_affixes
from relatedness.core.embeddings.lemmas import Words, join_forms
from relatedness.core.embeddings.vocabulary import Vocabulary
from relatedness.core.storage.components import Component, NoParameters, Work
from relatedness.core.storage.index import Index
from relatedness.core.text.tokens import split_words

# Names of the most linked terms come first. These keep a links-only ingest quick.
NAMES_READ, FORMS_LOOKED_UP = 400_000, 25_000
TERMS_OF_WORD, MEMBERS_OF_CATEGORY = 64, 16


def _read_names(work: Work[NoParameters]) -> None:
    words, postings = _words_of_names(work.index, partial(work.report, "Reading names"))
    idf = np.log((postings.ids.max(initial=0) + 2) / postings.lengths()).astype(np.float32)
    affixes = find_affixes(words.lemmas, WordParameters.max_affixes)
    work.save(
        "vocabulary", Vocabulary(words.lemmas, words.spellings, affixes, idf, postings.top_k(TERMS_OF_WORD))
    )

    categories = work.index.categories
    members = categories.of_term.transposed(categories.titles.size)
    most_linked = Sparse.of_rows(members, np.arange(members.size), MEMBERS_OF_CATEGORY)
    work.save("members", most_linked.normalised(1).scaled(categories.specificities()))


def _words_of_names(index: Index, progress: Progress) -> tuple[Words, Sparse]:
    """The words, and for each the terms that have it in a name. Short and much used names weigh most."""
    count = min(index.names.texts.size, NAMES_READ)
    forms, offsets = split_words(index.lexicon.alphabet.folded(index.names.texts.between(0, count)))
    numbering = Interner()
    numbers, firsts = numbering.add(forms.hashes())
    uses, most = np.bincount(numbers), WordParameters.max_lemmas
    words = join_forms(index, forms.take(firsts), numbering.keys, uses, most, FORMS_LOOKED_UP, progress)
    in_names = Sparse.of_lengths(lengths := np.diff(offsets), words.of_form[numbers])
    in_names = in_names.scaled(np.sqrt(index.names.uses[:count] + 1) / np.maximum(lengths, 1))
    names = in_names.where(in_names.ids >= 0).transposed(words.lemmas.size)
    return words, names._replace(ids=index.lexicon.terms[names.ids]).sum_duplicates()


NAME_WORDS = Component(
    "name-words",
    1,
    _read_names,
    NoParameters(),
    suits=lambda manifest, _: manifest.links_only,
    missing="The wiki {wiki} has its words from the articles, and not from their names.",
)
