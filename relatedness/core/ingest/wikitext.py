"""Finding the links, template calls and redirects in wikitext."""

import re
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import (
    byte_set,
    copy_bytes,
    find_any,
    find_byte,
    find_word,
    literal,
    read_character,
    stands_at,
)
from relatedness.core.arrays.intrinsics import AHEAD, prefetch
from relatedness.core.arrays.kernels import Array, Bytes, Mask, Offsets, as_int, kernel, leaf
from relatedness.core.arrays.strings import Strings, hash_bytes
from relatedness.core.ingest.hidden import GAP
from relatedness.core.ingest.site import LAST_TRAILING

OPEN, CLOSE = literal("[["), literal("]]")
REDIRECT = re.compile(rb"\s*#(?i:redirect[a-z_\x80-\xff]*)[\s:]*\[\[")
ANY_REDIRECT = re.compile(REDIRECT.pattern + rb"|\s*#[A-Z_\x80-\xff]{8,}[\s:]*\[\[")
APOSTROPHE = ord("'")
LONGEST_LABEL = 255
ENDS_CALL = byte_set([GAP, *b"<>[]{}|"])
NOT_IN_TITLES = ENDS_CALL | byte_set(range(0x20))
BEFORE_ENTRY = byte_set(b"*#:; '\"")
THE, AN, A, SEE_ALSO = map(literal, ["the ", "an ", "a ", "see also"])
NOT_IN_LABELS = byte_set([GAP, *b"<{"])


class WrittenLinks(NamedTuple):
    """Positions in the texts' data. A link with no label of its own shows its target."""

    pages: Offsets
    target_starts: Offsets
    target_ends: Offsets
    label_starts: Offsets
    label_ends: Offsets
    trail_ends: Offsets  # the letters after the brackets, as in [[cello]]s, join the label
    hashes: Offsets  # of all that is written, from the target to the trail
    are_entries: Offsets  # 1 if it opens its line, as the entries of a disambiguation page do

    def take(self, chosen: Array) -> "WrittenLinks":
        return WrittenLinks(*(column[chosen] for column in self))

    def targets(self, texts: Strings) -> Strings:
        return Strings.cut(texts.data, self.target_starts, self.target_ends)

    def labels(self, texts: Strings) -> Strings:
        """As readers see them. A label that is built from markup, or is a whole passage, is left empty."""
        return Strings(*_labels(texts.data, self.label_starts, self.label_ends, self.trail_ends))


def find_links(texts: Strings, chosen: Mask | bool = True, trail: str = ascii_lowercase) -> WrittenLinks:
    r"""Every [[link]] of the chosen texts, in order.

    >>> texts = Strings.of(["Two [[cello]]s on a [[Barge|''boat'']], not [[a|an [[anvil]]]]"])
    >>> links = find_links(texts)
    >>> links.targets(texts).texts(), links.labels(texts).texts()
    (['cello', 'Barge', 'anvil'], ['cellos', 'boat', 'anvil'])
    >>> texts = Strings.of(["* The [[Moon]] of [[Earth]]\n* A [[car]] by Ford\n==See also==\n*[[Io]]"])
    >>> find_links(texts).are_entries.tolist()
    [1, 0, 0, 0]
    """
    is_trailing = np.zeros(LAST_TRAILING + 1, np.bool_)
    is_trailing[[ord(letter) for letter in trail]] = True
    return WrittenLinks(*_links(texts, np.flatnonzero(np.full(texts.size, chosen)), is_trailing))


def find_calls(texts: Strings) -> tuple[Offsets, Strings]:
    """The page and the name of every {{template}} call."""
    pages, starts, ends = _calls(texts).T
    return pages, Strings.cut(texts.data, starts, ends)


@kernel
def _links(texts: Strings, pages: Offsets, is_trailing: Mask) -> Array:
    # Like MediaWiki, cut the text at each [[, and let a link close only before the next cut.
    data, offsets = texts
    found, count = np.empty((8, 200_000), np.int64), 0
    for page in pages:
        first, end, lists_entries = offsets[page], offsets[page + 1], True
        while found.shape[1] - count < (end - first) // len("[[a]]"):
            found = np.hstack((found, found))
        cut = find_word(data, OPEN, first, end)
        while cut < end:
            label_start = start = cut + len(OPEN)
            cut = find_word(data, OPEN, start, end)
            label_end = target_end = find_any(data, NOT_IN_TITLES, start, cut)
            if target_end < cut and data[target_end] == ord("|"):
                label_start = target_end + 1
                label_end = find_word(data, CLOSE, label_start + 1, cut)
            if target_end > start and stands_at(data, label_end, cut, CLOSE):
                after = _trail_end(data, label_end + len(CLOSE), cut, is_trailing)
                line = _line_opened(data, first, start - len(OPEN), after, end)
                if lists_entries and line >= 0 and _follows_see_also(data, first, line):
                    lists_entries = False
                key, is_entry = as_int(hash_bytes(data, start, after)), as_int(lists_entries and line >= 0)
                for column, value in enumerate(
                    (page, start, target_end, label_start, label_end, after, key, is_entry)
                ):
                    found[column, count] = value
                count += 1
    return found[:, :count]


