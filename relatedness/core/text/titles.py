"""Titles as they are written in links: with escapes, a leading colon or a #fragment."""

import html
import re
from functools import lru_cache
from urllib.parse import unquote

import numpy as np

from relatedness.core.arrays.bytes import find_byte
from relatedness.core.arrays.kernels import Offsets, kernel
from relatedness.core.arrays.strings import Strings
from relatedness.core.text.alphabet import Alphabet
from relatedness.core.text.language import composed

ENTITY = re.compile(r"&#?\w{1,32};")
_unescape = lru_cache(maxsize=4096)(html.unescape)


def article_titles(written: Strings, alphabet: Alphabet) -> Strings:
    """The titles that links mean, for looking them up among articles."""
    written = decoded(written, percent_escapes=True)
    starts, _, ends = title_parts(written)
    return alphabet.titled(Strings.cut(written.data, starts, ends))


def decoded(strings: Strings, percent_escapes: bool = False) -> Strings:
    """With HTML entities replaced. Few strings have any, so Python can do it."""
    escaped = strings.contains(";") | (percent_escapes and strings.contains("%"))
    if not escaped.any():
        return strings
    texts = strings.take(escaped).texts()
    if percent_escapes:
        texts = [unquote(text) for text in texts]
    texts = [ENTITY.sub(lambda entity: _unescape(entity[0]), text) for text in texts]
    order = np.arange(strings.size)
    order[escaped] = strings.size + np.arange(len(texts))
    return Strings.joined([strings, Strings.of([composed(text) for text in texts])]).take(order)


@kernel
def title_parts(written: Strings) -> tuple[Offsets, Offsets, Offsets]:
    """Where each title starts after a leading colon, has its next colon, and ends before a #fragment."""
    data, offsets = written
    size = len(offsets) - 1
    starts, colons, ends = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    for index in range(size):
        start, end = offsets[index], find_byte(data, ord("#"), offsets[index], offsets[index + 1])
        while start < end and (data[start] == ord(" ") or data[start] == ord("_")):
            start += 1
        start += start < end and data[start] == ord(":")
        starts[index], colons[index], ends[index] = start, find_byte(data, ord(":"), start, end), end
    return starts, colons, ends
