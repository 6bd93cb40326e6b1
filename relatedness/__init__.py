"""How related two words, entities or texts are, from a Wikipedia dump."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relatedness.core.errors import NotFound, Refusal, TooLarge

if TYPE_CHECKING:
    from relatedness.core.evaluation.benchmark import benchmark
    from relatedness.core.evaluation.reports.leaderboard import leaderboard
    from relatedness.core.evaluation.systems.contract import check_measure
    from relatedness.core.wiki import Wiki, build

__all__ = ["NotFound", "Refusal", "TooLarge", "benchmark", "build", "check_measure", "leaderboard", "open"]

# Each is imported when it is first used, so that `import relatedness` stays quick.
_MODULES = {
    "benchmark": "relatedness.core.evaluation.benchmark",
    "build": "relatedness.core.wiki",
    "check_measure": "relatedness.core.evaluation.systems.contract",
    "leaderboard": "relatedness.core.evaluation.reports.leaderboard",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'relatedness' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def open(name: str | PathLike[str] | None = None) -> "Wiki":
    """Open a wiki. No server needs to be running.

    Args:
        name: The name of a wiki in the data folder; by default, the largest there. Or a path: that of an
            exported wiki, of a wiki's folder, or of another data folder, whose largest wiki is opened.
    """
    # Imported here, so that a command that scores nothing does not wait for numba.
    from relatedness.core.storage import transfer
    from relatedness.core.wiki import open_path, open_wiki

    if isinstance(name, PathLike) or (name and transfer.is_path(name)):
        return open_path(Path(name).expanduser().resolve())
    return open_wiki(name)
