"""The well-known sets: whose they are, how to recognise a copy, where to get one, and published results."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from relatedness.core.evaluation.judgements import Judgements

DATA = Path(__file__).parents[2] / "data"


@dataclass(frozen=True)
class Published:
    """`files` maps paths on the download site to their SHA-256. A set with none is bundled."""

    key: str
    name: str
    credit: str
    pairs: int
    fingerprint: str
    files: dict[str, str] = field(default_factory=dict)

    @property
    def filenames(self) -> list[str]:
        return [Path(path).name for path in self.files]


class Figure(NamedTuple):
    """A result from the literature. It rests on another dump, and is never mixed with measured ones."""

    dataset: str
    system: str
    value: float
    source: str
    measure: str | None = None
    statistic: str = "spearman"
    note: str = ""


_SETS = tomllib.loads((DATA / "catalogue.toml").read_text("utf-8"))
FIGURES = [Figure(key, **figure) for key, known in _SETS.items() for figure in known.pop("figures", [])]
CATALOGUE = {key: Published(key, **known) for key, known in _SETS.items()}


def recognise(judgements: Judgements) -> Published | None:
    alike = (known for known in CATALOGUE.values() if known.pairs == len(judgements))
    return next((known for known in alike if known.fingerprint == judgements.fingerprint()), None)


def published(measure: str, dataset: str) -> Figure | None:
    return next((found for found in FIGURES if (found.measure, found.dataset) == (measure, dataset)), None)
