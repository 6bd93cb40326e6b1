"""The two small files beside a dump, in which the wiki says what its pages and prefixes are."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from relatedness.core import limits
from relatedness.core.arrays.kernels import Array
from relatedness.core.arrays.strings import Strings
from relatedness.core.errors import Refusal
from relatedness.core.ingest.reader import reading, unpacked
from relatedness.core.ingest.site import DISAMBIG, HIDDENCAT, LAST_TRAILING, Site, namespace_of
from relatedness.core.storage.progress import Report, silent
from relatedness.core.text.language import composed

# A browser that saves a file twice adds " (1)", and may unpack it.
PAGE_PROPS = re.compile(r"page_props\b.*\.(sql|gz)$", re.IGNORECASE)
SITE_INFORMATION = re.compile(r"siteinfo.*\.json\b", re.IGNORECASE)
NAMED_WIKI = re.compile(r"([a-z_]+wik[a-z]+)-(?:\d{8}|latest)-")
MAGIC_WORDS = {"disambiguation": DISAMBIG, "hiddencat": HIDDENCAT}
# A quote inside a value is escaped, so no value can pass for the start of a row.
ROW = re.compile(
    rb"\((\d{1,10}),'(disambiguation|hiddencat|wikibase_item|wikibase-shortdesc)','([^'\\]*(?:\\.[^'\\]*)*)'"
)
STATEMENT_END = re.compile(rb"(\)|\*/|TABLES|binary);$")
ITEM = re.compile(rb"[Qq][1-9]\d{0,8}")
ESCAPE, CONTROLS = re.compile(rb"\\(.)"), (b"0", b"n", b"r", b"t", b"Z")
LONGEST_SITE_INFORMATION, LONGEST_LINE = 16 * limits.MB, 64 * limits.MB


def is_companion(file_name: str) -> bool:
    """
    >>> [is_companion(f"dewiki-20260201-{name}") for name in ("page_props.sql.gz", "pages-articles.xml.bz2")]
    [True, False]
    """
    return bool(PAGE_PROPS.search(file_name) or SITE_INFORMATION.search(file_name))


class _General(BaseModel):
    wikiid: str = ""
    linktrail: str = ""


class _Prefix(BaseModel):
    id: int
    name: str = Field(validation_alias=AliasChoices("name", "alias", "*"))
    canonical: str = ""


class _MagicWord(BaseModel):
    name: str
    aliases: list[str]


class _Query(BaseModel):
    general: _General = _General()
    namespaces: dict[str, _Prefix]
    namespacealiases: list[_Prefix] = []
    magicwords: list[_MagicWord] = []


class _SiteInformation(BaseModel):
    query: _Query


def informed(site: Site, companions: Sequence[Path]) -> Site:
    """The site with the aliases, switches and link trail that its site information gives."""
    # A wrong page_props file is refused before a long scan, though it is read only after it.
    for path in (path for path in companions if PAGE_PROPS.search(path.name)):
        next(_rows(path, site, silent), None)
    for path in sorted(path for path in companions if SITE_INFORMATION.search(path.name)):
        with unpacked(path) as file, reading(path):
            content = file.stream.read(LONGEST_SITE_INFORMATION)
        try:
            said = _SiteInformation.model_validate_json(composed(content.decode("utf-8-sig"))).query
            trail = _trail(said.general.linktrail) if said.general.linktrail else site.trail
        except (ValidationError, UnicodeDecodeError, regex.error) as error:
            raise Refusal(f"{path.name} is cut off, or is not a wiki's site information.") from error
        _check_wiki(path, said.general.wikiid, site)
        prefixes = {
            name: namespace_of(prefix.id)
            for prefix in (*said.namespaces.values(), *said.namespacealiases)
            for name in (prefix.name, prefix.canonical)
            if name and prefix.id
        }
        switches = {
            alias: MAGIC_WORDS[word.name]
            for word in said.magicwords
            for alias in word.aliases
            if alias and word.name in MAGIC_WORDS
        }
        site = dataclasses.replace(
            site, prefixes=site.prefixes | prefixes, switches=site.switches | switches, trail=trail
        )
    return site


def _trail(pattern: str) -> str:
    r"""The letters that MediaWiki's pattern lets into a link's trail.

    >>> _trail(r"/^([a-c\x{00E9}]+)(.*)$/sDu")
    'abcé'
    """
    body = re.sub(r"\\x\{(\w{1,6})\}", lambda code: "\\U" + code[1].zfill(8), pattern[1 : pattern.rfind("/")])
    trail = regex.compile(body)
    letters = (chr(code) for code in range(ord("A"), LAST_TRAILING))
    return "".join(letter for letter in letters if (found := trail.match(letter)) and any(found.groups()[:1]))


class PageProperties(NamedTuple):
    """Each array of pages holds the wiki's own page ids."""

    disambiguation_pages: Array
    hidden_categories: Array
    pages_with_items: Array
    items: Array  # the number of each one's Wikidata id
    described_pages: Array
    descriptions: Strings


