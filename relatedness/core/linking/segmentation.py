"""Cutting a text into the terms of a wiki, by the longest match from left to right."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from relatedness.core import limits
from relatedness.core.graph.record import LABEL
from relatedness.core.linking.lookup import Queries, look_up
from relatedness.core.storage.index import Index
from relatedness.core.text.language import lemma, stop_words
from relatedness.core.text.tokens import Token, tokens

LONGEST_TITLE_WORDS = 6
MOST_CHARACTERS = 10  # in a script without spaces
# What may stand between the words of a title, apart from spaces.
JOINERS = frozenset(["", "-", "–", "'", "’", ".", ",", "&", "/", "·", "・", ":"])
SENTENCE_ENDS = frozenset('.!?:\n"“')
# The lists hold words such as "computer" and "fire". Articles give them away by linking them this often.
LINKED_STOP_WORD = 1 / 500
FEWEST_LABEL_USES = 3


class Mention(NamedTuple):
    start: int
    end: int
    query: int
    stopped: list[bool]  # for each of its words, whether it is on the list of stop words
    is_name: bool  # it has a capital that the start of a sentence does not explain

    @property
    def is_stop_word(self) -> bool:
        return self.stopped == [True] and not self.is_name


class TextTerm(NamedTuple):
    id: int
    spans: list[tuple[int, int]]

    @property
    def count(self) -> int:  # type: ignore[override]
        return len(self.spans)


def terms_of(index: Index, text: str) -> list[TextTerm]:
    """The titles and redirects in a text. The most frequent come first, and of those the least linked."""
    queries, found = mentions(index, text)
    spans = defaultdict(list)
    for mention in found:
        if not mention.is_stop_word:
            spans[int(queries.first[mention.query])].append((mention.start, mention.end))
    return sorted((TextTerm(*term) for term in spans.items()), key=lambda term: (-term.count, -term.id))


def mentions(index: Index, text: str, labels: bool = False) -> tuple[Queries, list[Mention]]:
    """The phrases that name terms, in order and without overlap, with the queries that hold their senses.

    Titles and redirects name terms. With `labels`, so do link labels and disambiguation pages.
    """
    limits.check(len(text), limits.TEXT_CHARACTERS, "characters in a text")
    words, language = tokens(text), index.manifest.language
    numbers: dict[str, int] = {}
    runs = [
        (first, last, numbers.setdefault(phrase, len(numbers)))
        for first, last, phrase in _runs(text, words, language)
    ]
    queries = look_up(index, list(numbers), lemmas=False)
    known = ((queries.first if labels else queries.titled) >= 0).tolist()
    stopped = [word.text.lower() in stop_words(language) for word in words]
    has_case = text not in (text.lower(), text.upper())

    found, free = [], 0
    for first, last, query in runs:
        if first < free or not known[query]:
            continue
        start, end = words[first].start, words[last].end
        inner = text[start + _starts_sentence(text, words, first) : end]
        mention = Mention(start, end, query, stopped[first : last + 1], has_case and inner != inner.lower())
        if _is_term(index, queries, mention, has_case):
            found.append(mention)
            free = last + 1
    return queries, found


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


def _is_term(index: Index, queries: Queries, mention: Mention, has_case: bool) -> bool:
    """Nearly every everyday phrase is also the title of some song or film, so stop words need evidence."""
    phrase, best = queries.texts[mention.query], queries.senses.starts[mention.query]
    is_initial = len(phrase) == 1 and phrase.swapcase() != phrase
    if is_initial or (phrase.isdigit() and len(phrase) != len("1984")):
        return False
    stop_at_edge = mention.stopped[0] or mention.stopped[-1]
    if queries.kinds[best] == LABEL:
        return not stop_at_edge and (mention.is_name or queries.uses[best] >= FEWEST_LABEL_USES)
    if mention.is_name or not stop_at_edge:
        return True
    if mention.is_stop_word:
        return len(phrase) > 3 and queries.uses[best] > max(2, LINKED_STOP_WORD * index.manifest.articles)
    title = index.title(queries.first[mention.query])
    return not all(mention.stopped) and (not has_case or title[1:] == title[1:].lower())
