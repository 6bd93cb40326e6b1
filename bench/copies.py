"""A large dump of real wikitext, from copies of a small one that differ in their titles and rare words."""

import bz2
import gzip
import random
import re
from collections import Counter
from pathlib import Path

from relatedness.core.arrays.kernels import on_all_cores

RARE = 5  # uses of a word in the original
ACROSS = 0.2  # the share of links that lead into another copy
# A page's title, a link's target, or a word. A title ends before its (qualifier), which stays last.
PIECE = re.compile(
    rb"(<title>|\[\[)((?:Category:)?[^][|#:<>{}\n(]*[^][|#:<>{}\s_(])(?=[ _]*(?:[]|#(]|</title>))"
    rb"|(\b[a-z]{5,}\b|(?<= )(?:[\xd0-\xd2][\x80-\xbf]){5,}(?=[ ,.]))"  # in Latin or Cyrillic letters
)


def unpacked(dump: Path) -> bytes:
    return (gzip if dump.suffix == ".gz" else bz2).decompress(dump.read_bytes())


def write_copies(original: Path, copies: int, path: Path) -> None:
    xml = unpacked(original)
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    pages = xml[start:end]
    uses = Counter(match[3] for match in PIECE.finditer(pages))
    # Where a copy's mark goes, and whether that place is in a link, a title or a word.
    places = [(m.end(), m[1]) for m in PIECE.finditer(pages) if m[1] or uses[m[3]] <= RARE]
    marks = [bytes([97 + copy // 26 % 26, 97 + copy % 26]) + b"x" for copy in range(copies)]

    def packed(copy: int) -> bytes:
        chance, pieces, done = random.Random(copy), [xml[:start] if copy == 0 else b""], 0
        for place, kind in places:
            mark = chance.choice(marks) if kind == b"[[" and chance.random() < ACROSS else marks[copy]
            pieces += pages[done:place], b" " + mark if kind else mark
            done = place
        return bz2.compress(b"".join([*pieces, pages[done:], xml[end:] if copy == copies - 1 else b""]))

    with path.open("wb") as file:
        file.writelines(on_all_cores(packed, range(copies)))


def write_parts(dump: Path, paths: list[Path]) -> None:
    """The same pages, in compressed parts of equal size."""
    xml = unpacked(dump)
    cuts = [xml.index(b"<page>", len(xml) * part // len(paths)) for part in range(len(paths))]
    cuts.append(xml.rindex(b"</mediawiki>"))

    def packed(part: int) -> bytes:
        return bz2.compress(xml[: cuts[0]] + xml[cuts[part] : cuts[part + 1]] + xml[cuts[-1] :])

    for path, content in zip(paths, on_all_cores(packed, range(len(paths))), strict=True):
        path.with_suffix(".new").write_bytes(content)
        path.with_suffix(".new").rename(path)
