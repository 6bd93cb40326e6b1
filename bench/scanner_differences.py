"""Where the scanner and mwparserfromhell find different links.

python -m bench.scanner_differences DUMP...
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import mwparserfromhell
import numpy as np

from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.hidden import without_hidden
from relatedness.core.ingest.reader import chunks, site_of, unpacked
from relatedness.core.ingest.site import MAIN, Site
from relatedness.core.ingest.titles import read_titles
from relatedness.core.ingest.wikitext import find_links
from relatedness.core.ingest.xml_parser import read_pages

EXAMPLES = 3
GALLERY = re.compile("(?is)<(?:gallery|imagemap).*?</(?:gallery|imagemap)")


def articles(written: Strings, site: Site) -> dict[str, str]:
    """How each title in the main namespace was written."""
    titles = read_titles(written, site)
    kept = titles.namespaces == MAIN
    return dict(zip(titles.names.take(kept).texts(), written.take(kept).texts(), strict=True))


def differences(text: str, site: Site, counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """The cause of each difference in one page, and the wikitext around it."""
    visible = without_hidden(Strings.of([text]), np.zeros(1, np.bool_))
    ours = articles(find_links(visible).targets(visible), site)
    parsed = mwparserfromhell.parse(text).filter_wikilinks()
    theirs = articles(Strings.of([str(link.title) for link in parsed]), site)
    counts["found by both"] += len(ours.keys() & theirs.keys())
    for title in ours.keys() ^ theirs.keys():
        written = "[[" + (ours | theirs)[title]
        around = text[max(text.find(written) - 30, 0) :][:150]
        after = visible.text(0).partition(written)[2]
        if title in ours:
            gallery = any(written in part for part in GALLERY.findall(text))
            cause = "in a gallery or image map" if gallery else "the other parser gave up on nearby markup"
        elif not after:
            cause = "in a comment or a tag that hides it"
        elif after.startswith("|]]"):
            cause = "an empty label"
        elif "[[" in after.partition("]]")[0]:
            cause = "another link inside its label"
        else:
            cause = "after a third opening bracket" if "[" + written in text else "unexplained"
        yield f"only {'wikirel' if title in ours else 'mwparserfromhell'}: {cause}", around


def main(paths: list[str]) -> None:
    counts, examples = Counter(), defaultdict(list)
    for path in paths:
        site = site_of(Path(path))
        with unpacked(Path(path)) as dump:
            for text in (
                text for chunk in chunks(Path(path), dump) for text in read_pages(chunk).texts.texts()
            ):
                for cause, around in differences(text, site, counts):
                    counts[cause] += 1
                    examples[cause].append(around)
    for cause, count in counts.most_common():
        print(
            f"{count:9,}  {cause}", *(f"{'':11}{around!r}" for around in examples[cause][:EXAMPLES]), sep="\n"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