@leaf
def _trail_end(data: Bytes, at: int, end: int, is_trailing: Mask) -> int:
    while at < end:
        letter, after = read_character(data, at, end)
        if not is_trailing[min(letter, LAST_TRAILING)]:
            break
        at = after
    return at


@leaf
def _line_opened(data: Bytes, first: int, at: int, after: int, end: int) -> int:
    """Where the line starts that the link from `at` to `after` opens; or -1."""
    while at > first and data[at - 1] == APOSTROPHE:
        at -= 1
    # "A [[car]] by Ford" only describes a sense, but "A [[sailboat]]." is one.
    stands_alone = after + 1 >= end or data[after] != ord(" ") or data[after + 1] < ord("A")
    if _follows(data, first, at, THE):
        at -= len(THE)
    elif stands_alone and _follows(data, first, at, AN):
        at -= len(AN)
    elif stands_alone and _follows(data, first, at, A):
        at -= len(A)
    while at > first and BEFORE_ENTRY[data[at - 1]]:
        at -= 1
    return at if at == first or data[at - 1] == ord("\n") else -1


@leaf
def _follows(data: Bytes, first: int, at: int, letters: Bytes) -> bool:
    return at - len(letters) >= first and stands_at(data, at - len(letters), at, letters, True)


@leaf
def _follows_see_also(data: Bytes, first: int, at: int) -> bool:
    while at > first and data[at - 1] < ord("A"):
        at -= 1
    return _follows(data, first, at, SEE_ALSO)


@kernel
def _labels(data: Bytes, starts: Offsets, ends: Offsets, trail_ends: Offsets) -> tuple[Bytes, Offsets]:
    labels = np.empty((trail_ends - starts).sum(), np.uint8)
    offsets = np.zeros(len(starts) + 1, np.int64)
    for link in range(len(starts)):
        prefetch(data, starts[min(link + AHEAD, len(starts) - 1)])
        at, end, written = starts[link], ends[link], offsets[link]
        readable = trail_ends[link] - at <= LONGEST_LABEL
        while readable and at < end:
            byte = data[np.uint64(at)]
            # Two or more apostrophes are bold or italics. A label always has a bracket or bar on each side.
            if byte != APOSTROPHE or not (data[at - 1] == APOSTROPHE or data[at + 1] == APOSTROPHE):
                readable = not NOT_IN_LABELS[byte]
                labels[np.uint64(written)] = byte
                written += 1
            at += 1
        if readable:
            offsets[link + 1] = copy_bytes(data, end + len(CLOSE), trail_ends[link], labels, written)
        else:
            offsets[link + 1] = offsets[link]
    return labels[: offsets[-1]], offsets


@kernel
def _calls(texts: Strings) -> Array:
    data, offsets = texts
    found = np.empty((len(data) // len("{{a|") + 1, 3), np.int64)
    count = 0
    for page in range(len(offsets) - 1):
        end = offsets[page + 1]
        braces = find_byte(data, ord("{"), offsets[page], end)
        while braces < end:
            start = braces
            while start < end and data[start] == ord("{"):
                start += 1
            at = start
            # One brace opens a table, and three a parameter.
            if start - braces == 2:
                at = find_any(data, ENDS_CALL, at, end)
                if start < at < end and (data[at] == ord("|") or data[at] == ord("}")):
                    found[count, 0], found[count, 1], found[count, 2] = page, start, at
                    count += 1
            braces = find_byte(data, ord("{"), at, end)
    return found[:count]


def start_as_redirects(texts: Strings, in_any_language: Mask) -> Mask:
    """Whether each text starts with #REDIRECT, or where allowed with another #KEYWORD, and then a link."""
    heads = Strings.cut(
        texts.data, texts.offsets[:-1], np.minimum(texts.offsets[:-1] + 200, texts.offsets[1:])
    )
    found = heads.contains("#")
    for page in np.flatnonzero(found).tolist():
        pattern = ANY_REDIRECT if in_any_language[page] else REDIRECT
        found[page] = bool(pattern.match(heads.data[heads.offsets[page] : heads.offsets[page + 1]].data))
    return found
