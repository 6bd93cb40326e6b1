"""What a reader sees of wikitext, without its templates, tables, references, files or other markup."""

import numpy as np

from relatedness.core.arrays.bytes import (
    byte_set,
    copy_bytes,
    find_any,
    find_byte,
    find_word,
    literal,
    stands_at,
    write_character,
)
from relatedness.core.arrays.kernels import Array, Bytes, Mask, Offsets, as_int, kernel, leaf
from relatedness.core.arrays.strings import Strings, index_in
from relatedness.core.ingest.hidden import GAP
from relatedness.core.ingest.site import Site
from relatedness.core.ingest.wikitext import APOSTROPHE
from relatedness.core.ingest.xml_parser import entity_at

# Left where markup stood. A seam shows nothing, a gap hides something, and a block ends a paragraph.
SEAM, BOLD, BLOCK = 0x01, 0x02, 0x0C

# What can be open. Those before TEMPLATE are templates that show some of their arguments.
NOTHING, FIRST, LAST, QUANTITY, DASH, TEMPLATE, LINK, FILE, WEB_LINK, LISTED, TABLE, VARIANT, TAG = range(13)
SHOWING = {
    FIRST: "lang-,nowrap,nobr,small,smaller,big,sc,mono,code,sup,sub,abbr,val,math,mvar,formatnum,num,nts,"
    "nihongo,polytonic,unicode,angbr,ill,iw,flag,仮リンク,読み仮名,нп,не перекладено",
    LAST: "lang,langx,transl,transliteration",
    QUANTITY: "convert,cvt",
    DASH: "snd,ndash,mdash,spaced ndash,spaced en dash",
}
TEMPLATES = Strings.of(",".join(SHOWING.values()).split(","))
TEMPLATE_KINDS = np.array([*(kind for kind, names in SHOWING.items() for _ in names.split(",")), TEMPLATE])
RANGES = Strings.of(["to", "and", "or", "by", "x", "-", "–"])
# Links with these prefixes stand in the text, unlike those to files, categories and other languages.
SISTERS = Strings.of(["", "w", "wikt", "wiktionary", "s", "wikisource", "q", "wikipedia"])
HIDING_TAGS = ["ref", "references", "gallery", "imagemap", "table", "div"]
TAGS = Strings.of([*HIDING_TAGS, *"br p li dd center blockquote h2 h3 h4 sup".split()])  # noqa: SIM905
REF, DIV, SUP = 0, len(HIDING_TAGS) - 1, TAGS.size - 1

DEEPEST = 64
ITALICS = 2, 5  # apostrophes, without and with bold
KIND, OPENED_AT, ARGUMENT_AT, ARGUMENTS = range(4)  # the columns of the stack of what is open
HTTP, SLASHES, FLOAT = literal("http"), literal("//"), literal("float")
IN_LANGUAGE, SPACED_DASH = literal("lang-"), literal(" – ")
IS_MARKUP = byte_set(b"[]{}|<:'_&")
OPENS_BOLD = byte_set(b' \n"]}>')  # elsewhere, bold may be a part of a word
ENDS_NAME = byte_set(b"[]{}|<:")
ENDS_ADDRESS = byte_set([*range(0x21), *b"[]{}|<"])


def plain_text(texts: Strings, chosen: Mask, site: Site) -> Strings:
    """The chosen texts, with the marks of headings and lists still at the start of their lines.

    >>> wikitext = "A ''cello'' ({{lang|it|violoncello}}) has [[String|string]]s."
    >>> plain_text(Strings.of([wikitext, wikitext]), np.array([True, False]), Site()).texts()
    ['A cello (violoncello) has strings.', '']
    """
    return Strings(*_plain_text(texts, chosen, Strings.of(list(site.prefixes))))


@kernel
def _plain_text(texts: Strings, chosen: Mask, prefixes: Strings) -> tuple[Bytes, Offsets]:
    data, offsets = texts
    out = np.empty(offsets[-1] - offsets[0], np.uint8)
    bounds, stack = np.zeros(len(offsets), np.int64), np.zeros((DEEPEST + 1, 4), np.int64)
    for page in range(len(chosen)):
        text = data[offsets[page] : offsets[page + chosen[page]]]
        bounds[page + 1] = bounds[page] + _strip(text, out[bounds[page] :], stack, prefixes)
    return out[: bounds[-1]], bounds


