"""The running text of articles, as words: without templates, tables, references, files or other markup."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import find_byte, literal, stands_at, stands_at_in_any_case
from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Bytes, Ids, Offsets, kernel
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.site import Site
from relatedness.core.ingest.titles import decoded
from relatedness.core.text.tokens import split_sentences

# What can be open. LINK shows its label; the others show nothing once they are closed.
NOTHING, LINK, HIDDEN_LINK, WEB_LINK, TEMPLATE, TABLE, ELEMENT = range(7)
DEEPEST = 64
REF, GALLERY, HTTP, SLASHES = literal("ref"), literal("gallery"), literal("http"), literal("//")
IS_MARKUP = np.isin(np.arange(256), list(b"[]{}|<:'_"))
ENDS_ADDRESS = np.isin(np.arange(256), [*range(0x21), *b"[]{}|<"])


class Prose(NamedTuple):
    """Text i is `words[offsets[i]:offsets[i + 1]]`. A word is an index into `forms`, whatever its case."""

    forms: Strings
    words: Ids
    offsets: Offsets
    stands: Bytes  # beside `words`: how each stands in its sentence


def read_prose(texts: Strings, site: Site) -> Prose:
    written, offsets, stands = split_sentences(plain_text(texts), site.alphabet)
    words, firsts = Interner().add(site.alphabet.folded(written).hashes())
    return Prose(written.take(firsts), words, offsets, stands)


def plain_text(texts: Strings) -> Strings:
    """What a reader sees, and some stray punctuation.

    >>> wikitext = "{{Box|a={{b}}}}A '''cello'''<ref>Grove</ref> has [[String|string]]s.[[File:A.png|left]]"
    >>> plain_text(Strings.of([wikitext])).text(0).split()
    ['A', 'cello', 'has', 'strings.']
    """
    return decoded(Strings(*_plain_text(texts)))


@kernel
def _plain_text(texts: Strings) -> tuple[Bytes, Offsets]:
    data, offsets = texts
    out = np.empty(offsets[-1] - offsets[0], np.uint8)
    bounds = np.zeros(len(offsets), np.int64)
    for page in range(len(offsets) - 1):
        length = _strip(data[offsets[page] : offsets[page + 1]], out[bounds[page] :])
        bounds[page + 1] = bounds[page] + length
    return out[: bounds[-1]], bounds


@kernel
def _strip(text: Bytes, out: Bytes) -> int:
    """Copy everything, and on closing a construct go back to where it opened.

    So each byte is read once, and markup that is never closed stays text, as it does in MediaWiki.
    """
    kinds, opened_at = np.zeros(DEEPEST + 1, np.int64), np.zeros(DEEPEST + 1, np.int64)
    at = written = depth = 0
    while at < len(text):
        byte = text[at]
        if not IS_MARKUP[byte]:
            out[written] = byte
            at, written = at + 1, written + 1
            continue
        opens, closes, after = _markup_at(text, at, kinds[depth])
        if opens and depth < DEEPEST:
            depth += 1
            kinds[depth], opened_at[depth] = opens, written
        elif closes:
            level = depth
            while level and kinds[level] != closes:
                level -= 1
            if level:
                depth = level - 1
                written = written if closes == LINK else opened_at[level]
        elif byte == ord("|") and kinds[depth] == LINK:
            written = opened_at[depth]
        elif byte == ord(":") and stands_at(text, after, len(text), SLASHES):
            while written > opened_at[depth] and ord("a") <= out[written - 1] <= ord("z"):
                written -= 1
            while after < len(text) and not ENDS_ADDRESS[text[after]]:
                after += 1
        # Links and italics can end inside a word; other markup parts two words.
        if opens != LINK and closes != LINK and not (byte == ord("'") and after > at + 1):
            out[written] = byte if byte == ord("'") else ord(" ")
            written += 1
        at = after
    return written


@kernel
def _markup_at(text: Bytes, at: int, inside: int) -> tuple[int, int, int]:
    """What the markup at a position opens, what it closes, and where it ends."""
    end = len(text)
    byte, following = text[at], text[at + 1] if at + 1 < end else 0
    if byte == ord("["):
        if following == byte:
            return HIDDEN_LINK if _has_prefix(text, at + 2) else LINK, NOTHING, at + 2
        if stands_at(text, at + 1, end, HTTP) or stands_at(text, at + 1, end, SLASHES):
            return WEB_LINK, NOTHING, at + 1
    elif byte == ord("]"):
        if inside == WEB_LINK:
            return NOTHING, WEB_LINK, at + 1
        if following == byte:
            return NOTHING, LINK if inside == LINK else HIDDEN_LINK, at + 2
    elif byte == ord("{") and (following == byte or following == ord("|")):
        return TEMPLATE if following == byte else TABLE, NOTHING, at + 2
    elif following == ord("}") and (byte == ord("}") or (byte == ord("|") and inside != TEMPLATE)):
        return NOTHING, TEMPLATE if byte == ord("}") else TABLE, at + 2
    elif byte == ord("<"):
        return _tag_at(text, at)
    elif following == byte and (byte == ord("'") or byte == ord("_")):
        at += 1
        while at < end and (text[at] == byte or (byte == ord("_") and ord("A") <= text[at] <= ord("Z"))):
            at += 1
        return NOTHING, NOTHING, at
    return NOTHING, NOTHING, at + 1


@kernel
def _has_prefix(text: Bytes, start: int) -> bool:
    """Whether a link leads to a file, a category or another wiki, unlike `Star Trek: Voyager`."""
    at = start
    while at < len(text) and (not IS_MARKUP[text[at]] or text[at] == ord("_")):
        at += 1
    if at + 1 >= len(text) or text[at] != ord(":"):
        return False
    return text[at + 1] != ord(" ") or find_byte(text, ord(" "), start, at) == at


@kernel
def _tag_at(text: Bytes, start: int) -> tuple[int, int, int]:
    end = len(text)
    closing = start + 1 < end and text[start + 1] == ord("/")
    name = at = start + 1 + closing
    if name == end or not ord("a") <= text[name] | 0x20 <= ord("z"):
        return NOTHING, NOTHING, start + 1
    while at < end and text[at] != ord(">") and text[at] != ord("<"):
        at += 1
    if at == end or text[at] == ord("<"):
        return NOTHING, NOTHING, start + 1
    hides = stands_at_in_any_case(text, name, at, REF) or stands_at_in_any_case(text, name, at, GALLERY)
    kind = ELEMENT if hides and text[at - 1] != ord("/") else NOTHING
    return (NOTHING, kind, at + 1) if closing else (kind, NOTHING, at + 1)
