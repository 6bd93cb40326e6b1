"""The two sides of a comparison, and how to tell where a text mentions them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.linking.lookup import look_up
from relatedness.core.storage.index import Index
from relatedness.core.text.tokens import tokens

CHARACTERS_READ = 40_000  # of one article
NAMESAKES = 4
QUALIFIER = re.compile(r" \([^()]*\)$")

Span = tuple[int, int]


@dataclass(frozen=True)
class Phrase:
    """Words to find in a text, in any letter case and inflection."""

    index: Index
    text: str

    @cached_property
    def words(self) -> list[str]:
        return [token.text for token in tokens(self.text)]

    @cached_property
    def lemmas(self) -> Ids:
        return lemmas_of(self.index, self.words)

    @cached_property
    def stem(self) -> str:
        """What a lower-case text that holds the phrase must hold. Most texts need no closer look."""
        word = max(self.words, key=len, default="\0").lower()
        return word[: max(3, len(word) - 3)]

    def find(self, text: str) -> list[Span]:
        if self.stem not in text.lower():
            return []
        if self.text.endswith(("+", "#")):  # C++ is not C.
            return [each.span() for each in re.finditer(rf"(?i)(?<!\w){re.escape(self.text)}(?![+#])", text)]
        found = tokens(text)
        written = [token.text.lower() for token in found]
        lemmas = lemmas_of(self.index, written).tolist()
        wanted = list(enumerate(zip(map(str.lower, self.words), self.lemmas.tolist(), strict=True)))
        return [
            (found[at].start, found[at + len(wanted) - 1].end)
            for at in range(len(found) - len(wanted) + 1)
            if all(written[at + i] == word or lemmas[at + i] == lemma >= 0 for i, (word, lemma) in wanted)
        ]


@dataclass(frozen=True)
class Subject:
    """One side of a comparison."""

    index: Index
    typed: str | None  # None where an article was pinned, whose namesakes must not count
    term: int  # -1 for plain words

    @cached_property
    def title(self) -> str | None:
        return self.index.title(self.term) if self.term >= 0 else None

    @property
    def name(self) -> str:
        return self.typed or self.title or ""

    @property
    def has_article(self) -> bool:
        return 0 <= self.term < self.index.manifest.articles

    @cached_property
    def phrases(self) -> list[Phrase]:
        """What was typed, the article's title, and a last name that stands for it, as Einstein does."""
        title = QUALIFIER.sub("", self.title or "")
        last = title.rpartition(" ")[2]
        is_short_name = last != title and last.istitle() and look_up(self.index, [last]).first[0] == self.term
        texts = {text.lower(): text for text in (self.typed, title, last if is_short_name else "") if text}
        return [Phrase(self.index, text) for text in texts.values()]

    @cached_property
    def is_name(self) -> bool:
        """Whether it was asked for as a name, and its article writes it so. Turkey is then no turkey."""
        if not self.phrases or self.name.islower():
            return False
        word = re.escape(self.phrases[0].text)
        initials = re.findall(rf"(?i)\w,? (?={word}\b)(.)", text_of(self.index, self.term))
        return 2 * sum(map(str.isupper, initials)) > len(initials)

    @cached_property
    def namesakes(self) -> list[int]:
        """The other terms that its title may mean."""
        senses = look_up(self.index, [QUALIFIER.sub("", self.title or "")]).senses.at(0)
        return [term for term in senses[:NAMESAKES].tolist() if term != self.term]

    def is_meant_in(self, articles: Array) -> Mask:
        """Whether each is the term's own article, or links to it and to none of its namesakes."""

        def about(term: int) -> Mask:
            linking = self.index.graph.into.at(term) if term >= 0 else articles[:0]
            return (articles == term) | (
                linking.searchsorted(articles, "right") > linking.searchsorted(articles)
            )

        doubtful = np.any([about(term) for term in self.namesakes], axis=0)
        return (articles == self.term) | about(self.term) & ~doubtful

    @cached_property
    def postings(self) -> dict[int, float]:
        """The articles that use the rarest of its words most, with that word's weight in each."""
        if self.index.why_missing("calibration"):  # which is refused too if the vocabulary is damaged
            return {}
        vocabulary = vocabulary_of(self.index)
        if not self.phrases or not len(words := self.phrases[0].lemmas) or words.min() < 0:
            return {}
        row = vocabulary.postings.take(words[[vocabulary.idf[words].argmax()]])
        return dict(zip(row.ids.tolist(), row.weights.tolist(), strict=True))

    def is_used_in(self, article: int) -> bool:
        """Whether one word was typed, and an article's prose has it. This needs no stored text."""
        is_word = bool(self.typed and self.typed.isalpha() and len(self.phrases[0].words) == 1)
        return is_word and self.index.has("words") and article in self.postings


def lemmas_of(index: Index, words: Sequence[str]) -> Ids:
    return vocabulary_of(index).spellings.find(Strings.of(words), index.lexicon.alphabet)


def text_of(index: Index, article: int) -> str:
    """The start of an article; nothing where the wiki keeps no text, or that is damaged."""
    if index.why_missing("text", "words") or not index.texts:
        return ""
    return index.texts.text(article)[:CHARACTERS_READ]
