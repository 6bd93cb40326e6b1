"""The description of one finished build of a wiki."""

import dataclasses
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

FORMAT = 2
# For each older format, what converts the wiki in a folder. They build components, so they lie above this.
CONVERTERS: dict[int, Callable[[Path], None]] = {}


@dataclass(frozen=True)
class StoredComponent:
    version: int
    needs: list[str]
    parameters: dict[str, Any]
    files: dict[str, str]  # the SHA-256 of each file in the component's folder


@dataclass(frozen=True)
class Manifest:
    name: str
    build: str
    sitename: str
    language: str
    capitalises: bool  # whether titles always start with a capital
    base: str  # the address of the wiki's main page
    articles: int
    wanted: int
    redirects: int
    links: int  # from article to article
    links_only: bool
    dump_date: str  # of the newest revision
    checksum: str  # SHA-256 of the dump; for many parts, of their sorted checksums
    built: str
    dbname: str = ""  # the wiki's name on the dump site, if the dump gives it
    components: dict[str, StoredComponent] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)  # what to tell those who ask for another component
    notices: list[str] = field(default_factory=list)  # why optional components could not be built
    wikidata_ids: int = 0  # how many articles have one
    # False if its words were learnt by wikirel 1, which read Chinese by the character and kept scripts apart.
    knows_scripts: bool = True
    format: int = FORMAT

    @classmethod
    def unknown(cls, name: str) -> Self:
        """Stands in lists for a wiki whose manifest is lost."""
        return cls(name, "", "", "", True, "", 0, 0, 0, 0, False, "", "", "")

    @property
    def terms(self) -> int:
        return self.articles + self.wanted

    @cached_property
    def files(self) -> dict[str, str]:
        """The checksum of every file, by its path in the build's folder."""
        return {
            f"{name}/{file}": checksum
            for name, component in self.components.items()
            for file, checksum in component.files.items()
        }

    def article_url(self, title: str) -> str | None:
        # The base comes from the dump, so only a web address will do.
        if not self.base.startswith(("http://", "https://")):
            return None
        site, wiki, _ = self.base.partition("/wiki/")
        folder = site + wiki if wiki else self.base.rpartition("/")[0] + "/"
        return folder + quote(title.replace(" ", "_"), safe="/:(),")

    def summary(self) -> dict[str, Any]:
        """For users to read: each component's parameters, but not its files."""
        fields = dataclasses.asdict(self)
        del fields["absent"]
        return fields | {"components": {name: each.parameters for name, each in self.components.items()}}

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        components = {name: StoredComponent(**stored) for name, stored in fields["components"].items()}
        return cls(**fields | {"components": components})
