"""The pages in a chunk of MediaWiki's XML export, of any schema from 0.3 to 0.11.

An export escapes every `<` in its content, so tags can be found without an XML parser.
"""

from html.entities import name2codepoint
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import (
    byte_set,
    copy_bytes,
    find_any,
    find_byte,
    read_word,
    write_character,
)
from relatedness.core.arrays.kernels import Array, Bytes, Mask, Offsets, as_int, kernel, leaf
from relatedness.core.arrays.strings import Strings, index_in
from relatedness.core.ingest.site import NAMESPACES

TAGS = Strings.of(
    ["title", "ns", "id", "timestamp", "text", "redirect", "page", "/page", "content", "/content"]
)
TITLE, NAMESPACE, ID, TIMESTAMP, TEXT, REDIRECT, PAGE, PAGE_END, SLOT, SLOT_END = range(TAGS.size)
FIELDS = REDIRECT + 1
ENDS_NAME = byte_set(b" \t\r\n/<>")
# The export's own entities come first, since they are looked for in order. Wikitext may have any of HTML's.
ENTITIES = {
    "quot": ord('"'),
    "lt": ord("<"),
    "gt": ord(">"),
    "amp": ord("&"),
    "apos": ord("'"),
} | name2codepoint
ENTITY_NAMES = np.array(list(ENTITIES), "S8").view("<u8")
ENTITY_CHARACTERS = np.array(list(ENTITIES.values()))
SHORTEST_PAGE = len("<page><title></page>")


class Corrupt(ValueError):
    """The chunk is not a sequence of pages."""


class ExportedPages(NamedTuple):
    titles: Strings
    ids: Array  # 0 where a page has none
    texts: Strings  # of the last revision
    redirects: Strings  # the target, where the schema gives it
    marked_as_redirect: Mask
    states_namespace: Mask
    in_main_namespace: Mask
    last_edit: str
    text_bytes: int  # also of the pages that were skipped


def read_pages(chunk: Bytes) -> ExportedPages:
    """Overwrites the chunk, which then holds the texts. Talk, user and other such pages are skipped."""
    spans, sound = _field_spans(chunk)
    if not sound or find_byte(chunk, 0, 0, len(chunk)) < len(chunk):
        raise Corrupt("its pages are not well-formed XML")
    starts, ends = np.ascontiguousarray(spans.transpose(2, 1, 0))

    def field(tag: int) -> Strings:
        data, offsets = Strings.cut(chunk, starts[tag], ends[tag])
        return Strings(*_unescape(data, offsets[:-1], offsets[1:]))

    times, text_bytes = field(TIMESTAMP), int((ends[TEXT] - starts[TEXT]).sum())
    namespaces = _numbers(chunk, starts[NAMESPACE], ends[NAMESPACE])
    kept = np.isin(namespaces, list(NAMESPACES))
    starts, ends = starts.compress(kept, axis=1), ends.compress(kept, axis=1)
    titles, redirects = field(TITLE), field(REDIRECT)
    try:
        titles.data.tobytes().decode()
    except UnicodeDecodeError as error:
        raise Corrupt("its titles are not UTF-8") from error
    dated = times.offsets[:-1][times.lengths() >= 10]
    dates = Strings.cut(times.data, dated, dated + 10).data.view("S10")
    return ExportedPages(
        titles=titles,
        ids=_numbers(chunk, starts[ID], ends[ID]),
        texts=Strings(*_unescape(chunk, starts[TEXT], ends[TEXT])),
        redirects=redirects,
        marked_as_redirect=starts[REDIRECT] > 0,
        states_namespace=starts[NAMESPACE] > 0,
        in_main_namespace=(starts[NAMESPACE] > 0) & (namespaces[kept] == 0),
        last_edit=max(dates.tolist(), default=b"").decode(errors="replace"),
        text_bytes=text_bytes,
    )


@kernel
def _numbers(chunk: Bytes, starts: Offsets, ends: Offsets) -> Offsets:
    numbers = np.zeros(len(starts), np.int64)
    for index in range(len(starts)):
        for at in range(starts[index], ends[index]):
            if ord("0") <= chunk[at] <= ord("9"):
                numbers[index] = 10 * numbers[index] + chunk[at] - ord("0")
    return numbers


@kernel
def _field_spans(chunk: Bytes) -> tuple[Array, bool]:
    """Where each field of each page starts and ends (0 if it is absent), and whether the pages nest well."""
    size = len(chunk)
    spans = np.empty((size // SHORTEST_PAGE + 1, FIELDS, 2), np.int64)
    pages, in_page, in_slot = 0, False, False
    at = find_byte(chunk, ord("<"), 0, size) + 1
    while at < size:
        tag = index_in(TAGS, chunk, at, find_any(chunk, ENDS_NAME, at + 1, size))
        following = find_byte(chunk, ord("<"), at, size)
        if tag == PAGE and not in_page:
            in_page = True
            spans[pages] = 0
        elif tag == PAGE_END and in_page and spans[pages, TITLE, 0] > 0:
            pages, in_page = pages + 1, False
        elif tag in (PAGE, PAGE_END) or (tag >= 0 and not in_page):
            return spans[:pages], False
        elif tag >= SLOT:
            # The other slots of a revision hold structured data, and have a <text> too.
            in_slot = tag == SLOT
        elif tag == REDIRECT:
            start = min(find_byte(chunk, ord('"'), at, following) + 1, following)
            spans[pages, tag, 0], spans[pages, tag, 1] = start, find_byte(chunk, ord('"'), start, following)
        elif (
            tag >= 0 and not in_slot and not (tag == ID and spans[pages, ID, 0] + spans[pages, TIMESTAMP, 0])
        ):
            start = min(find_byte(chunk, ord(">"), at, following) + 1, following)
            spans[pages, tag, 0] = start
            spans[pages, tag, 1] = start if chunk[start - 2] == ord("/") else following
        at = following + 1
    return spans[:pages], not in_page


@leaf
def entity_at(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """The character that an entity stands for, and where it ends. Anything else is a plain `&`."""
    longest = min(at + len("&thetasym;"), end)
    semicolon = find_byte(data, ord(";"), at, longest)
    if at + 1 < semicolon < longest:
        name = read_word(data, at + 1, semicolon)
        for entity in range(len(ENTITY_NAMES)):
            if ENTITY_NAMES[entity] == name:
                return ENTITY_CHARACTERS[entity], semicolon + 1
    if at + 3 < end and data[at + 1] == ord("#"):
        base, character = 16 if data[at + 2] == ord("x") else 10, 0
        for position in range(at + 2 + (base == 16), min(at + 12, end)):
            byte = as_int(data[position])
            if byte == ord(";") and 0 < character <= 0x10FFFF:
                return character, position + 1
            digit = byte - ord("0") if byte <= ord("9") else (byte | 0x20) - ord("a") + 10
            if not 0 <= digit < base:
                break
            character = character * base + digit
    return ord("&"), at + 1


@kernel
def _unescape(data: Bytes, starts: Offsets, ends: Offsets) -> tuple[Bytes, Offsets]:
    """Move the spans to the front of `data`, with their entities replaced. They never grow."""
    offsets = np.zeros(len(starts) + 1, np.int64)
    written = 0
    for index in range(len(starts)):
        at, end = starts[index], ends[index]
        while at < end:
            entity = find_byte(data, ord("&"), at, end)
            written, at = copy_bytes(data, at, entity, data, written), entity
            if at < end:
                character, at = entity_at(data, at, end)
                written = write_character(data, written, character)
        offsets[index + 1] = written
    return data[:written], offsets