@leaf
def _strip(text: Bytes, out: Bytes, stack: Array, prefixes: Strings) -> int:
    """Copy everything, and on closing a construct go back to where it opened.

    So each byte is read once, and markup that is never closed stays text, as it does in MediaWiki.
    No step writes more than it reads.
    """
    at = written = depth = 0
    while at < len(text):
        byte = text[np.uint64(at)]
        if not IS_MARKUP[byte]:
            out[np.uint64(written)] = byte
            at, written = at + 1, written + 1
            continue
        inside = stack[depth, KIND]
        opens, closes, shown, after = _markup_at(text, at, inside, prefixes)
        if opens and depth < DEEPEST:
            depth += 1
            written -= opens == VARIANT and written > stack[depth - 1, ARGUMENT_AT]
            stack[depth, KIND], stack[depth, ARGUMENTS] = opens, 0
            stack[depth, OPENED_AT] = stack[depth, ARGUMENT_AT] = written
        elif closes:
            level = depth
            while level and max(stack[level, KIND], TEMPLATE) != closes:
                level -= 1
            if level:
                depth, kind = level - 1, stack[level, KIND]
                written = _close(out, written, stack, level)
                shown = NOTHING if kind < TEMPLATE else shown
        elif NOTHING < inside < TEMPLATE and (
            byte == ord("|") or (byte == ord(":") and not stack[depth, ARGUMENTS])
        ):
            written = _end_argument(out, written, stack, depth)
            shown = ord(" ") if written > stack[depth, OPENED_AT] else NOTHING
        elif byte == ord("|") and inside == LINK:
            written, shown = stack[depth, OPENED_AT], NOTHING
        elif byte == ord(":") and shown == GAP:
            while written > stack[depth, ARGUMENT_AT] and ord("a") <= out[written - 1] <= ord("z"):
                written -= 1
        if shown:
            written = write_character(out, written, shown)
        at = after
    return written


@leaf
def _close(out: Bytes, written: int, stack: Array, level: int) -> int:
    """Where the text ends once the construct at this level has been replaced by what it shows."""
    kind, start = stack[level, KIND], stack[level, OPENED_AT]
    if kind in (LINK, WEB_LINK):
        return written
    if kind == VARIANT:
        return _first_variant(out, start, written)
    if kind == DASH:
        return copy_bytes(SPACED_DASH, 0, len(SPACED_DASH), out, start)
    return _end_argument(out, written, stack, level) if kind < TEMPLATE else start


@leaf
def _end_argument(out: Bytes, written: int, stack: Array, level: int) -> int:
    """Keep the template's argument that has just been copied, or take it back."""
    kind, start, number = stack[level, KIND], stack[level, ARGUMENT_AT], stack[level, ARGUMENTS]
    is_named = find_byte(out, ord("="), start, written) < written
    stack[level, ARGUMENTS] += not is_named
    if is_named or not number or (kind != LAST and number > (2 if kind == QUANTITY else 1)):
        return start
    if kind == LAST:
        written = copy_bytes(out, start + (number > 1), written, out, stack[level, OPENED_AT])
    elif kind == QUANTITY and index_in(RANGES, out, start + 1, written) >= 0:
        stack[level, ARGUMENTS] = 1
    stack[level, ARGUMENT_AT] = written
    return written


@leaf
def _first_variant(out: Bytes, start: int, end: int) -> int:
    """Of `-{zh-cn:A;zh-tw:B}-` keep A. With a flag other than A or R, it is a rule that shows nothing."""
    first, bar = start, find_byte(out, ord("|"), start, end)
    if bar < end:
        first = bar + 1 if out[start] == ord("A") or out[start] == ord("R") else end
    colon = find_byte(out, ord(":"), first, end)
    if colon < end and colon - first <= len(" zh-hans ") and out[first] < 0x80:
        first, end = colon + 1, find_byte(out, ord(";"), colon, end)
    return copy_bytes(out, first, end, out, start)


@leaf
def _markup_at(text: Bytes, at: int, inside: int, prefixes: Strings) -> tuple[int, int, int, int]:
    """What the markup at a position opens, what it closes, the character that it leaves, and its end."""
    end = len(text)
    byte, following = as_int(text[at]), text[at + 1] if at + 1 < end else 0
    if byte == ord("["):
        if following == byte:
            kind, label = _link_at(text, at + 2, prefixes)
            return kind, NOTHING, NOTHING, label
        if stands_at(text, at + 1, end, HTTP) or stands_at(text, at + 1, end, SLASHES):
            # In a list, such a link is a reference and not a part of a sentence.
            listed = at > 1 and (text[at - 1] == ord("*") or text[at - 2] == ord("*"))
            label = find_any(text, ENDS_ADDRESS, at + 1, end)
            label += label < end and text[label] == ord(" ")
            return LISTED if listed else WEB_LINK, NOTHING, SEAM, label
        if _footnote_end(text, at) > at:
            return NOTHING, NOTHING, SEAM, _footnote_end(text, at)
    elif byte == ord("]"):
        if inside in (WEB_LINK, LISTED):
            return NOTHING, inside, GAP if inside == LISTED else SEAM, at + 1
        if following == byte:
            return (NOTHING, LINK, NOTHING, at + 2) if inside == LINK else (NOTHING, FILE, SEAM, at + 2)
    elif byte == ord("{"):
        if following == byte:
            return _template_at(text, at + 2), NOTHING, NOTHING, at + 2
        if following == ord("|"):
            return TABLE, NOTHING, BLOCK, at + 2
        if at and text[at - 1] == ord("-"):
            return VARIANT, NOTHING, NOTHING, at + 1
    elif byte == ord("}"):
        if inside == VARIANT and following == ord("-"):
            return NOTHING, VARIANT, NOTHING, at + 2
        if following == byte:
            return NOTHING, TEMPLATE, GAP, at + 2
    elif byte == ord("|") and following == ord("}") and not NOTHING < inside <= TEMPLATE:
        return NOTHING, TABLE, BLOCK, at + 2
    elif byte == ord("<"):
        return _tag_at(text, at)
    elif byte == ord("&"):
        character, after = entity_at(text, at, end)
        return NOTHING, NOTHING, character, after
    elif byte == ord(":") and stands_at(text, at + 1, end, SLASHES):
        return NOTHING, NOTHING, GAP, find_any(text, ENDS_ADDRESS, at + 1, end)
    elif following == byte and (byte == ord("'") or byte == ord("_")):
        after = at + 2
        while after < end and (text[after] == byte or (byte == ord("_") and _is_in_switch(text, at, after))):
            after += 1
        if byte == ord("_"):
            return NOTHING, NOTHING, SEAM, after
        if after - at in ITALICS and _is_hatnote(text, at, after):
            return NOTHING, NOTHING, ord(":"), after
        opens_bold = after - at > 2 and (not at or OPENS_BOLD[text[at - 1]])
        return NOTHING, NOTHING, BOLD if opens_bold else NOTHING, after
    return NOTHING, NOTHING, byte, at + 1


