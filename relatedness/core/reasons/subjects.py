"""The two sides of a comparison, and how to tell where a text mentions them."""

import re
from functools import cache, cached_property

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.graph.lexicon import namesakes
from relatedness.core.graph.overlaps import contains
from relatedness.core.linking.lookup import look_up
from relatedness.core.storage.index import Index
from relatedness.core.text.tokens import tokens

CHARACTERS_READ = 40_000  # of one article
QUALIFIER = re.compile(r" \([^()]*\)$")

Span = tuple[int, int]


class Phrase:
    """Words to find in a text, in any letter case and inflection."""

    def __init__(self, index: Index, text: str) -> None:
        self.text, self.words = text, [token.text.lower() for token in tokens(text)]
        # What a lower-case text that holds the phrase must hold. Most texts need no closer look.
        self.stem = _stem(max(self.words, key=len, default="\0"))
        self.lemma = cache(lambda word: int(lemmas_of(index, Strings.of([word]))[0]))

    def find(self, text: str) -> list[Span]:
        if self.stem not in text.lower():
            return []
        if self.text.endswith(("+", "#")):  # C++ is not C.
            return [each.span() for each in re.finditer(rf"(?i)(?<!\w){re.escape(self.text)}(?![+#])", text)]
        found, size, start = tokens(text), len(self.words), _stem(self.words[0])
        written = [token.text.lower() for token in found]
        return [
            (found[at].start, found[at + size - 1].end)
            for at in range(len(found) - size + 1)
            if written[at].startswith(start) and all(map(self._is_form, written[at:], self.words))
        ]

    def _is_form(self, written: str, word: str) -> bool:
        return written == word or self.lemma(written) == self.lemma(word) >= 0


class Subject:
    """One side of a comparison."""

    def __init__(self, index: Index, typed: str | None, term: int) -> None:
        """`typed` is None for a pinned article, whose namesakes must not count. Plain words have term -1."""
        self.index, self.typed, self.term = index, typed, term
        self.title = index.title(term) if term >= 0 else ""
        self.name = typed or self.title
        self.has_article = 0 <= term < index.manifest.articles

    @cached_property
    def phrases(self) -> list[Phrase]:
        """What was typed, the article's title, and a last name that stands for it, as Einstein does."""
        title = QUALIFIER.sub("", self.title)
        last = title.rpartition(" ")[2]
        is_short_name = last != title and last.istitle() and look_up(self.index, [last]).first[0] == self.term
        texts = {text.lower(): text for text in (self.typed, title, last if is_short_name else "") if text}
        return [Phrase(self.index, text) for text in texts.values() or [""]]

    @cached_property
    def lemmas(self) -> Ids:
        """Of the words of its name, with -1 for one that the wiki lacks."""
        return lemmas_of(self.index, Strings.of(self.phrases[0].words))

    @cached_property
    def text(self) -> str:
        return text_of(self.index, self.term)

    @cached_property
    def is_name(self) -> bool:
        """Whether it was asked for as a name, and its article writes it so. Turkey is then no turkey."""
        if self.name.islower():
            return False
        initials = re.findall(rf"(?i)\w,? (?={re.escape(self.phrases[0].text)}\b)(.)", self.text)
        return 2 * sum(map(str.isupper, initials)) > len(initials)

    @cached_property
    def namesakes(self) -> list[int]:
        return namesakes(self.index.lexicon, self.index.names, np.array([self.term], np.int32)).ids.tolist()

    def is_meant_in(self, articles: Ids) -> Mask:
        """Whether each is the term's own article, or links to it and to none of its namesakes."""
        if self.term < 0:
            return np.zeros(len(articles), np.bool_)
        into = self.index.graph.into
        doubtful = np.any([(articles == at) | contains(into.at(at), articles) for at in self.namesakes], 0)
        return (articles == self.term) | contains(into.at(self.term), articles) & ~doubtful

    @cached_property
    def postings(self) -> dict[int, float]:
        """The articles that use the rarest of its words most, with that word's weight in each."""
        if self.index.why_missing("words") or not len(self.lemmas) or self.lemmas.min() < 0:
            return {}
        vocabulary = vocabulary_of(self.index)
        row = vocabulary.postings.take(self.lemmas[[vocabulary.idf[self.lemmas].argmax()]])
        return dict(zip(row.ids.tolist(), row.weights.tolist(), strict=True))

    def is_used_in(self, article: int) -> bool:
        """Whether one word was typed, and an article's prose has it. This needs no stored text."""
        return bool(
            self.typed and self.typed.isalpha() and article in self.postings and len(self.lemmas) == 1
        )

    @cached_property
    def direction(self) -> Array:
        """Its article's vector, or else the sum of its words'. Only on a wiki with words."""
        if self.has_article:
            return articles_of(self.index).vectors.directions(np.array([self.term]))[0]
        return embeddings_of(self.index).words.directions(self.lemmas[self.lemmas >= 0]).sum(axis=0)


def lemmas_of(index: Index, words: Strings) -> Ids:
    return vocabulary_of(index).spellings.find(words, index.lexicon.alphabet)


def has_prose(index: Index) -> bool:
    """Whether the text and what was learnt from it are there, and whole."""
    return not index.why_missing("text", "articles")


def text_of(index: Index, article: int) -> str:
    """The start of an article, if the wiki `has_prose`."""
    return index.texts.text(article)[:CHARACTERS_READ] if index.texts else ""


def _stem(word: str) -> str:
    return word[: max(3, len(word) - 3)]
