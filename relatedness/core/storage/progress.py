"""How long work tells its caller where it is."""

from typing import Protocol


class Report(Protocol):
    """Called often, from the thread that started the work. It may raise to cancel that work."""

    def __call__(self, stage: str, done: float = 0, total: float = 0, unit: str = "") -> None: ...


def silent(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
    """The report for callers that show no progress."""
