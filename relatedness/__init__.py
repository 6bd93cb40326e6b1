"""How related two words, entities or texts are, from a Wikipedia dump."""

from typing import TYPE_CHECKING

from relatedness.core.errors import NotFound, Refusal, TooLarge

if TYPE_CHECKING:
    from relatedness.core.wiki import Wiki

__all__ = ["NotFound", "Refusal", "TooLarge", "open"]


def open(name: str | None = None) -> "Wiki":
    """The named wiki in the data folder, or else the largest. No server needs to be running."""
    # Imported here, so that a command that scores nothing does not wait for numba.
    from relatedness.core.storage.library import open_index
    from relatedness.core.wiki import Wiki

    return Wiki(open_index(name))