def read_page_properties(
    companions: Sequence[Path], site: Site, report: Report = silent
) -> PageProperties | None:
    """None if there is no page_props file, or if it has no rows and so says nothing."""
    paths = sorted(path for path in companions if PAGE_PROPS.search(path.name))
    if len({path.name for path in paths}) > 1:
        raise Refusal(f"{paths[0].name} and {paths[-1].name} are both page_props files; give only one.")
    pieces = [_properties(rows) for path in paths[:1] for rows in _rows(path, site, report)]
    if not pieces:
        return None
    *numbers, descriptions = zip(*pieces, strict=True)
    return PageProperties._make([*map(np.concatenate, numbers), Strings.joined(descriptions)])


def _rows(path: Path, site: Site, report: Report) -> Iterator[list[tuple[bytes, bytes, bytes]]]:
    """The page, name and value of the rows that matter, some megabytes at a time."""

    def whole_lines() -> bytes:
        with reading(path):
            return file.stream.read(4 * limits.MB) + file.stream.readline(LONGEST_LINE)

    with unpacked(path) as file:
        head = last = lines = whole_lines()
        if b"`page_props`" not in head:
            raise Refusal(f"{path.name} is cut off, or is not an SQL dump of the table page_props.")
        database = re.search(rb"^-- Host: .*Database: (\w+)", head, re.MULTILINE)
        _check_wiki(path, database[1].decode() if database else "", site)
        has_rows = False
        while lines:
            report(f"Reading {path.name}", file.position(), path.stat().st_size, "bytes")
            if has_rows := has_rows or b"INSERT INTO `page_props`" in lines:
                yield ROW.findall(lines)
            last, lines = lines.rstrip() or last, whole_lines()
    ending = last.rpartition(b"\n")[2]
    is_signed_off = ending.startswith(b"-- Dump completed")  # as every file of mysqldump's is
    if not is_signed_off and (b"-- Server version" in head or not STATEMENT_END.search(ending[-20:])):
        raise Refusal(f"{path.name} is cut off: it ends before its last statement does.")


def _properties(rows: list[tuple[bytes, bytes, bytes]]) -> PageProperties:
    def numbers(values: Sequence[bytes]) -> Array:
        return np.fromiter(map(int, values), np.int64, len(values))

    items = [row for row in rows if row[1] == b"wikibase_item" and ITEM.fullmatch(row[2])]
    described = [row for row in rows if row[1] == b"wikibase-shortdesc"]
    values = (
        ESCAPE.sub(lambda found: b" " if found[1] in CONTROLS else found[1], row[2]) for row in described
    )
    return PageProperties(
        numbers([page for page, name, _ in rows if name == b"disambiguation"]),
        numbers([page for page, name, _ in rows if name == b"hiddencat"]),
        numbers([page for page, _, _ in items]),
        numbers([item[1:] for _, _, item in items]),
        numbers([page for page, _, _ in described]),
        Strings.of([value.decode(errors="replace").strip() for value in values]),
    )


def _check_wiki(path: Path, stated: str, site: Site) -> None:
    named = NAMED_WIKI.match(path.name)
    wiki = stated or (named[1] if named else "")
    # An old dump has no dbname, but its address begins as that would: en.wikipedia.org.
    host = re.match(r"https?://(([a-z]+)\.wik[a-z]+\.org)/", site.base)
    if wiki and (wiki != site.dbname if site.dbname else host and not wiki.startswith(f"{host[2]}wik")):
        raise Refusal(
            f"{path.name} belongs to {wiki}, but the dump is of {site.dbname or (host and host[1])}."
        )
