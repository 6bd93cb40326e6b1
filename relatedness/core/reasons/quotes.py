"""Finding the sentences that mention terms. The work is bounded, however large the wiki."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import compress, islice, product
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Ids
from relatedness.core.graph.overlaps import contains
from relatedness.core.linking.terms import labels_of
from relatedness.core.reasons.subjects import QUALIFIER, Phrase, Span, Subject, has_prose, text_of
from relatedness.core.storage.index import Index
from relatedness.core.text.dates import is_date
from relatedness.core.text.sentences import CLOSERS, STOPS, sentence_spans

ARTICLES_READ, LINKS_READ = 80, 2_000
# A large wiki has more to say in its likeliest articles, and each may have to be fetched from the disk.
LARGE_WIKI, ARTICLES_READ_IF_LARGE = 100_000, 20
PASSAGES_READ, PASSAGES_OF_ARTICLE, QUOTES_WEIGHED = 80, 8, 24
LABELS_TRIED = 6
SHORTEST, EASY_LENGTH, LONGEST = 10, 140, 400  # of a quotation, in characters
WORD_BEFORE, WORD_AFTER = re.compile(r" (\w+) $"), re.compile(r" (\w+)")


class Quote(NamedTuple):
    article: int
    text: str
    marks: list[Span]  # where it mentions each term
    merit: float = 0


def with_both(a: Subject, b: Subject) -> list[Quote]:
    """Sentences that mention both; or failing that, two sentences in a row."""
    articles, text = _likely_articles(a, b), cache(partial(text_of, a.index))
    meant = list(zip(articles.tolist(), a.is_meant_in(articles), b.is_meant_in(articles), strict=True))
    for run in (1, 2):
        passages = (
            _quote(article, place, passage, (a, b), sure)
            for article, *sure in meant
            if (a.typed or sure[0]) and (b.typed or sure[1])
            for place, passage in islice(_passages(text(article), a, b, run), PASSAGES_OF_ARTICLE)
            if article in (a.term, b.term) or not is_date(a.index.title(article))
        )
        if quotes := list(islice(filter(None, islice(passages, PASSAGES_READ)), QUOTES_WEIGHED)):
            return quotes
    return []


def behind_link(index: Index, source: int, target: int) -> Quote | None:
    """The first sentence of an article that names a term which it links to."""
    if not (has_prose(index) and (text := text_of(index, source))):
        return None
    written = [QUALIFIER.sub("", index.title(target)), *dict(labels_of(index, target, LABELS_TRIED))]
    for phrase in (Phrase(index, name) for name in dict.fromkeys(written)):
        for sentence in islice(sentences_with(text, phrase), PASSAGES_READ):
            if _is_quotable(sentence) and (spans := phrase.find(sentence)):
                return Quote(source, sentence, spans[:1])
    return None


def sentences_with(text: str, phrase: Phrase) -> Iterator[str]:
    """Those that may hold a phrase."""
    for paragraph in text.split("\n"):
        if phrase.stem in paragraph.lower():
            for start, end in sentence_spans(paragraph):
                if phrase.stem in paragraph[start:end].lower():
                    yield paragraph[start:end]


def _likely_articles(a: Subject, b: Subject) -> Ids:
    """Their own articles, those that use both their words, and those that link to both."""
    both = sorted(a.postings.keys() & b.postings.keys(), key=lambda at: -a.postings[at] * b.postings[at])
    linking = []
    if min(a.term, b.term) >= 0:
        shorter, longer = sorted((a.index.graph.into.at(side.term) for side in (a, b)), key=len)
        linking = shorter[:LINKS_READ][contains(longer, shorter[:LINKS_READ])][:ARTICLES_READ].tolist()
    if not (a.typed and b.typed):
        both = list(compress(both, (b if a.typed else a).is_meant_in(np.array(both, np.int32))))
    # A common word's postings are cut short, so it may yet be in any article of the rarer word.
    rarer, commoner = sorted(
        (a.postings, b.postings), key=lambda each: (len(each), -min(each.values(), default=0))
    )
    if len(commoner) < a.index.manifest.components["words"].parameters["max_postings"]:
        rarer = {}
    own = [side.term for side in (a, b) if side.has_article]
    most = ARTICLES_READ if a.index.manifest.articles < LARGE_WIKI else ARTICLES_READ_IF_LARGE
    likely = dict.fromkeys([*own, *both[: most * 3 // 4], *linking, *both, *rarer])
    return np.array(list(likely)[:most], np.int32)


def _passages(text: str, a: Subject, b: Subject, run: int) -> Iterator[tuple[int, str]]:
    """Each run of sentences in which both may stand, after the number of its paragraph."""
    first, second = ([phrase.stem for phrase in side.phrases] for side in (a, b))

    def may_hold_both(passage: str) -> bool:
        holds = passage.lower().__contains__
        return any(map(holds, first)) and any(map(holds, second))

    for place, paragraph in enumerate(text.split("\n") if may_hold_both(text) else []):
        spans = sentence_spans(paragraph) if may_hold_both(paragraph) else []
        for (start, _), (_, end) in zip(spans, spans[run - 1 :], strict=False):
            if _is_quotable(passage := paragraph[start:end]) and may_hold_both(passage):
                yield place + (start > 0), passage


def _quote(
    article: int, place: int, text: str, sides: Sequence[Subject], sure: Sequence[bool]
) -> Quote | None:
    """A title stands in for other words that were typed only where the article is known to mean it."""
    found = [
        [
            (span, rank)
            for rank, phrase in enumerate(side.phrases if is_sure else side.phrases[:1])
            for span in phrase.find(text)
            if not (side.is_name and text[span[0]].islower())
        ]
        for side, is_sure in zip(sides, sure, strict=True)
    ]
    apart = [(i, j) for i, j in product(*found) if i[0][1] <= j[0][0] or j[0][1] <= i[0][0]]
    if not apart:
        return None

    def cost(mentions: Sequence[tuple[Span, int]]) -> float:
        (first, _), (second, _) = mentions
        return abs(first[0] - second[0]) / 150 + sum(
            2 * rank + _strangeness(text, span, side)
            for (span, rank), side in zip(mentions, sides, strict=True)
        )

    best = min(apart, key=cost)
    merit = _standing(article, sides) + 0.4 * sum(sure) + 0.7 * (place == 0) - cost(best) - _awkwardness(text)
    return Quote(article, text, [span for span, _ in best], merit)


def _standing(article: int, sides: Sequence[Subject]) -> float:
    """The terms' own articles speak best for them; then those that they link to, and the well known."""
    graph = sides[0].index.graph
    is_own = any(article == side.term for side in sides)
    chosen_by = sum(side.has_article and article in graph.out.at(side.term) for side in sides)
    weight = min(side.postings.get(article, 0) for side in sides)
    return (
        (2 if is_own else 0.6 * chosen_by)
        + 0.3 * math.log1p(min(len(graph.into.at(article)), 30))
        + 3 * weight
    )


def _strangeness(text: str, span: Span, side: Subject) -> float:
    """Another form of the word may have another meaning, and so may a piece of a longer name."""
    start, end = span
    is_capital = text[start].isupper()
    before, after = WORD_BEFORE.search(text[:start]), WORD_AFTER.match(text, end)
    in_name = is_capital and any(word and word[1].istitle() for word in (before, after))
    inflected = text[start:end].lower().removesuffix("s") != side.phrases[0].text.lower().removesuffix("s")
    return 2 * in_name + 0.7 * inflected + 0.3 * (is_capital and start > 0 and side.name.islower())


def _awkwardness(text: str) -> float:
    """Long sentences, lists, and pieces of sentences explain less."""
    is_whole = text.rstrip(CLOSERS)[-1:] in STOPS and not text[0].islower()
    asides = text.count(",") + text.count(";") + text.count("(")
    return max(len(text) - EASY_LENGTH, 0) / 100 + 0.2 * asides + 2 * (not is_whole) + 2 * ("…" in text)


def _is_quotable(text: str) -> bool:
    return SHORTEST <= len(text) <= LONGEST
