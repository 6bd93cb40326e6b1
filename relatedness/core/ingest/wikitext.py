"""Finding the links, template calls and redirects in wikitext."""

from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import (
    copy_bytes,
    find_byte,
    find_word,
    literal,
    read_character,
    stands_at,
    stands_at_in_any_case,
)
from relatedness.core.arrays.kernels import Array, Bytes, Mask, Offsets, kernel, leaf
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.hidden import GAP
from relatedness.core.ingest.site import LAST_TRAILING

OPEN, CLOSE, REDIRECT = literal("[["), literal("]]"), literal("redirect")
APOSTROPHE = ord("'")
LONGEST_LABEL = 255
NOT_IN_TITLES = np.isin(np.arange(256), [*range(0x20), GAP, *b"<>[]{}|"])
BEFORE_ENTRY = np.isin(np.arange(256), list(b"*#:; '\""))
THE, AN, SEE_ALSO = literal("the "), literal("an "), literal("see also")
NOT_IN_LABELS = np.isin(np.arange(256), [GAP, *b"<{"])


class WrittenLinks(NamedTuple):
    """Positions in the texts' data. A link with no label of its own shows its target."""

    pages: Offsets
    target_starts: Offsets
    target_ends: Offsets
    label_starts: Offsets
    label_ends: Offsets
    trail_ends: Offsets  # the letters after the brackets, as in [[cello]]s, join the label

    def take(self, chosen: Array) -> "WrittenLinks":
        return WrittenLinks(*(column[chosen] for column in self))

    def targets(self, texts: Strings) -> Strings:
        return Strings.cut(texts.data, self.target_starts, self.target_ends)

    def labels(self, texts: Strings) -> Strings:
        """As readers see them. A label that is built from markup, or is a whole passage, is left empty."""
        return Strings(*_labels(texts.data, self.label_starts, self.label_ends, self.trail_ends))

    def are_entries(self, texts: Strings) -> Mask:
        r"""Whether each link opens its line, as the entries of a disambiguation page do.

        >>> texts = Strings.of(["* The [[Moon]] of [[Earth]]\n* A [[car]] by Ford\n==See also==\n*[[Io]]"])
        >>> find_links(texts).are_entries(texts).tolist()
        [True, False, False, False]
        """
        return _are_entries(texts, self.pages, self.target_starts, self.trail_ends)


def find_links(texts: Strings, trail: str = ascii_lowercase) -> WrittenLinks:
    """Every [[link]], in order.

    >>> texts = Strings.of(["Two [[cello]]s on a [[Barge|''boat'']], not [[a|an [[anvil]]]]"])
    >>> links = find_links(texts)
    >>> links.targets(texts).texts(), links.labels(texts).texts()
    (['cello', 'Barge', 'anvil'], ['cellos', 'boat', 'anvil'])
    """
    is_trailing = np.zeros(LAST_TRAILING + 1, np.bool_)
    is_trailing[[ord(letter) for letter in trail]] = True
    return WrittenLinks(*_links(texts, is_trailing))


def find_calls(texts: Strings) -> tuple[Offsets, Strings]:
    """The page and the name of every {{template}} call."""
    pages, starts, ends = _calls(texts).T
    return pages, Strings.cut(texts.data, starts, ends)


@leaf
def _count(data: Bytes, wanted: int) -> np.int32:
    count = np.int32(0)
    for at in range(len(data)):
        count = np.int32(count + (data[at] == wanted))
    return count


