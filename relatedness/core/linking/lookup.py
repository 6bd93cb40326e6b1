"""What users typed, with the terms that each text may mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from urllib.parse import parse_qs, urlsplit

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask
from relatedness.core.arrays.ragged import Ragged, offsets_of
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.lexicon import Lexicon, Senses, find_senses
from relatedness.core.graph.prefixes import Prefixes, names_spelt
from relatedness.core.graph.record import TITLE, Names
from relatedness.core.text.language import composed, lemma
from relatedness.core.text.titles import article_titles

PINNED = re.compile(r"\[\[([^|]+?)(?:\|.*)?\]\]|https?://[^/\s]+/(?:wiki/|\S*index\.php\b/?)(.+)", re.DOTALL)


@dataclass(frozen=True)
class Queries:
    texts: Sequence[str]  # as typed
    senses: Ragged  # a row of candidate terms for each text, best first
    uses: Ids  # beside senses.ids: how often the text names that term
    kinds: Array  # beside senses.ids: the best kind of name that matched
    pinned: Mask  # the text names one article, and is no word

    def __len__(self) -> int:
        return len(self.pinned)

    @cached_property
    def first(self) -> Ids:
        """The best candidate for each text, or -1."""
        first = np.full(len(self), -1, np.int32)
        known = self.senses.ends > self.senses.starts
        first[known] = self.senses.ids[self.senses.starts[known]]
        return first

    @cached_property
    def titled(self) -> Ids:
        """The best candidate where that matched as a title or redirect, or -1."""
        return np.where(Senses(self.senses, self.uses, self.kinds).are_titled(), self.first, np.int32(-1))

    def with_terms(self, terms: Ids, titles: Sequence[str]) -> Self:
        """These queries, followed by one that pins each of some terms."""
        lengths = np.concatenate([self.senses.lengths(), np.ones(len(terms), np.int64)])
        return type(self)(
            [*self.texts, *(pin(title) for title in titles)],
            Ragged.packed(offsets_of(lengths), np.concatenate([self.senses.ids, terms], dtype=np.int32)),
            np.concatenate([self.uses, np.ones(len(terms), np.int32)]),
            np.concatenate([self.kinds, np.full(len(terms), TITLE, np.uint8)]),
            np.concatenate([self.pinned, np.ones(len(terms), np.bool_)]),
        )


@dataclass(frozen=True)
class Pairs:
    """Pair i compares the queries `a[i]` and `b[i]`."""

    queries: Queries
    a: Ids
    b: Ids

    def __len__(self) -> int:
        return len(self.a)


def pin(title: str) -> str:
    """The text that means exactly this article."""
    return f"[[{title}]]"


def pinned_title(text: str) -> str | None:
    """The link target in `[[Title]]` or in an article's address.

    >>> [pinned_title(text) for text in ("[[Cat|cats]]", "https://en.wikipedia.org/wiki/Cat?x=1", "cat")]
    ['Cat', 'Cat', None]
    """
    if not (match := PINNED.fullmatch(text.strip())):
        return None
    if match[1]:
        return match[1]
    address = urlsplit(f"/x/{match[2]}")
    return address.path.removeprefix("/x/") or parse_qs(address.query).get("title", [""])[0]


def look_up(
    lexicon: Lexicon, names: Names, prefixes: Prefixes, language: str | None, texts: Sequence[str]
) -> Queries:
    """Without a language, lemmas are not tried."""
    typed = [composed(text) for text in texts]
    strings = Strings.of(typed)
    might_pin = np.flatnonzero(strings.contains("[[") | strings.contains("://")).tolist()
    titles = {query: title for query in might_pin if (title := pinned_title(typed[query])) is not None}
    pinned = np.zeros(len(typed), np.bool_)
    pinned[list(titles)] = True

    found = [(np.flatnonzero(~pinned), find_senses(lexicon, names, strings.take(~pinned)))]
    found += _accented(lexicon, names, prefixes, typed, *found[0])
    if language:
        found += _lemmas(lexicon, names, language, typed, *found[0])
    if titles:
        targets = article_titles(Strings.of(list(titles.values())), lexicon.alphabet)
        found.append((np.flatnonzero(pinned), _only_titles(find_senses(lexicon, names, targets))))
    return Queries(texts, *_merged(found, len(typed)), pinned)


def _accented(
    lexicon: Lexicon, names: Names, prefixes: Prefixes, typed: list[str], asked: Array, senses: Senses
) -> list[tuple[Array, Senses]]:
    """Capitals often go without their accents, and in Greek always. This finds the name that has them."""
    spelt = {
        query: names.texts.text(entries[0])
        for query in asked[senses.rows.lengths() == 0].tolist()
        if typed[query].isupper() and len(entries := names_spelt(prefixes, names, lexicon, typed[query]))
    }
    return _senses_of(lexicon, names, spelt)


def _lemmas(
    lexicon: Lexicon, names: Names, language: str, typed: list[str], asked: Array, senses: Senses
) -> list[tuple[Array, Senses]]:
    """The senses of the lemma, for each text that is no title. Of a phrase, the last word is inflected."""
    lemmas = {}
    for query in asked[~senses.are_titled()].tolist():
        head, space, word = typed[query].replace("_", " ").strip().rpartition(" ")
        if word.isalpha() and (base := lemma(word, language)) != word.lower():
            lemmas[query] = head + space + base
    return _senses_of(lexicon, names, lemmas)


def _senses_of(lexicon: Lexicon, names: Names, texts: dict[int, str]) -> list[tuple[Array, Senses]]:
    """A further search, for some of the queries under another spelling."""
    if not texts:
        return []
    return [(np.array(list(texts)), find_senses(lexicon, names, Strings.of(list(texts.values()))))]


def _only_titles(senses: Senses) -> Senses:
    """Each text's best candidate, if that matched as a title or redirect."""
    kept = senses.are_titled()
    best = senses.rows.starts[kept]
    return Senses(
        Ragged.packed(offsets_of(kept), senses.rows.ids[best]), senses.uses[best], senses.kinds[best]
    )


def _merged(found: list[tuple[Array, Senses]], size: int) -> Senses:
    """One row for each query, from several searches in order of precedence."""
    if len(found) == 1:
        return found[0][1]
    queries = np.concatenate([np.repeat(asked, senses.rows.lengths()) for asked, senses in found])
    terms = np.concatenate([senses.rows.ids for _, senses in found])
    firsts = np.sort(np.unique(queries << 32 | terms, return_index=True)[1])
    order = firsts[np.argsort(queries[firsts], kind="stable")]
    return Senses(
        Ragged.packed(offsets_of(np.bincount(queries[order], minlength=size)), terms[order]),
        np.concatenate([senses.uses for _, senses in found])[order],
        np.concatenate([senses.kinds for _, senses in found])[order],
    )
