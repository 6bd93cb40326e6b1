"""Cutting a text into terms for the measure `matching`, as its paper does: by the longest match."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from relatedness.core import limits
from relatedness.core.linking.lookup import look_up
from relatedness.core.storage.index import Index
from relatedness.core.text.language import lemma, stop_words
from relatedness.core.text.tokens import Token, tokens

LONGEST_TITLE_WORDS = 6
MOST_CHARACTERS = 10  # in a script without spaces
# What may stand between the words of a title, apart from spaces.
JOINERS = frozenset(["", "-", "–", "'", "’", ".", ",", "&", "/", "·", "・", ":"])
SENTENCE_ENDS = frozenset('.!?:\n"“')


class TextTerm(NamedTuple):
    id: int
    spans: list[tuple[int, int]]

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.spans)


def terms_of(index: Index, text: str) -> list[TextTerm]:
    """The titles and redirects in a text. The most frequent come first, and of those the least linked."""
    limits.check(len(text), limits.TEXT_CHARACTERS, "characters in a text")
    words, language = tokens(text), index.manifest.language
    numbers: dict[str, int] = {}
    runs = [
        (first, last, numbers.setdefault(phrase, len(numbers)))
        for first, last, phrase in _runs(text, words, language)
    ]
    queries = look_up(index, list(numbers), lemmas=False)
    terms = queries.titled.tolist()
    stopped = [word.text.lower() in stop_words(language) for word in words]
    has_case = text not in (text.lower(), text.upper())

    spans, free = defaultdict(list), 0
    for first, last, query in runs:
        if first < free or terms[query] < 0:
            continue
        start, end = words[first].start, words[last].end
        inner = text[start + _starts_sentence(text, words, first) : end]
        is_name = has_case and inner != inner.lower()
        if _is_number_or_initial(queries.texts[query]):
            continue
        if is_name or _is_term(index.title(terms[query]), stopped[first : last + 1], has_case):
            spans[terms[query]].append((start, end))
            free = last + 1
    return sorted((TextTerm(*term) for term in spans.items()), key=lambda term: (-term.count, -term.id))


def _runs(text: str, words: list[Token], language: str) -> Iterator[tuple[int, int, str]]:
    """Each run of words that could be a title: its first and last word, and its text.

    The longest from each word come first; each as it is written, and then with the lemma of its last word.
    """
    gaps = [text[word.end : after.start] for word, after in pairwise(words)]
    joined = [gap.strip() in JOINERS and gap.count("\n") < 2 and len(gap) < 5 for gap in gaps] + [False]
    forms = [_forms(word.text, language) for word in words]
    for first in range(len(words)):
        last = first
        while joined[last] and last + 1 - first < (LONGEST_TITLE_WORDS if gaps[last] else MOST_CHARACTERS):
            last += 1
        for end in range(last, first - 1, -1):
            for form in forms[end]:
                yield first, end, text[words[first].start : words[end].start] + form


def _forms(word: str, language: str) -> list[str]:
    base = lemma(word, language)
    return [word] if base == word.lower() else [word, base]


def _starts_sentence(text: str, words: list[Token], at: int) -> bool:
    return at == 0 or not SENTENCE_ENDS.isdisjoint(text[words[at - 1].end : words[at].start])


def _is_number_or_initial(phrase: str) -> bool:
    return (len(phrase) == 1 and phrase.swapcase() != phrase) or (
        phrase.isdigit() and len(phrase) != len("1984")
    )


def _is_term(title: str, stopped: list[bool], has_case: bool) -> bool:
    """Nearly every everyday phrase is also the title of some song or film, so stop words need evidence."""
    if not (stopped[0] or stopped[-1]):
        return True
    return not all(stopped) and (not has_case or title[1:] == title[1:].lower())
