"""How long work tells its caller where it is."""

from collections.abc import Sequence
from typing import Protocol


class Report(Protocol):
    """Called often, from the thread that started the work. It may raise to cancel that work."""

    def __call__(self, stage: str, done: float = 0, total: float = 0, unit: str = "") -> None: ...


def silent(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
    """The report for callers that show no progress."""


class Stages:
    """A report that adds which of some stages is under way. Those that have nothing to do are passed over."""

    def __init__(self, report: Report, names: Sequence[str]) -> None:
        self.report, self.names, self.number = report, names, 1

    def begin(self, name: str) -> None:
        self.number = self.names.index(name) + 1

    def __call__(self, stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
        self.report(f"{stage} (stage {self.number} of {len(self.names)})", done, total, unit)
