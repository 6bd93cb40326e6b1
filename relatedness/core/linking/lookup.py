"""What users typed, with the terms that each text may mean."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask
from relatedness.core.arrays.ragged import Ragged, offsets_of
from relatedness.core.arrays.strings import Strings
from relatedness.core.graph.lexicon import Senses, find_senses
from relatedness.core.graph.prefixes import names_spelt
from relatedness.core.graph.record import REDIRECT, TITLE
from relatedness.core.linking.wikidata import MAY_BE_FOREIGN, in_own_terms
from relatedness.core.storage.index import Index
from relatedness.core.text.language import composed, lemma
from relatedness.core.text.titles import article_titles

PINNED = re.compile(
    r"""\[\[ (?P<title>[^|]+?) (\|.*)? \]\]
    | <? (https?://)? ([\w-]+\.)* dbpedia\.org/(resource|page)/ (?P<resource>.+?) >?
    | (https?://[^/\s]+ | [\w-]+(\.[\w-]+)+) / (wiki/ | \S*index\.php\b/?) (?P<path>.+)""",
    re.DOTALL | re.VERBOSE,
)
MAY_PIN = re.compile(r"[\[/%［／]")
QUOTED = re.compile(r"""["'“”‘’„‚«»‹›「『]\s*(.+?)\s*["'“”‘’«»‹›」』]\.?""", re.DOTALL)
Found = tuple[Array, Senses]  # some queries, and a row of senses for each


@dataclass(frozen=True, eq=False)
class Queries:
    texts: Sequence[str]  # as typed
    spellings: Sequence[str]  # without the quotes, escapes or address around them
    senses: Ragged  # a row of candidate terms for each text, best first
    uses: Ids  # beside senses.ids: how often the text names that term
    kinds: Array  # beside senses.ids: the best kind of name that matched
    listed: Mask  # beside senses.ids: that name is more than a link's label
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
        return np.where(
            Senses(self.senses, self.uses, self.kinds, self.listed).are_titled(), self.first, np.int32(-1)
        )

    def with_terms(self, terms: Ids, titles: Sequence[str]) -> Self:
        """These queries, followed by one that pins each of some terms."""
        lengths = np.concatenate([self.senses.lengths(), np.ones(len(terms), np.int64)])
        return type(self)(
            [*self.texts, *(pin(title) for title in titles)],
            [*self.spellings, *titles],
            Ragged.packed(offsets_of(lengths), np.concatenate([self.senses.ids, terms], dtype=np.int32)),
            np.concatenate([self.uses, np.ones(len(terms), np.int32)]),
            np.concatenate([self.kinds, np.full(len(terms), TITLE, np.uint8)]),
            np.concatenate([self.listed, np.ones(len(terms), np.bool_)]),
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
    """The link target in `[[Title]]` or in an article's address, on a wiki or on DBpedia.

    >>> [pinned_title(text) for text in ("[[Cat|cats]]", "https://en.wikipedia.org/wiki/Cat?x=1", "cat")]
    ['Cat', 'Cat', None]
    """
    if not (match := PINNED.fullmatch(text.strip())):
        return None
    if not match["path"]:
        return match["title"] or match["resource"]
    address = urlsplit(f"/x/{match['path']}")
    return address.path.removeprefix("/x/") or parse_qs(address.query).get("title", [""])[0]


def unwrapped(text: str) -> str:
    """Without the quotes around it, percent escapes and full-width letters.

    >>> unwrapped("“Ｔｏｋｙｏ%20Bay”")
    'Tokyo Bay'
    """
    text = unicodedata.normalize("NFKC", unquote(text)).strip()
    return quoted[1] if (quoted := QUOTED.fullmatch(text)) else text


def look_up(index: Index, texts: Sequence[str], lemmas: bool = True) -> Queries:
    """Without `lemmas`, only the names as they are written count."""
    queries = _look_up(index, texts, lemmas)
    marked = {query: text for query, text in enumerate(texts) if lemmas and MAY_BE_FOREIGN.search(text)}
    if not marked:
        return queries
    untitled = {query for query in marked if not 0 <= queries.titled[query] < index.manifest.articles}
    if own := in_own_terms(index, marked, untitled, lambda other, terms: _look_up(other, terms).first):
        return replace(
            _look_up(index, [own.get(query, text) for query, text in enumerate(texts)]), texts=texts
        )
    return queries


def _look_up(index: Index, texts: Sequence[str], lemmas: bool = True) -> Queries:
    """A text that is no article's title is tried in plainer and plainer spellings, and then by its lemma."""
    lexicon, names, spellings = index.lexicon, index.names, [composed(text) for text in texts]
    pinned = _unpin(index, spellings) if lemmas else np.zeros(len(texts), np.bool_)
    exact = find_senses(lexicon, names, Strings.of(spellings))
    as_typed, everything = Queries(texts, spellings, *exact, pinned), np.arange(len(texts))
    is_wanted = (as_typed.titled >= index.manifest.articles) & ~pinned
    missed = np.flatnonzero((as_typed.titled < 0) | is_wanted).tolist()
    if not (lemmas and missed):
        if (exact.rows.lengths()[pinned] == 1).all():
            return as_typed
        return Queries(texts, spellings, *_merged([(everything, exact)], pinned), pinned)
    found: list[Found] = []

    def search(respelt: dict[int, str]) -> None:
        if respelt:
            found.append((np.array([*respelt]), find_senses(lexicon, names, Strings.of([*respelt.values()]))))

    plain = {query: spellings[query] if pinned[query] else unwrapped(spellings[query]) for query in missed}
    plainer = {query: text if pinned[query] else _unstopped(text) for query, text in plain.items()}
    search({query: text for query, text in plain.items() if text != spellings[query]})
    search({query: text for query, text in plainer.items() if text != plain[query]})
    for query, text in plainer.items():
        spellings[query] = text
    # A dash at either end makes an affix or a negative number.
    loose = [query for query in missed if plain[query] == plain[query].strip("-")]
    tried = [(query, text) for query in loose for text in dict.fromkeys((plain[query], plainer[query]))]
    entries = names_spelt(index.prefixes, names, lexicon, Strings.of([text for _, text in tried])).tolist()
    search({query: names.texts.text(at) for (query, _), at in zip(tried, entries, strict=True) if at >= 0})
    # What was typed comes first, unless it only names a page that was never written.
    found = [
        (np.where(is_wanted, -1, everything), exact),
        *found,
        (np.where(is_wanted, everything, -1), exact),
    ]
    inflected = np.flatnonzero((as_typed.titled < 0) & ~pinned).tolist()
    search({q: base for q in inflected if (base := _with_lemma(spellings[q], index.manifest.language))})
    return Queries(texts, spellings, *_merged(found, pinned), pinned)


def _unpin(index: Index, spellings: list[str]) -> Mask:
    """Which texts pin an article. Each of those is replaced by its title."""
    marked = ((query, text) for query, text in enumerate(spellings) if MAY_PIN.search(text))
    pins = {
        query: title
        for query, text in marked
        if (title := pinned_title(text) or pinned_title(_unstopped(unwrapped(text))))
    }
    pinned = np.zeros(len(spellings), np.bool_)
    if pins:
        titles = article_titles(Strings.of([*pins.values()]), index.lexicon.alphabet).texts()
        for query, title in zip(pins, titles, strict=True):
            spellings[query], pinned[query] = title, True
    return pinned


def _unstopped(text: str) -> str:
    return text.removesuffix(".").removesuffix("。")


def _with_lemma(text: str, language: str) -> str | None:
    """Of a phrase, the last word is inflected."""
    head, space, word = text.replace("_", " ").strip().rpartition(" ")
    return head + space + base if word.isalpha() and (base := lemma(word, language)) != word.lower() else None


def _merged(found: list[Found], pinned: Mask) -> Senses:
    """A row for each query, from several searches in order of precedence. A pin keeps its best title."""
    queries = np.concatenate([np.repeat(asked, senses.rows.lengths()) for asked, senses in found])
    columns = zip(*((senses.rows.ids, *senses[1:]) for _, senses in found), strict=True)
    terms, uses, kinds, listed = map(np.concatenate, columns)
    kept = np.flatnonzero((queries >= 0) & ~(pinned[queries] & (kinds > REDIRECT)))
    keys = queries << 32 | np.where(pinned[queries], 0, terms)
    firsts = kept[np.sort(np.unique(keys[kept], return_index=True)[1])]
    order = firsts[np.argsort(queries[firsts], kind="stable")]
    offsets = offsets_of(np.bincount(queries[order], minlength=len(pinned)))
    return Senses(Ragged.packed(offsets, terms[order]), uses[order], kinds[order], listed[order])