@kernel
def _links(texts: Strings, is_trailing: Mask) -> Array:
    # Like MediaWiki, cut the text at each [[, and let a link close only before the next cut.
    data, offsets = texts
    found = np.empty((6, _count(data, OPEN[0]) // len(OPEN)), np.int64)
    count = 0
    for page in range(len(offsets) - 1):
        end = offsets[page + 1]
        cut = find_word(data, OPEN, offsets[page], end)
        while cut < end:
            label_start = target_end = start = cut + len(OPEN)
            cut = find_word(data, OPEN, start, end)
            while target_end < cut and not NOT_IN_TITLES[data[np.uint64(target_end)]]:
                target_end += 1
            label_end = target_end
            if target_end < cut and data[target_end] == ord("|"):
                label_start = target_end + 1
                label_end = find_word(data, CLOSE, label_start + 1, cut)
            if target_end > start and stands_at(data, label_end, cut, CLOSE):
                trail_end = label_end + len(CLOSE)
                while trail_end < cut:
                    letter, after = read_character(data, trail_end, cut)
                    if not is_trailing[min(letter, LAST_TRAILING)]:
                        break
                    trail_end = after
                for column, value in enumerate((page, start, target_end, label_start, label_end, trail_end)):
                    found[column, count] = value
                count += 1
    return found[:, :count]


@kernel
def _are_entries(texts: Strings, pages: Offsets, starts: Offsets, ends: Offsets) -> Mask:
    data, offsets = texts
    found = np.zeros(len(pages), np.bool_)
    closed = -1  # the last page in which "See also" has been passed
    for link, page in enumerate(pages):
        first, at = offsets[page], starts[link] - len(OPEN)
        while at > first and data[at - 1] == APOSTROPHE:
            at -= 1
        # "A [[car]] by Ford" only describes a sense, but "A [[sailboat]]." is one.
        after = ends[link]
        stands_alone = after + 1 >= offsets[page + 1] or data[after] != ord(" ") or data[after + 1] < ord("A")
        if at - len(THE) >= first and stands_at_in_any_case(data, at - len(THE), at, THE):
            at -= len(THE)
        elif stands_alone and at - len(AN) >= first and stands_at_in_any_case(data, at - len(AN), at, AN):
            at -= len(AN)
        elif stands_alone and at - 2 >= first and data[at - 2] | 0x20 == AN[0] and data[at - 1] == ord(" "):
            at -= 2
        while at > first and BEFORE_ENTRY[data[at - 1]]:
            at -= 1
        if page != closed and (at == first or data[at - 1] == ord("\n")):
            found[link] = not _follows_see_also(data, first, at)
            closed = closed if found[link] else page
    return found


@leaf
def _follows_see_also(data: Bytes, first: int, at: int) -> bool:
    while at > first and data[at - 1] < ord("A"):
        at -= 1
    return at - len(SEE_ALSO) >= first and stands_at_in_any_case(data, at - len(SEE_ALSO), at, SEE_ALSO)


@kernel
def _labels(data: Bytes, starts: Offsets, ends: Offsets, trail_ends: Offsets) -> tuple[Bytes, Offsets]:
    labels = np.empty((trail_ends - starts).sum(), np.uint8)
    offsets = np.zeros(len(starts) + 1, np.int64)
    for link in range(len(starts)):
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
                while at < end and (data[at] < ord(" ") or not NOT_IN_TITLES[data[at]]):
                    at += 1
                if start < at < end and (data[at] == ord("|") or data[at] == ord("}")):
                    found[count, 0], found[count, 1], found[count, 2] = page, start, at
                    count += 1
            braces = find_byte(data, ord("{"), at, end)
    return found[:count]


@kernel
def start_as_redirects(texts: Strings, in_any_language: Mask) -> Mask:
    """Whether each text starts with #REDIRECT, or where allowed with another #KEYWORD, and then a link."""
    data, offsets = texts
    found = np.zeros(len(offsets) - 1, np.bool_)
    for page in range(len(found)):
        at, end = offsets[page], offsets[page + 1]
        while at < end and data[at] <= ord(" "):
            at += 1
        if at == end or data[at] != ord("#"):
            continue
        keyword = at = at + 1
        english = stands_at_in_any_case(data, at, end, REDIRECT)
        while at < end and data[at] != OPEN[0] and data[at] >= ord("A") and (english or data[at] >> 5 != 3):
            at += 1
        known = english or (in_any_language[page] and at - keyword >= len(REDIRECT))
        while at < end and (data[at] <= ord(" ") or data[at] == ord(":")):
            at += 1
        found[page] = known and stands_at(data, at, end, OPEN)
    return found
