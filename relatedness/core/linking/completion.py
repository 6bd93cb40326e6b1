"""Offering terms for a text that is unfinished or mistyped."""

import string
from collections import Counter

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from relatedness.core.arrays.kernels import Ids
from relatedness.core.arrays.ragged import sorted_unique
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.vocabulary import find_words, vocabulary_of, written_words
from relatedness.core.errors import NotFound
from relatedness.core.graph.prefixes import names_spelt, names_starting
from relatedness.core.linking.lookup import look_up, pinned_title, unwrapped
from relatedness.core.linking.wikidata import why_not_reached
from relatedness.core.storage.index import Index
from relatedness.core.text.language import in_dictionary

MOST_LINKED = 10_000  # titles that are always tried
SAME_START = 2_000  # names that are tried for each of the text's first few letters
NAMES_PER_TERM = 100
LONGEST_RESPELT = 40
ABBREVIATION = 3  # letters
LONG_WORD = 7  # letters, among which two slips still leave little doubt
RARE_WORD, RARE_LINK = 8, 8  # articles that use a word, or that link to a term


def complete(index: Index, typed: str, limit: int) -> list[int]:
    """What the text names already, then the terms with a name that starts with it, or else near misses."""
    if not (bare := _bare(index, typed)):
        return []
    exact = look_up(index, [typed], lemmas=False).titled
    terms = sorted_unique(index.lexicon.terms[_starting(index, typed, limit * NAMES_PER_TERM)])
    titles = index.lexicon.alphabet.strip_accents(index.names.texts.take(index.names.offsets[terms]))
    # A title that shows what was typed is less of a surprise than one that is found by another name.
    shows = titles.start_with(bare) | titles.contains(f" {bare}")
    found = [*exact[exact >= 0], *terms[shows], *terms[~shows]]
    return _first(found or _near(index, bare, exact[:0], whole=False), limit)


def not_found(index: Index, text: str) -> NotFound:
    titles = " or ".join(f"“{index.title(term)}”" for term in suggest(index, text, 3))
    hint = f"; try {titles}" * bool(titles)
    return NotFound(why_not_reached(index, text) or f"“{text}” is not in this wiki{hint}.")


def suggest(index: Index, typed: str, limit: int) -> list[int]:
    """Terms with a name that is spelt nearly like the text, the likeliest first."""
    typed = pinned_title(typed) or unwrapped(typed)
    if not (bare := _bare(index, typed)):
        return []
    near = _near(index, bare, _one_slip(index, typed), whole=True) if len(bare) > 1 else []
    return _first([*near, *index.lexicon.terms[_starting(index, typed, limit)]], limit)


def corrections(index: Index, typed: str, limit: int) -> list[int]:
    """For a text that has a score all the same: the articles of which it is probably a misspelling.

    Wikis have typos too, so a word that only a few articles use is no proof of a spelling.
    """
    articles, words = index.manifest.articles, find_words(index, *written_words(index, [typed]))
    wanted = look_up(index, [typed], lemmas=False).titled
    is_rare = words.weights.max(initial=0) >= np.log((articles + 1) / RARE_WORD)
    if not is_rare or index.graph.into.lengths(wanted[wanted >= 0]).sum() >= RARE_LINK:
        return []
    is_word = len(words.ids) == 1
    if is_word and words.ids[0] >= 0 and typed.istitle():
        # A name in an article's title is no slip, but is short for that title, as Obama is.
        users = vocabulary_of(index).postings.take(words.ids, limit).ids
        titles = zip(users, index.titles(users), strict=True)
        if named := [term for term, title in titles if term < articles and typed in title.split()]:
            return _first(sorted(named), limit)
    # Any number or abbreviation is one slip from some other.
    if (
        len(typed) <= ABBREVIATION
        or typed.isdigit()
        or (is_word and in_dictionary(typed, index.manifest.language))
    ):
        return []
    slips = _one_slip(index, typed)
    found = sorted(index.lexicon.terms[slips])
    if not found and is_word and typed.islower() and len(typed) >= LONG_WORD:
        found = _near(index, _bare(index, typed), slips, whole=True)[:1]
    return _first([term for term in found if term < articles], limit)


def _bare(index: Index, typed: str) -> str:
    return index.lexicon.alphabet.strip_accents(Strings.of([typed])).text(0)


def _starting(index: Index, typed: str, limit: int) -> Ids:
    return names_starting(index.prefixes, index.names, index.lexicon, typed, limit)


def _first(terms: list[int], limit: int) -> list[int]:
    return list(dict.fromkeys(map(int, terms)))[:limit]


def _one_slip(index: Index, typed: str) -> Ids:
    """The names that have one letter more, fewer, changed or swapped."""
    word = _bare(index, typed) if len(typed) <= LONGEST_RESPELT else ""
    letters = ["", *sorted({*string.ascii_lowercase, *word})]
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    changed = [head + letter + tail[skip:] for head, tail in cuts for letter in letters for skip in (0, 1)]
    slips = Strings.of(changed + [head + tail[1::-1] + tail[2:] for head, tail in cuts] if word else [])
    entries = names_spelt(index.prefixes, index.names, index.lexicon, slips)
    return entries[entries >= 0]


def _near(index: Index, bare: str, known: Ids, whole: bool) -> list[int]:
    """Terms whose names, or else the starts of their names, are few edits away.

    Of those with equally few, the names that keep the most letters come first, and then the most linked.
    """
    popular = index.names.offsets[: min(MOST_LINKED, index.manifest.terms)]
    alike = [_starting(index, bare[:length], SAME_START) for length in (2, 4, 8) if length < len(bare)]
    entries = sorted_unique(np.concatenate([known, popular, *alike]))
    names = index.lexicon.alphabet.strip_accents(index.names.texts.take(entries)).texts()
    choices = names if whole else [name[: len(bare)] for name in names]
    edits = min(max(len(bare) // 3, whole), 2 + len(bare) // 12)
    matches = process.extract(bare, choices, scorer=OSA.distance, score_cutoff=edits, limit=200)
    matches.sort(key=lambda match: (match[1], -(Counter(bare) & Counter(match[0])).total()))
    return [index.lexicon.terms[entries[position]] for _, _, position in matches]
