"""The description of one finished build of a wiki."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

FORMAT = 1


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
    arrays: tuple[str, ...] = ()  # listed when the build is published, so that a loss is noticed
    format: int = FORMAT

    @property
    def terms(self) -> int:
        return self.articles + self.wanted

    def article_url(self, title: str) -> str | None:
        # The base comes from the dump, so only a web address will do.
        if not self.base.startswith(("http://", "https://")):
            return None
        site, wiki, _ = self.base.partition("/wiki/")
        folder = site + wiki if wiki else self.base.rpartition("/")[0] + "/"
        return folder + quote(title.replace(" ", "_"), safe="/:(),")

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"arrays": tuple(fields["arrays"])})
