"""A list of terms, as people type or paste one."""

import re
from collections.abc import Callable

from relatedness.core import limits
from relatedness.core.evaluation.files.decoding import printable
from relatedness.core.evaluation.files.escaping import unescaped

_MARKER = re.compile(r"(\(?\d{1,3}[.)]|[-*•·–—◦▪])\s+|\d{1,3}\t|\d{1,3}[.)](?=[^\W\d])|•")
_ITEM = re.compile(
    r"""\s*(\[\[.{,500}?\]\]|["“].{,500}?["”]|https?://\S*[^\s,;]|[^,;\t，、]*)\s*([,;\t，、]|$)"""
)
_QUOTED = re.compile(r"""["“'](.+)["”']""")
_COMMAS_IN_A_TITLE = 3


def read_terms(text: str, known: Callable[[str], object], most: int = limits.MATRIX_TERMS) -> list[str]:
    """One term a line, or several with commas, semicolons or tabs between. Numbering and bullets are dropped.

    `known` says whether a text is a term as it stands, and so which commas belong to one.

    >>> read_terms("1. cat\\n2. Washington, D.C., dog", {"Washington, D.C."}.__contains__)
    ['cat', 'Washington, D.C.', 'dog']
    """

    def is_term(part: str) -> bool:
        return 0 < len(part) <= limits.TERM_CHARACTERS and bool(known(part))

    def unmarked(item: str) -> str:
        marker = _MARKER.match(item)
        return item[marker.end() :] if marker and not (item[0].isdigit() and is_term(item)) else item

    lines = list(filter(None, map(str.strip, printable(text).splitlines())))
    pieces = sum(bool(piece[1].strip()) for line in lines for piece in _ITEM.finditer(line))
    if pieces > most * (_COMMAS_IN_A_TITLE + 1):  # too many, however they are joined
        limits.check(pieces, most, "terms in a list")
    lines = list(map(unmarked, lines))
    split = [_items(line, is_term) for line in lines]
    # In a column of terms, "Paris, Texas" is one even if the wiki lacks it.
    column = len(lines) > 1 and all(len(items) <= 2 for items in split)
    terms = []
    for line, items in zip(lines, split, strict=True):
        place = column and len(items) == 2 and line == ", ".join(items) and items[1][0].isupper()
        terms += [line] if place else items
    return [unescaped(term[1:-1] if _QUOTED.fullmatch(term) else unmarked(term)) for term in terms]


def _items(line: str, is_term: Callable[[str], bool]) -> list[str]:
    """The longest run of pieces that is a term stays whole."""
    if line.startswith(("['", '["')) and line.endswith("]"):  # a list as Python or JSON prints it
        line = line[1:-1]
    pieces = [piece for piece in _ITEM.finditer(line) if piece[1].strip()]
    items = []
    while pieces:
        for count in range(min(len(pieces), _COMMAS_IN_A_TITLE + 1), 0, -1):
            item = line[pieces[0].start(1) : pieces[count - 1].end(1)].strip()
            if count == 1 or (all(piece[2] == "," for piece in pieces[: count - 1]) and is_term(item)):
                break
        items.append(item)
        del pieces[:count]
    return items
