"""How related two words, entities or texts are, from a Wikipedia dump."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relatedness.core.errors import NotFound, Refusal, TooLarge

if TYPE_CHECKING:
    from relatedness.core.evaluation.leaderboard import leaderboard
    from relatedness.core.wiki import Wiki

__all__ = ["NotFound", "Refusal", "TooLarge", "leaderboard", "open"]

# Each is imported when it is first used, so that `import relatedness` stays quick.
_MODULES = {"leaderboard": "relatedness.core.evaluation.leaderboard"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'relatedness' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def open(name: str | None = None) -> "Wiki":
    """The named wiki in the data folder, or else the largest. No server needs to be running."""
    # Imported here, so that a command that scores nothing does not wait for numba.
    from relatedness.core.storage.library import open_index
    from relatedness.core.wiki import Wiki

    return Wiki(open_index(name))
