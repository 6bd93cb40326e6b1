"""Terms that are given by a Wikidata id, or in another wiki and carried over by theirs."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

from relatedness.core.arrays.kernels import Ids
from relatedness.core.errors import NotFound
from relatedness.core.storage import library
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest

MAY_BE_FOREIGN = re.compile(r"[Qq]\d|[:/]")
ITEM = re.compile(
    r"(?:wd:|<?(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/)?(Q[1-9]\d{0,17})>?", re.I
)
PREFIXED = re.compile(rf"({library.NAME.pattern}):(?!//)(\S.*)", re.DOTALL)
LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*")
ADDRESS = re.compile(r"(?:https?://)?([a-z-]+)(?:\.m)?(\.wik[a-z]+\.org)/")
FirstSenses = Callable[[Index, Sequence[str]], Ids]


def in_own_terms(
    index: Index, texts: dict[int, str], untitled: set[int], first_senses: FirstSenses
) -> dict[int, str]:
    """What to look up in place of those texts that are ids, or terms of another wiki.

    A bare id comes before a title that looks like one. If nothing is reached, the result pins no article.
    """
    own: dict[int, str] = {}
    items: dict[int, str | None] = {}
    foreign: dict[str, dict[int, str]] = defaultdict(dict)
    wikis = _Wikis(index.manifest)
    for query, text in texts.items():
        inner = _unbracketed(text)
        if item := ITEM.fullmatch(inner):
            if query in untitled or (inner == text and _article(index, item[1]) >= 0):
                items[query] = item[1]
        elif (query in untitled or ADDRESS.match(inner)) and (named := wikis.named_in(inner)):
            prefix, term = named
            term = term if inner == text else f"[[{_unbracketed(term)}]]"
            if not (other := wikis.find(prefix)):
                items[query] = None
            elif other.name == index.manifest.name:
                own[query] = term
            else:
                foreign[other.name][query] = term
    for name, terms in foreign.items():
        source = library.open_index(name)
        items.update(zip(terms, map(source.wikidata, first_senses(source, [*terms.values()])), strict=True))
    for query, wikidata in items.items():
        article = _article(index, wikidata)
        own[query] = f"[[{index.title(article) if article >= 0 else _unbracketed(texts[query])}]]"
    return own


def why_not_reached(index: Index, text: str) -> str | None:
    """Why an id or a term of another wiki cannot be read here, whichever article it means."""
    text, wikis, needing_ids = _unbracketed(text), _Wikis(index.manifest), []
    if ITEM.fullmatch(text):
        needing_ids = [index.manifest]
    elif named := wikis.named_in(text):
        if not (other := wikis.find(named[0])):
            return _no_such_wiki(named[0])
        needing_ids = [other, index.manifest] if other is not index.manifest else []
    lacking = next((wiki.name for wiki in needing_ids if not wiki.wikidata_ids), None)
    return lacking and f"The wiki {lacking} has no Wikidata ids; ingest its dump with the page_props file."


def prefixed(wiki: str | None, terms: list[str]) -> list[str]:
    """The terms as those of a loaded wiki, which is given by its name or language."""
    if not wiki:
        return terms
    if not _Wikis(Manifest.unknown("")).find(wiki):
        raise NotFound(_no_such_wiki(wiki))
    return [term if "://" in term else f"{wiki}:{term}" for term in terms]


def _no_such_wiki(prefix: str) -> str:
    return f"No loaded wiki has the name or language “{prefix[:64]}”."


def _article(index: Index, wikidata: str | None) -> int:
    return index.pages.article_of(wikidata) if index.pages and wikidata else -1


def _unbracketed(text: str) -> str:
    text = text.strip()
    return text[2:-2].strip() if text.startswith("[[") and text.endswith("]]") else text


class _Wikis:
    """The loaded wikis as one of them sees them. They are listed only when a text may name one."""

    def __init__(self, own: Manifest) -> None:
        self._own = own

    @cached_property
    def _loaded(self) -> list[Manifest]:
        """Its own first, then those with Wikidata ids, the largest first."""
        others = [each for each in library.manifests() if each.name != self._own.name]
        return [self._own, *sorted(others, key=lambda each: not each.wikidata_ids)]

    def find(self, prefix: str) -> Manifest | None:
        prefix = prefix.lower()
        by_name = (each for each in self._loaded if each.name.lower() == prefix)
        return next(chain(by_name, (each for each in self._loaded if each.language.lower() == prefix)), None)

    def named_in(self, text: str) -> tuple[str, str] | None:
        """The wiki's name or language, and the term: of `de:Hund`, or of a foreign address."""
        if address := ADDRESS.match(text):
            at_host = (each for each in self._loaded if f"//{address[1]}{address[2]}/" in each.base)
            other = next(at_host, self._own)
            return (other.name, text) if other.language != self._own.language and other.wikidata_ids else None
        found = PREFIXED.fullmatch(text)
        return (
            (found[1], found[2]) if found and (LANGUAGE.fullmatch(found[1]) or self.find(found[1])) else None
        )
