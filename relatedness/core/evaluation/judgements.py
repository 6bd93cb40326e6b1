"""Pairs with the scores that people gave them: what reading a benchmark file yields."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PART_OF_SPEECH = re.compile(
    r"(?<=\S)[-_./#|](?:[nvjars]|adj|adv|noun|verb|propn|nn[sp]?|vb|jj|rb)$", re.IGNORECASE
)


class Kind(StrEnum):
    WORDS = "words"
    TITLES = "titles"
    TEXTS = "texts"


class Rejected(NamedTuple):
    line: int
    reason: str
    text: str


class Agreement(NamedTuple):
    """Mean Spearman correlations among the raters: a ceiling for any measure."""

    raters: int
    pairwise: float
    with_others: float


@dataclass(frozen=True)
class Judgements:
    """`a` and `b` are as typed, in file order. Measures are given `queries()`."""

    a: list[str]
    b: list[str]
    human: NDArray[np.float64]
    kind: Kind = Kind.WORDS
    suffixes: bool = False
    rejected: list[Rejected] = field(default_factory=list)
    agreement: Agreement | None = None

    def __len__(self) -> int:
        return len(self.a)

    def rows(self) -> Iterator[tuple[str, str, float]]:
        return zip(self.a, self.b, self.human.tolist(), strict=True)

    def query(self, item: str) -> str:
        if self.kind == Kind.TITLES:
            return item if item.startswith(("[[", "http://", "https://")) else f"[[{item}]]"
        return self.plain(item)

    def plain(self, item: str) -> str:
        """What another system is given: the item as typed, without its suffix."""
        return PART_OF_SPEECH.sub("", item) if self.suffixes else item

    def queries(self) -> list[tuple[str, str]]:
        """The pairs to score: titles pinned to their articles, words without their suffixes."""
        if self.kind != Kind.TITLES and not self.suffixes:
            return list(zip(self.a, self.b, strict=True))
        asked = {item: self.query(item) for item in {*self.a, *self.b}}
        return [(asked[a], asked[b]) for a, b in zip(self.a, self.b, strict=True)]

    @cached_property
    def numbered(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct items, and two rows that give `a` and `b` as positions among them."""
        positions: dict[str, int] = {}
        ids = [positions.setdefault(item, len(positions)) for item in self.a + self.b]
        return list(positions), np.array(ids, dtype="<i4").reshape(2, -1)

    def list_starts(self) -> NDArray[np.intp] | None:
        """Where each starts, if these are ranked lists: runs of one first term, scored from n down to 1."""
        goes_on = self.human[:-1] != 1
        if self.human[-1] != 1 or (np.diff(self.human)[goes_on] != -1).any():
            return None
        starts, first = np.flatnonzero(np.r_[True, ~goes_on]), np.array(self.a, object)
        return starts if (first[1:] == first[:-1])[goes_on].all() and 2 * len(starts) <= len(self) else None

    def duplicates(self) -> NDArray[np.intp]:
        """The positions of pairs that came earlier too, in either order."""
        items, ids = self.numbered
        keys = ids.min(axis=0).astype(np.int64) * len(items) + ids.max(axis=0)
        repeated = np.ones(len(self), dtype=bool)
        repeated[np.unique(keys, return_index=True)[1]] = False
        return np.flatnonzero(repeated)

    def checksum(self) -> str:
        """SHA-256 of all that affects a result, and so the same however the file was laid out."""
        items, ids = self.numbered
        described = json.dumps([self.kind, self.suffixes, items]).encode()
        return hashlib.sha256(described + ids.tobytes() + self.human.astype("<f8").tobytes()).hexdigest()

    def fingerprint(self) -> str:
        """Alike for copies of a published set that differ in order, case, suffixes or rounding."""
        items, ids = self.numbered
        plain = [re.sub(r"[^a-z0-9]", "", self.query(item).lower())[:60] for item in items]
        rows = zip(*ids.tolist(), self.human.tolist(), strict=True)
        lines = sorted(f"{sorted((plain[a], plain[b]))} {score:.2f}" for a, b, score in rows)
        return hashlib.sha256("\n".join([self.kind, *lines]).encode()).hexdigest()[:16]
