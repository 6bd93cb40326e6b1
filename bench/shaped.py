"""A made-up dump with the shape of English Wikipedia's link graph, with or without prose."""

from functools import partial
from pathlib import Path

import numpy as np
from isal import igzip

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
MARKUP += [
    "</title><revision><text>",
    "</text></revision></page>\n",
    "'''",
    "''' is a ",
    ". The ",
    ".\n\nIn ",
]
NOTHING, SPACE, OPEN, PIPE, CLOSE, REDIRECT, CATEGORY, PAGE, TEXT, END, BOLD, IS_A, STOP, BREAK = range(
    len(MARKUP)
)
FUNCTION_WORDS = "the of and in to a was is for as on by with that from at an it were are which this also be"
PROSE_WORDS, ON_TOPIC, SENTENCE_WORDS, PARAGRAPH_SENTENCES = 1_000_000, 0.2, 20, 5
FIRST_PROSE_WORD = len(MARKUP) + WORDS


def write_shaped(folder: Path, articles: int = ENGLISH_ARTICLES, words: int = 0) -> list[Path]:
    """Titles 0 to `articles` are articles; then come the redirects, and then the missing pages.

    With `words`, the mean length of an article's prose, the parts are compressed.
    """
    made = _words()
    prose = FUNCTION_WORDS.split() + made if words else []
    pieces = Strings.of(MARKUP + [word.title() for word in made[:WORDS]] + prose)
    head, tail = export([], sitename="Shaped like English Wikipedia")
    paths = [folder / f"shaped-{part}.xml{'.gz' if words else ''}" for part in range(PARTS)]
    packed = partial(igzip.compress, compresslevel=1, mtime=0) if words else bytes
    size = min(BLOCK // 10 if words else BLOCK, -(-articles // PARTS))

    def written(start: int) -> bytes:
        pages = np.arange(start, min(start + size, articles))
        return packed(pieces.take(_block(pages, articles, words)).data.data)

    for path, starts in zip(paths, np.array_split(range(0, articles, size), PARTS), strict=True):
        with path.open("wb") as file:
            file.write(packed(head))
            file.writelines(on_all_cores(written, starts))
            file.write(packed(tail))
    return paths


def _words() -> list[str]:
    """Of two or three syllables. Titles are made of the first."""
    chance = np.random.default_rng(0)
    syllables = [a + b + c for a in "bcdfghklmnprstvz" for b in "aeiou" for c in ("", "", "n", "r", "s")]
    drawn = chance.choice(np.array(syllables, object), (3, 3 * PROSE_WORDS))
    drawn[2, chance.random(3 * PROSE_WORDS) < 0.5] = ""
    return list(dict.fromkeys(drawn.sum(axis=0)))[:PROSE_WORDS]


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


def _block(pages: Array, articles: int, words: int) -> Array:
    """The pieces of some articles and of their share of the redirects."""
    chance = np.random.default_rng(pages[0])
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
    texts = np.insert(links, places.ravel(), frame.reshape(-1, 9), axis=0).ravel()
    if words:
        texts = _with_prose(texts, pages, degrees, words, chance)

    redirects = np.arange(int(pages[0] * REDIRECTS), int((pages[-1] + 1) * REDIRECTS))
    pointers = (
        _columns(PAGE, *_title(articles + redirects), TEXT),
        _columns(REDIRECT, *_title(redirects % articles), CLOSE, END),
    )
    chosen = np.concatenate([texts, np.hstack(pointers).ravel()])
    return chosen[chosen != NOTHING]


def _with_prose(texts: Array, pages: Array, degrees: Array, words: int, chance: np.random.Generator) -> Array:
    """Each article opens with a definition, and words stand before each link and after the last."""
    rows = offsets_of(degrees + 5)[:-1] + 1  # of the first link; a page has five rows besides its links
    lengths = np.round((degrees + 1) * words / (WRITTEN_LINKS + 1)).astype(np.int64)
    owners = np.repeat(np.arange(len(pages)), lengths)
    rank, topical, place, stop = chance.random((4, len(owners)))
    # Nearby articles, which link to each other, share some words.
    of_topic = 300 + pages[owners] // 200 * 37 % (WORDS // 2) + _zipf(rank, 2_000, 5)
    chosen = FIRST_PROSE_WORD + np.where(topical < ON_TOPIC, of_topic, _zipf(rank, PROSE_WORDS, 1))
    ends = stop < 1 / SENTENCE_WORDS
    stops = np.where(stop[ends] < 1 / SENTENCE_WORDS / PARAGRAPH_SENTENCES, BREAK, STOP)
    places = rows[owners] + (place * (degrees + 1)[owners]).astype(np.int64)
    prose = np.stack([chosen, np.full(len(chosen), SPACE)], axis=1)
    prose[ends, 1] = stops
    openings = _columns(BOLD, *_title(pages), IS_A)
    places = np.concatenate([np.repeat(rows, 9), np.repeat(places, 2), rows + degrees])
    return np.insert(texts, 9 * places, np.concatenate([openings.ravel(), prose.ravel(), pages * 0 + STOP]))