@leaf
def _is_in_switch(text: Bytes, start: int, at: int) -> bool:
    """Whether a byte goes on a word like __NOTOC__, in any script, before its closing underscores."""
    closed = at > start + 3 and text[at - 1] == text[at - 2] == ord("_")
    return not closed and (ord("A") <= text[at] <= ord("Z") or text[at] >= 0x80)


@leaf
def _is_hatnote(text: Bytes, at: int, after: int) -> bool:
    """A whole line in italics is a note to the reader, and is marked like an indented one."""
    if at and text[at - 1] != ord("\n"):
        return False
    end = find_byte(text, ord("\n"), at, len(text))
    at, run = after, 0
    while at < end and run not in ITALICS:
        at = start = find_byte(text, APOSTROPHE, at, end)
        while at < end and text[at] == APOSTROPHE:
            at += 1
        run = at - start
    return at >= end - len(". ")


@leaf
def _footnote_end(text: Bytes, start: int) -> int:
    """Where a mark like [12] ends; `start` if there is none."""
    at = start + 1
    while at < min(start + 4, len(text)) and ord("0") <= text[at] <= ord("9"):
        at += 1
    return at + 1 if start + 1 < at < len(text) and text[at] == ord("]") else start


@leaf
def _template_at(text: Bytes, start: int) -> int:
    in_language = stands_at(text, start, len(text), IN_LANGUAGE, True)
    end = start + len(IN_LANGUAGE) if in_language else find_any(text, ENDS_NAME, start, len(text))
    return TEMPLATE_KINDS[index_in(TEMPLATES, text, start, end)]


@leaf
def _link_at(text: Bytes, start: int, prefixes: Strings) -> tuple[int, int]:
    """Whether a link shows its label, as `Star Trek: Voyager` does and `File:A.png` not; and its start."""
    colon = find_any(text, ENDS_NAME, start, len(text))
    if colon + 1 >= len(text) or text[colon] != ord(":"):
        return LINK, start
    if index_in(SISTERS, text, start, colon) >= 0:
        return LINK, colon + 1
    is_title = text[colon + 1] == ord(" ") and index_in(prefixes, text, start, colon) < 0
    return LINK if is_title else FILE, start


@leaf
def _tag_at(text: Bytes, start: int) -> tuple[int, int, int, int]:
    end = len(text)
    closing = start + 1 < end and text[start + 1] == ord("/")
    name = at = start + 1 + closing
    while at < end and (
        ord("a") <= text[at] | 0x20 <= ord("z") or (at > name and ord("1") <= text[at] <= ord("6"))
    ):
        at += 1
    tag, has_name = index_in(TAGS, text, name, at), at > name
    while has_name and at < end and text[at] != ord(">") and text[at] != ord("<"):
        at += 1
    if not has_name or at == end or text[at] == ord("<"):
        return NOTHING, NOTHING, ord("<"), start + 1
    shown = BLOCK if REF < tag < SUP else SEAM
    if tag == SUP and not closing and start and ord("0") <= text[start - 1] <= ord("9"):
        shown = ord("^")
    hides = 0 <= tag <= DIV and text[at - 1] != ord("/")
    if hides and closing:
        return NOTHING, TAG + tag, shown, at + 1
    hides &= tag != DIV or find_word(text, FLOAT, name, at) < at
    return TAG + tag if hides else NOTHING, NOTHING, shown, at + 1
