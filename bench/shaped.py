"""A made-up dump with the shape of English Wikipedia's link graph, and no prose."""

from pathlib import Path

import numpy as np

from relatedness.core.arrays.kernels import Array, on_all_cores
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest.writer import export

ENGLISH_ARTICLES = 7_000_000
REDIRECTS, MISSING, CATEGORIES = 12 / 7, 0.7, 0.15  # for each article
WRITTEN_LINKS = 34.5  # for each article; repeats and missing targets leave about 33
TO_POPULAR, TO_REDIRECT, TO_MISSING, PIPED = 0.52, 0.1, 0.03, 0.25
WORDS, BLOCK, PARTS = 100_003, 20_000, 8
MARKUP = ["", " ", "[[", "|", "]] ", "#REDIRECT [[", "[[Category:", "<page><title>"]
MARKUP += ["</title><revision><text>", "</text></revision></page>\n"]
NOTHING, SPACE, OPEN, PIPE, CLOSE, REDIRECT, CATEGORY, PAGE, TEXT, END = range(len(MARKUP))


def write_shaped(folder: Path, articles: int = ENGLISH_ARTICLES) -> list[Path]:
    """Titles 0 to `articles` are articles; then come the redirects, and then the missing pages."""
    pieces = Strings.of(MARKUP + _words())
    head, tail = export([], sitename="Shaped like English Wikipedia")
    paths = [folder / f"shaped-{part}.xml" for part in range(PARTS)]
    for path, starts in zip(paths, np.array_split(range(0, articles, BLOCK), PARTS), strict=True):
        with path.open("wb") as file:
            file.write(head)
            file.writelines(
                on_all_cores(lambda start: pieces.take(_block(start, articles)).data.data, starts)
            )
            file.write(tail)
    return paths


def _words() -> list[str]:
    chance = np.random.default_rng(0)
    syllables = [a + b + c for a in "bcdfghklmnprstvz" for b in "aeiou" for c in ("", "", "n", "r", "s")]
    made = ("".join(chance.choice(syllables, chance.integers(2, 4))).title() for _ in range(2 * WORDS))
    return list(dict.fromkeys(made))[:WORDS]


def _zipf(uniform: Array, size: int, flatness: float) -> Array:
    """Ranks below `size`, each drawn with a chance proportional to 1 / (rank + flatness)."""
    return np.minimum(flatness * (size / flatness + 1) ** uniform - flatness, size - 1).astype(np.int64)


def _title(numbers: Array) -> list[Array | int]:
    """Three words: a common one, as in "Battle of", and two that make the title unique."""
    common = _zipf(numbers * 0.6180339887 % 1, WORDS, 3)
    words = [
        len(MARKUP) + word for word in (common, numbers % WORDS, (numbers // WORDS + numbers * 7) % WORDS)
    ]
    return [words[0], SPACE, words[1], SPACE, words[2]]


def _columns(*columns: Array | int) -> Array:
    """Ragged of nine pieces each."""
    return np.stack(np.broadcast_arrays(*columns, *[NOTHING] * (9 - len(columns))), axis=1)


def _block(start: int, articles: int) -> Array:
    """The pieces of some articles and of their share of the redirects."""
    chance = np.random.default_rng(start)
    pages = np.arange(start, min(start + BLOCK, articles))
    degrees = chance.lognormal(np.log(WRITTEN_LINKS) - 0.5, 1, len(pages)).round().astype(np.int64)
    sources = np.repeat(pages, degrees)
    kind, uniform, via, piped = chance.random((4, len(sources)))
    # A link leads to a popular article, or to one on a nearby topic.
    popular = _zipf(uniform, articles, 6) * 2_654_435_761
    nearby = sources + (1 + _zipf(uniform, 200_000, 60)) * chance.choice([-1, 1], len(sources))
    targets = np.where(kind < TO_POPULAR, popular, nearby) % articles
    targets += articles * (via < TO_REDIRECT)
    missing = int(articles * (1 + REDIRECTS)) + (targets % articles * MISSING).astype(np.int64)
    title = _title(np.where(via > 1 - TO_MISSING, missing, targets))
    label = np.choose(chance.integers(0, 3, len(sources)), title[::2])
    links = _columns(
        OPEN, *title, *(np.where(piped < PIPED, piece, NOTHING) for piece in (PIPE, label)), CLOSE
    )
    categories = [
        _columns(CATEGORY, *_title((pages * CATEGORIES).astype(np.int64) // size + size), CLOSE)
        for size in (1, 8, 200)
    ]
    ends = offsets_of(degrees)
    frame = np.stack([_columns(PAGE, *_title(pages), TEXT), *categories, _columns(pages * 0 + END)], axis=1)
    places = np.stack([ends[:-1], *[ends[1:]] * 4], axis=1)
    texts = np.insert(links, places.ravel(), frame.reshape(-1, 9), axis=0)

    redirects = np.arange(int(pages[0] * REDIRECTS), int((pages[-1] + 1) * REDIRECTS))
    pointers = (
        _columns(PAGE, *_title(articles + redirects), TEXT),
        _columns(REDIRECT, *_title(redirects % articles), CLOSE, END),
    )
    chosen = np.concatenate([texts.ravel(), np.hstack(pointers).ravel()])
    return chosen[chosen != NOTHING]
