"""Offering work to other threads and workers, through a folder that they share.

Nothing depends on them: what they do not finish, the one who offered it does.
"""

import json
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from relatedness.core.arrays import store
from relatedness.core.storage.files import locked
from relatedness.core.storage.progress import Report

ORDER, DONE = "order.json", "done"


class Offers(NamedTuple):
    """Each offer is a folder. It holds its order until that is taken, and is locked while it is worked on."""

    folder: Path | None = None
    announce: Callable[[Path], None] = lambda offer: None

    def make(self, name: str, order: dict[str, Any]) -> None:
        if self.folder:
            (offer := self.folder / name).mkdir()
            (offer / ORDER).write_text(json.dumps(order))
            self.announce(offer)

    def collect(self, name: str, kind: type[store.Part]) -> store.Part | None:
        """Wait for the result if someone has taken the offer, and else withdraw it."""
        if not self.folder or not (offer := self.folder / name).exists():
            return None
        with locked(offer):
            (offer / ORDER).unlink(missing_ok=True)
            return store.load(offer, name, kind) if (offer / DONE).exists() else None


NO_OFFERS = Offers()


def take(offer: Path, compute: Callable[[dict[str, Any], Report], tuple[Any, ...]]) -> None:
    def report(stage: str, done: float = 0, total: float = 0, unit: str = "") -> None:
        if not offer.exists():
            raise CancelledError

    # It may have been taken or withdrawn. Any other error, the one who offered it will meet and report.
    with suppress(Exception):
        order = json.loads((offer / ORDER).read_text())
        with locked(offer):
            (offer / ORDER).unlink()
            store.save(offer, offer.name, compute(order, report))
            (offer / DONE).touch()
