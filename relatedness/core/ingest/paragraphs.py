"""The paragraphs of a plain text that are worth quoting: no headings, notes, captions or bare lists."""

import numpy as np

from relatedness.core.arrays.bytes import (
    byte_set,
    copy_bytes,
    find_byte,
    find_word,
    literal,
    read_character,
    write_character,
)
from relatedness.core.arrays.kernels import Bytes, Offsets, as_int, kernel, leaf
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.hidden import GAP
from relatedness.core.ingest.plain_text import BLOCK, BOLD, SEAM
from relatedness.core.text.sentences import CLOSERS, STOPS

OTHER, SPACE, SILENT, HIDDEN, OPENING, CLOSING, SEMICOLON, COMMA, DEBRIS, LINE_END = range(10)
ROLES = np.zeros(0x10000, np.uint8)
for _role, _characters in {
    SPACE: " \t\r\xa0\u2002\u2003\u2009",
    SILENT: f"{SEAM:c}{BOLD:c}\xad\u200b\u200e\u200f\ufeff",
    HIDDEN: chr(GAP),
    OPENING: "(（",
    CLOSING: ")）",
    SEMICOLON: ";；",
    COMMA: ",.、",
    DEBRIS: "|{}",
    LINE_END: f"\n{BLOCK:c}",
}.items():
    ROLES[[ord(character) for character in _characters]] = _role
# The first bytes of the characters that have a role. Spaces are too common for that slow path.
NEEDS_CARE = byte_set(chr(code).encode()[0] for code in np.flatnonzero(ROLES) if code != 0x20)
IS_STOP, IS_CLOSER = (np.isin(np.arange(0x10000), list(map(ord, marks))) for marks in (STOPS, CLOSERS))
IS_BULLET, IS_ASIDE, IS_DEBRIS = byte_set(b"*#"), byte_set(b"=:;!-"), byte_set(b",.)]")
ELLIPSIS, BLANK, ISBN, INNER_STOP = ord("…"), ord(" "), literal("ISBN"), literal(". ")
THAI_AND_LAO = 0x0E00, 0x0EFF
SHORTEST, FULL_LINE, LONGEST_PREAMBLE = 12, 60, 600  # in bytes


def readable(plain: Strings) -> Strings:
    r"""Each paragraph on a line. An ellipsis stands where a formula or template was inside a sentence.

    What precedes the paragraph with the subject in bold is dropped. If a list comes first, the first line
    is empty.

    >>> readable(Strings.of(["== Size ==\nIt  (\x7f) is \x7f long\x01.\x7f\n* Viola\nSee also"])).texts()
    ['It is … long.']
    """
    return Strings(*_readable(plain))


@kernel
def blank_notes(plain: Strings) -> None:
    """Overwrite the indented lines before each text's first paragraph, which are about other articles."""
    data, offsets = plain
    for page in range(len(offsets) - 1):
        at, end = offsets[page], offsets[page + 1]
        while at < end and (data[at] <= BLANK or data[at] == GAP or data[at] == ord(":")):
            if data[at] == ord(":"):
                data[at : find_byte(data, ord("\n"), at, end)] = BLANK
            at += 1


@kernel
def _readable(plain: Strings) -> tuple[Bytes, Offsets]:
    data, offsets = plain
    # An ellipsis takes three bytes; memory that is never written costs nothing.
    out = np.empty(3 * (offsets[-1] - offsets[0]) + 1, np.uint8)
    bounds = np.zeros(len(offsets), np.int64)
    for page in range(len(offsets) - 1):
        bounds[page + 1] = _copy_prose(data, offsets[page], offsets[page + 1], out, bounds[page])
    return out[: bounds[-1]], bounds


@leaf
def _copy_prose(data: Bytes, at: int, end: int, out: Bytes, begun: int) -> int:
    written, has_subject = begun, False
    while at < end:
        while at < end and data[at] != BOLD and (data[at] <= BLANK or data[at] == GAP):
            at += 1
        is_item, is_aside = at < end and IS_BULLET[data[at]], at < end and IS_ASIDE[data[at]]
        while is_item and at < end and (IS_BULLET[data[at]] or data[at] == BLANK or data[at] == ord(":")):
            at += 1
        has_subject |= is_aside and data[at] == ord("=") and written > begun
        source, start = at, written + 1
        at, finish = _copy_paragraph(data, at, end, out, start, not (is_item or is_aside))
        if (
            is_aside
            or finish - start < SHORTEST
            or IS_DEBRIS[out[start]]
            or (is_item and data[source] == GAP)
        ):
            continue
        bold = at if has_subject or (is_item and written > begun) else find_byte(data, BOLD, source, at)
        if _is_sentence(out, start, finish) if is_item else _is_prose(out, start, finish, bold - source < 8):
            out[written] = ord("\n")
            has_subject |= bold < at
            names_subject = bold < min(at, source + 2 * FULL_LINE) and start - begun < LONGEST_PREAMBLE
            is_opening = names_subject or (written == begun and not is_item)
            written = copy_bytes(out, start, finish, out, begun) if is_opening else finish
    return written


