"""The well-known sets: whose they are, how to recognise a copy, where to get one, and published results."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reader import read_pairs

DATA = Path(__file__).parents[2] / "data"
SITE = "https://raw.githubusercontent.com"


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

    def read(self) -> Judgements:
        """The files are downloaded once, into the data folder."""
        from relatedness.core.ingest.download import PAGE_PATIENCE_SECONDS, Downloader, RemoteFile

        site = Downloader(os.environ.get("WIKIREL_CATALOGUE_URL") or SITE, patience=PAGE_PATIENCE_SECONDS)
        paths = [home() / "catalogue" / self.key / name for name in self.filenames]
        home().mkdir(parents=True, exist_ok=True)
        try:
            for (path, sha256), target in zip(self.files.items(), paths, strict=True):
                with TemporaryDirectory() as folder:
                    site.download(RemoteFile(path, 0, "sha256", sha256), target, Path(folder, "growing"))
        except Refusal as error:
            instead = f"use your own copy of {' with '.join(self.filenames)} instead"
            raise Refusal(f"{self.name} could not be downloaded: {instead}. {error}") from error
        pairs, *gold = paths or [DATA / f"{self.key}.tsv"]
        return read_pairs(pairs, gold=gold[0] if gold else None)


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


def named(name: str) -> Published | None:
    """By its key or its name, in any letter case and with or without hyphens."""
    wanted = _letters(name)
    return next((k for k in CATALOGUE.values() if wanted in (_letters(k.key), _letters(k.name))), None)


def _letters(name: str) -> str:
    return re.sub(r"[-_ ]|\(.*", "", name.lower())


def recognise(judgements: Judgements) -> Published | None:
    alike = (known for known in CATALOGUE.values() if known.pairs == len(judgements))
    return next((known for known in alike if known.fingerprint == judgements.fingerprint()), None)
