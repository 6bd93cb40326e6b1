"""Offering terms for a text that is unfinished or mistyped."""

import string

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from relatedness.core.arrays.kernels import Ids
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.prefixes import names_spelt, names_starting
from relatedness.core.linking.lookup import pinned_title
from relatedness.core.storage.index import Index

MOST_LINKED = 10_000  # titles that are always tried
SAME_START = 2_000  # names that are tried for each of the text's first few letters
NAMES_PER_TERM = 100
LONGEST_RESPELT = 40


def complete(index: Index, typed: str, limit: int) -> list[int]:
    """What the text names already, then the terms with a name that starts with it, or else near misses."""
    if not (bare := _bare(index, typed)):
        return []
    exact = index.look_up([typed], lemmas=False).titled
    terms = np.unique(index.lexicon.terms[_starting(index, typed, limit * NAMES_PER_TERM)])
    titles = index.lexicon.alphabet.strip_accents(index.names.texts.take(index.names.offsets[terms]))
    # A title that shows what was typed is less of a surprise than one that is found by another name.
    shows = titles.start_with(bare) | titles.contains(f" {bare}")
    found = [*exact[exact >= 0], *terms[shows], *terms[~shows]]
    return _first(found or _near(index, bare, whole=False), limit)


def suggest(index: Index, typed: str, limit: int) -> list[int]:
    """Terms with a name that is spelt nearly like the text."""
    typed = pinned_title(typed) or typed
    if not (bare := _bare(index, typed)):
        return []
    one_slip = index.look_up(_slips(bare) if len(bare) <= LONGEST_RESPELT else [], lemmas=False).titled
    same_letters, near = _starting(index, typed, limit), _near(index, bare, whole=True)
    unaccented = names_spelt(index.prefixes, index.names, index.lexicon, typed)
    slips = sorted(term for term in one_slip if term >= 0)
    return _first(
        [*index.lexicon.terms[unaccented], *slips, *near, *index.lexicon.terms[same_letters]], limit
    )


def _bare(index: Index, typed: str) -> str:
    return index.lexicon.alphabet.strip_accents(Strings.of([typed])).text(0)


def _starting(index: Index, typed: str, limit: int) -> Ids:
    return names_starting(index.prefixes, index.names, index.lexicon, typed, limit)


def _first(terms: list[int], limit: int) -> list[int]:
    return list(dict.fromkeys(map(int, terms)))[:limit]


def _slips(word: str) -> list[str]:
    """Every spelling that has one letter more, fewer, changed or swapped."""
    letters = ["", *sorted({*string.ascii_lowercase, *word})]
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    changed = [head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)]
    return changed + [head + tail[1::-1] + tail[2:] for head, tail in cuts]


def _near(index: Index, bare: str, whole: bool) -> list[int]:
    """Terms whose names, or else the starts of their names, are few edits away. The nearest come first."""
    popular = index.names.offsets[: min(MOST_LINKED, index.manifest.terms)]
    alike = [_starting(index, bare[:length], SAME_START) for length in (2, 4, 8) if length < len(bare)]
    entries = np.unique(np.concatenate([popular, *alike]))
    names = index.lexicon.alphabet.strip_accents(index.names.texts.take(entries)).texts()
    choices = names if whole else [name[: len(bare)] for name in names]
    edits = min(len(bare) // 3, 2 + len(bare) // 12)
    matches = process.extract(bare, choices, scorer=OSA.distance, score_cutoff=edits, limit=200)
    return [index.lexicon.terms[entries[position]] for _, _, position in matches]
