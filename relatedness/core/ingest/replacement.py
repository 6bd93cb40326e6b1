"""A dump replaces the wiki of its name unasked only if it is a later state of that very wiki."""

from relatedness.core.errors import Refusal
from relatedness.core.ingest.parts import ends_early, is_later_part
from relatedness.core.ingest.site import Site
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest

# A whole wiki hardly ever shrinks by this much, so such a dump is an excerpt or lacks a part.
SMALLEST_SHARE = 0.8
COMPARED = ("dbname", "sitename", "base", "language", "dump_date", "articles")


class UnwantedReplacement(Refusal):
    def __init__(self, loaded: Manifest, fault: str) -> None:
        super().__init__(
            f"The wiki {loaded.name} was left as it is, because {fault}. "
            "Choose another name, or replace it all the same with --replace or the form's tick."
        )


def check_site(loaded: Manifest, site: Site | Manifest) -> None:
    """Old dumps, and wikis that wikirel 1 loaded, have no dbname."""
    names = {loaded.dbname, site.dbname} - {""}
    if len(names) > 1 or _described(loaded) != _described(site):
        old, new = (_described(each, each.dbname) for each in (loaded, site))
        raise UnwantedReplacement(loaded, f"it is from {old}, and this dump is from {new}")


def check_file(loaded: Manifest, name: str) -> None:
    """Of a dump in one file. A later part may be newer and larger than a wiki, and share nothing with it."""
    if is_later_part(name):
        raise UnwantedReplacement(loaded, f"{name} is only one part of a dump")


def check_build(loaded: Manifest, new: Manifest) -> None:
    check_site(loaded, new)
    if new.dump_date and new.dump_date < loaded.dump_date:
        fault = f"it is of {loaded.dump_date}, and this dump is older, of {new.dump_date}"
        raise UnwantedReplacement(loaded, fault)
    if new.articles < SMALLEST_SHARE * loaded.articles:
        fault = f"it has {loaded.articles:,} articles, and this dump has only {new.articles:,}"
        raise UnwantedReplacement(loaded, fault)


def check_parts(loaded: Index, new: Index) -> None:
    """Of a dump in parts, which may lack its last one and still be nearly as large."""
    if loaded.pages and new.pages and ends_early(new.pages.page_ids, loaded.pages.page_ids):
        fault = f"its newest articles come after page {new.pages.page_ids.max()}, where these parts end"
        raise UnwantedReplacement(loaded.manifest, fault)


def _described(site: Site | Manifest, dbname: str = "") -> str:
    """The scheme and the main page's title change over the years."""
    host = site.base.partition("//")[2].partition("/")[0]
    return f"{site.sitename} ({', '.join(filter(None, [dbname, host, site.language]))})"
