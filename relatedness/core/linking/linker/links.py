"""The links of texts: each mention with its likeliest article, and how sure that is."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from relatedness.core import limits
from relatedness.core.arrays.kernels import Array, on_all_cores
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.arrays.strings import Strings
from relatedness.core.linking.linker.aliases import IS_TITLE
from relatedness.core.linking.linker.confidence import UNKNOWN_NAME, confidences
from relatedness.core.linking.linker.features import Candidates
from relatedness.core.linking.linker.mentions import Mentions, find_mentions
from relatedness.core.linking.linker.model import Linker
from relatedness.core.linking.linker.short_forms import full_names
from relatedness.core.linking.linker.spelling import read_tokens
from relatedness.core.linking.linker.words import Words
from relatedness.core.results import Candidate, Link
from relatedness.core.storage.index import Index

PIECE = 100_000  # characters: a longer text is linked in pieces, and shorter ones are linked together
LEAST_CONFIDENCE = 0.25
ADDRESS = re.compile(r"(?<![\w.+-])(?:[\w.+-]+(?:://|@(?=[\w-]+\.)|\.[a-z]{2,6}/)|www\.)[!-~]*", re.ASCII)


class _Piece(NamedTuple):
    text: str
    start: int  # in the whole text
    is_last: bool


def link_texts(
    index: Index, texts: Iterable[str], names_only: bool = False, with_candidates: bool = False
) -> Iterator[list[Link]]:
    """The links of each text. Only a few batches are held at a time."""
    index.require("linker")
    work = partial(_link_batch, index, with_candidates)
    links: list[Link] = []
    for piece, found in chain.from_iterable(on_all_cores(work, _batches(texts))):
        links += filter(_may_be_name, found) if names_only else found
        if piece.is_last:
            yield links
            links = []


def _may_be_name(link: Link) -> bool:
    """In a script without capitals, names cannot be told from common nouns."""
    return link.is_name or link.text.lower() == link.text.upper()


def _batches(texts: Iterable[str]) -> Iterator[list[_Piece]]:
    batch, size = [], 0
    for piece in chain.from_iterable(map(_pieces, texts)):
        batch.append(piece)
        if (size := size + len(piece.text) + 20) >= PIECE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _pieces(text: str) -> Iterator[_Piece]:
    """Cut between paragraphs where that can be done, or else between sentences or words."""
    limits.check(len(text), limits.LINKED_CHARACTERS, "characters in a text")
    start = 0
    while len(text) - start > PIECE:
        cuts = (
            text.rfind(mark, start + PIECE // 2, start + PIECE) + 1
            for mark in ("\n\n", "\n", ". ", "。", " ")
        )
        end = next(filter(None, cuts), start + PIECE)
        yield _Piece(text[start:end], start, False)
        start = end
    yield _Piece(text[start:], start, True)


def read_candidates(index: Index, texts: list[str]) -> Candidates:
    linker, alphabet = cast(Linker, index.part("linker", Linker)), index.lexicon.alphabet
    readable = Strings.of([ADDRESS.sub(lambda found: "|" * len(found[0]), text) for text in texts])
    mentions = find_mentions(Words(read_tokens(readable, alphabet), linker.usage, alphabet), linker.phrases)
    return Candidates.of(index, linker, mentions).plausible()


def _link_batch(index: Index, with_candidates: bool, pieces: list[_Piece]) -> list[tuple[_Piece, list[Link]]]:
    candidates = read_candidates(index, [piece.text for piece in pieces])
    linker, mentions = candidates.linker, candidates.mentions
    chances = confidences(candidates)
    ranked = np.lexsort((-chances, candidates.owners))
    # A last entry stands for the candidate of a mention that has none.
    terms, chances = np.append(candidates.terms[ranked], -1), np.append(chances[ranked], 0)

    meant = full_names(mentions, linker.phrases, linker.proper)
    since, until = candidates.offsets[meant], candidates.offsets[meant + 1]
    best, name_chance = np.where(until > since, since, -1), mentions.name_chance[meant]
    is_linked = chances[best] >= LEAST_CONFIDENCE
    term = np.where(is_linked, terms[best], -1)
    confidence = np.where(is_linked, chances[best], UNKNOWN_NAME * name_chance * (1 - chances[best]))
    least_proper = np.where(mentions.case_unknown[meant], 0.6, 0.25)
    is_name = np.where(is_linked, (name_chance > 0) & (linker.proper[term] > least_proper), name_chance > 0.7)
    kept = np.flatnonzero(
        is_linked | (is_name & (confidence >= LEAST_CONFIDENCE) & ~_is_mere_word(candidates)[meant])
    )

    distinct = np.unique(terms[:-1] if with_candidates else term[is_linked])
    titles = dict(zip(distinct.tolist(), index.titles(distinct), strict=True))
    about = {each: (each, each < index.manifest.articles, index.wikidata(each)) for each in titles}
    links: list[list[Link]] = [[] for _ in pieces]
    columns = mentions.text, *character_spans(mentions), term, confidence.round(3), is_name, since, until
    for text, start, end, chosen, sure, named, first, last in zip(
        *(each[kept].tolist() for each in columns), strict=True
    ):
        written, before, _ = pieces[text]
        link = Link(
            before + start,
            before + end,
            written[start:end],
            titles.get(chosen),
            sure,
            named,
            *about.get(chosen, ()),
        )
        if with_candidates:
            others = zip(terms[first:last].tolist(), chances[first:last].round(3).tolist(), strict=True)
            link.candidates = tuple(
                Candidate(titles[other], chance) for other, chance in others if other != chosen
            )
        links[text].append(link)
    return list(zip(pieces, links, strict=True))


def _is_mere_word(candidates: Candidates) -> Array:
    """A capital does not make an unknown name of a stop word, or of the very title of an article."""
    mentions = candidates.mentions
    words, firsts = mentions.words, mentions.firsts
    is_titled = np.bincount(candidates.owners, candidates.ways & IS_TITLE, len(mentions)) > 0
    return mentions.is_single & (words.is_stop[firsts] | is_titled)


def character_spans(mentions: Mentions) -> tuple[Array, Array]:
    """Where each mention starts and ends in its text. "U.S." keeps its last full stop."""
    tokens, lasts = mentions.words.tokens, mentions.ends - 1
    data, bounds = tokens.texts
    ends = tokens.ends[lasts]
    is_initial = tokens.is_letter[lasts] & (data[tokens.starts[lasts] - 1] == ord(".")) & ~mentions.is_single
    ends = ends + (
        is_initial & (ends < bounds[mentions.text + 1]) & (data.take(ends, mode="clip") == ord("."))
    )
    characters = offsets_of(data & 0xC0 != 0x80)
    before = characters[bounds[mentions.text]]
    return characters[tokens.starts[mentions.firsts]] - before, characters[ends] - before