@leaf
def _copy_paragraph(
    data: Bytes, at: int, end: int, out: Bytes, start: int, may_wrap: bool
) -> tuple[int, int]:
    """Where the paragraph ends in `data`, and its tidy copy in `out`. One with stray markup is left empty.

    A part of a bracket that has lost something, as a pronunciation has, is dropped whole.
    """
    written, line, is_clean, spaced = start, at, True, True
    bracket = part = -1
    is_lacking = False
    while at < end:
        character = as_int(data[np.uint64(at)])
        if not NEEDS_CARE[character]:
            out[np.uint64(written)] = character
            written += not (spaced & (character == BLANK))
            at, spaced = at + 1, character == BLANK
            continue
        character, at = read_character(data, at, end)
        role = ROLES[character] if character < len(ROLES) else OTHER
        if role == LINE_END:
            if character == BLOCK or not may_wrap or not _goes_on(data, line, at, end, bracket >= 0):
                break
            role, line = SPACE, at
        if role == SPACE:
            character = 0 if spaced else BLANK
        elif role == SILENT:
            character = 0
        elif role == HIDDEN:
            is_lacking |= spaced or written == part or _ends_with(out, start, written, ord(":"))
            follows_word = spaced and written > start + 1 and not _ends_sentence(out, start, written - 1)
            character = ELLIPSIS if follows_word and not _ends_with(out, start, written - 1, ELLIPSIS) else 0
        elif role == OPENING and bracket < 0:
            bracket, part, is_lacking = written, written + (1 if character < 0x80 else 3), False
        elif role in (CLOSING, SEMICOLON) and bracket >= 0:
            written = part if is_lacking else written
            is_empty = written - bracket <= (1 if out[bracket] < 0x80 else 3)
            part, is_lacking = written, False
            if role == CLOSING:
                written, bracket, part = bracket if is_empty else written, -1, -1
                written -= written > start and out[written - 1] == BLANK
            if is_empty:
                spaced = role == SEMICOLON or written == start
                continue
        elif role == COMMA and spaced and written > start and (at == end or data[at] <= BLANK):
            written -= out[written - 1] == BLANK
        is_clean &= role != DEBRIS
        if character:
            written, spaced = write_character(out, written, character), character == BLANK or role == OPENING
    written -= written > start and out[written - 1] == BLANK
    return at, written if is_clean else start


@leaf
def _goes_on(data: Bytes, line: int, at: int, end: int, in_bracket: bool) -> bool:
    """Whether the line at `at` continues a sentence, so that the one before is no heading or caption."""
    if at == end or data[at] < BLANK or data[at] == GAP or IS_BULLET[data[at]] or IS_ASIDE[data[at]]:
        return False
    is_full = at - line > FULL_LINE and not _ends_sentence(data, line, at - 1)
    return in_bracket or is_full or ord("a") <= data[at] <= ord("z") or data[at] == ord("(")


@leaf
def _last_character(text: Bytes, start: int, end: int) -> tuple[int, int]:
    """The character before `end`, and where it starts."""
    at = end - 1
    while at > max(start, end - 4) and text[at] & 0xC0 == 0x80:
        at -= 1
    return min(read_character(text, at, end)[0], 0xFFFF) if at >= start else 0, at


@leaf
def _ends_with(text: Bytes, start: int, end: int, character: int) -> bool:
    return _last_character(text, start, end)[0] == character


@leaf
def _ends_sentence(text: Bytes, start: int, end: int) -> bool:
    for _ in range(8):
        last, end = _last_character(text, start, end)
        if not (IS_CLOSER[last] or ROLES[last] in (SPACE, SILENT, HIDDEN)):
            break
    return IS_STOP[last]


@leaf
def _is_prose(out: Bytes, start: int, end: int, opens_in_bold: bool) -> bool:
    """A caption or a row of links has no full stop, but neither has Thai, nor a sentence that a list ends."""
    if _ends_sentence(out, start, end):
        return True
    last = _last_character(out, start, end)[0]
    if last == ord(":") or (opens_in_bold and last >= ord("a")) or THAI_AND_LAO[0] <= last <= THAI_AND_LAO[1]:
        return end - start > FULL_LINE // 2
    return end - start > 2 * FULL_LINE and (opens_in_bold or find_word(out, INNER_STOP, start, end) < end)


@leaf
def _is_sentence(out: Bytes, start: int, end: int) -> bool:
    """Of an item in a list. One in a bibliography ends with a number, or has a stop early on."""
    is_reference = (
        ord("0") <= out[end - 2] <= ord("9")
        or find_word(out, ISBN, start, end) < end
        or find_byte(out, ord("."), start, end) < min(start + FULL_LINE, end - 2)
    )
    return _ends_sentence(out, start, end) and end - start > FULL_LINE // 2 and not is_reference
