"""Removing the wikitext in which MediaWiki sees no markup: comments, nowiki, formulas and code."""

import numpy as np

from relatedness.core.arrays.bytes import (
    byte_set,
    copy_bytes,
    find_any,
    find_byte,
    find_word,
    literal,
    stands_at,
)
from relatedness.core.arrays.kernels import Bytes, Mask, Offsets, kernel, leaf
from relatedness.core.arrays.strings import Strings, index_in

TAGS = Strings.of(
    """includeonly noinclude nowiki pre math chem ce syntaxhighlight source score timeline hiero graph
    templatedata mapframe maplink""".split()  # noqa: SIM905
)
INCLUDEONLY, NOINCLUDE = 0, 1
ENDS_NAME = byte_set([*range(0x21), *b"/<>"])
COMMENT_START, COMMENT_END, CLOSING = literal("<!--"), literal("-->"), literal("</")
# Stands where a tag was, as in MediaWiki, so that the text on its two sides does not join into markup.
GAP = 0x7F


def without_hidden(texts: Strings, transcluded: Mask) -> Strings:
    """Overwrites `texts`. A transcluded page is read as its callers see it.

    >>> texts = Strings.of(["a<!-- b -->c <noinclude>d</noinclude>"] * 2)
    >>> without_hidden(texts, np.array([False, True])).texts()
    ['ac <noinclude>d</noinclude>', 'ac ']
    """
    return Strings(*_without_hidden(texts, transcluded))


@leaf
def _tag_at(data: Bytes, at: int, end: int) -> int:
    after = find_any(data, ENDS_NAME, at, end)
    return index_in(TAGS, data, at, after) if after < end and data[after] != ord("<") else -1


@leaf
def _element_end(data: Bytes, tag: int, at: int, end: int) -> int:
    """Where the element that opens at `at` ends, or -1 if nothing closes it."""
    at = find_byte(data, ord(">"), at, end)
    if at < end and data[at - 1] == ord("/"):
        return at + 1
    at = find_word(data, CLOSING, at, end)
    while at < end and _tag_at(data, at + len(CLOSING), end) != tag:
        at = find_word(data, CLOSING, at + 1, end)
    at = find_byte(data, ord(">"), at, end)
    return at + 1 if at < end else -1


@kernel
def _without_hidden(texts: Strings, transcluded: Mask) -> tuple[Bytes, Offsets]:
    data, offsets = texts
    bounds = np.zeros(len(offsets), np.int64)
    written = 0
    for page in range(len(offsets) - 1):
        kept, end = offsets[page], offsets[page + 1]
        # One bit for each tag that is plain text here. An unclosed tag joins them, which keeps this linear.
        inert = 1 << (INCLUDEONLY if transcluded[page] else NOINCLUDE)
        at = find_byte(data, ord("<"), kept, end)
        while at < end:
            tag, after = _tag_at(data, at + 1, end), -1
            if stands_at(data, at, end, COMMENT_START):
                closing = find_word(data, COMMENT_END, at + len(COMMENT_START), end)
                after = min(closing + len(COMMENT_END), end)
            elif tag >= 0 and not inert >> tag & 1:
                after = _element_end(data, tag, at, end)
                if after < 0 and tag <= NOINCLUDE:
                    after = end
                elif after < 0:
                    inert |= 1 << tag
            if after >= 0:
                written, kept = copy_bytes(data, kept, at, data, written), after
                if tag > NOINCLUDE:
                    data[written] = GAP
                    written += 1
            at = find_byte(data, ord("<"), max(after, at + 1), end)
        bounds[page + 1] = written = copy_bytes(data, kept, end, data, written)
    return data[:written], bounds
