"""Turning what a link says into the title that it means, as MediaWiki does."""

import re
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import find_any, literal, stands_at
from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Array, Keys, Mask, Offsets, kernel
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.site import ELSEWHERE, MAIN, Site
from relatedness.core.ingest.wikitext import NOT_IN_TITLES
from relatedness.core.text.titles import decoded, title_parts

LONGEST_TITLE = 255
HERE, ABOVE = literal("./"), literal("../")
# A word and a colon, if that word is like a language's code, no space follows, or a file's name does.
PREFIXED = re.compile(rb"[;-\xff](?:[a-\xff][^ :]?:|[^ :]*:(?! )|[^ :]*:.+\...[a-\xff]$)")


class Titles(NamedTuple):
    """Names without their namespace prefixes. A title that is invalid has the namespace ELSEWHERE."""

    names: Strings
    namespaces: Array
    keys: Keys

    def take(self, chosen: Array) -> "Titles":
        return Titles(self.names.take(chosen), self.namespaces[chosen], self.keys[chosen])


def read_titles(written: Strings, site: Site, default: int = MAIN, prefixed: Mask | bool = True) -> Titles:
    """The titles of link targets, template calls or pages. Only `prefixed` ones can name a namespace."""
    written = decoded(written, percent_escapes=True)
    namespaces, starts, ends = split_prefixes(written, site, default, prefixed)
    names = site.alphabet.titled(Strings.cut(written.data, starts, ends))
    namespaces[~_valid(names) | names.contains("\ufffd")] = ELSEWHERE
    return Titles(names, namespaces, combined(names.hashes(), namespaces))


def split_prefixes(
    written: Strings, site: Site, default: int = MAIN, prefixed: Mask | bool = True
) -> tuple[Array, Offsets, Offsets]:
    """The namespace of each title, and where the name after its prefix starts and ends."""
    starts, colons, ends = title_parts(written)
    with_colon = np.flatnonzero((colons < ends) & prefixed)
    prefixes = Interner()
    known, _ = prefixes.add(site.alphabet.folded(Strings.of(list(site.prefixes))).hashes())
    leads_to = np.empty(prefixes.size, np.int8)
    leads_to[known] = list(site.prefixes.values())
    typed = Strings.cut(written.data, starts[with_colon], colons[with_colon])
    found = prefixes.find(site.alphabet.folded(typed).hashes())
    in_namespace = with_colon[found >= 0]

    namespaces = np.full(written.size, default, np.int8)
    namespaces[in_namespace] = leads_to[found[found >= 0]]
    starts[in_namespace] = colons[in_namespace] + 1
    return namespaces, starts, ends


@kernel
def _valid(names: Strings) -> Mask:
    data, offsets = names
    valid = np.empty(len(offsets) - 1, np.bool_)
    for index in range(len(valid)):
        start, end = offsets[index], offsets[index + 1]
        sound = 0 < end - start <= LONGEST_TITLE and data[start] != ord(":")
        if sound and data[start] == ord("."):
            sound = not (stands_at(data, start, end, HERE) or stands_at(data, start, end, ABOVE))
        valid[index] = sound and find_any(data, NOT_IN_TITLES, start, end) == end
    return valid


def lead_to_other_wikis(names: Strings) -> Mask:
    """A dump does not list its interwiki prefixes or namespace aliases, so this judges titles with no page.

    >>> lead_to_other_wikis(Strings.of(["De: Katze", "Doi:1", "Bild: A.png", "Alien: Covenant"])).tolist()
    [True, True, True, False]
    """
    found = names.contains(":")
    found[found] = [bool(PREFIXED.match(name.encode())) for name in names.take(found).texts()]
    return found
