"""Terms, texts and pairs as people have them: lists, generators, and NumPy or pandas columns."""

from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.measures.measure import Kind


def strings(items: Iterable[Any]) -> list[str]:
    """A missing cell becomes the empty string, which no measure knows.

    >>> strings(np.array(["cat", None, float("nan"), 1984], object))
    ['cat', '', '', '1984']
    """
    listed = _rows(items, "Give a list of terms or texts, each as a string of its own.")
    return listed if set(map(type, listed)) <= {str} else list(map(string, listed))


def string(item: Any) -> str:
    if isinstance(item, str) or (isinstance(item, Integral) and not isinstance(item, bool)):
        return str(item)
    if item is None or str(item) in ("nan", "<NA>", "NaT"):
        return ""
    raise Refusal(f"Give each term as a string of its own, not as {type(item).__name__}.")


def pairs_of(pairs: Iterable[Any]) -> list[tuple[str, str]]:
    """The rows of a list, an array or a DataFrame, which must have two cells each."""
    refusal = 'Give a list of pairs, such as [("cat", "dog")], or a table with two columns.'
    listed = _rows(pairs, refusal)
    sized = all(hasattr(kind, "__len__") and not issubclass(kind, str) for kind in set(map(type, listed)))
    if not sized or set(map(len, listed)) - {2}:
        raise Refusal(refusal)
    sides = strings(chain.from_iterable(listed))
    return list(zip(sides[::2], sides[1::2], strict=True))


def check_lengths(items: Iterable[str], kind: Kind) -> None:
    longest = limits.TEXT_CHARACTERS if kind == "texts" else limits.TERM_CHARACTERS
    limits.check(max(map(len, items), default=0), longest, f"characters in a {kind[:-1]}")


def one_of(choice: Any, choices: Sequence[str], what: str) -> None:
    if choice not in choices:
        raise Refusal(f"{what} is one of {', '.join(choices)}, not {str(choice)[:64]!r}.")


def positive(number: int) -> int:
    if not isinstance(number, Integral) or number < 1:
        raise Refusal(f"Ask for at least one result, not {number!r}.")
    return number


def _rows(table: Any, refusal: str) -> list[Any]:
    if isinstance(table, str | bytes) or not isinstance(table, Iterable):
        raise Refusal(refusal)
    # Looping over a DataFrame would give its headings.
    return np.asarray(table, object).tolist() if hasattr(table, "__array__") else list(table)
