"""The reasons for one pair. Each states only what was found, so all hold whichever measure gave the score."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from relatedness.core.embeddings.articles import articles_of
from relatedness.core.reasons import in_common
from relatedness.core.reasons.quotes import Quote, behind_link, with_both
from relatedness.core.reasons.subjects import Subject, has_prose
from relatedness.core.results import Comparison, Reason, Side
from relatedness.core.storage.index import Index

QUOTES, ARTICLES, WORDS, CATEGORIES = 2, 5, 6, 2
ON_BOTH = 4
SECOND_QUOTE_WITHIN = 1.2  # of the best one's merit


def explain(index: Index, found: Comparison) -> list[Reason]:
    """A few reasons, the best first. Where the wiki has none, one that says so."""
    a, b = _subject(index, found.a), _subject(index, found.b)
    if a.name.casefold() == b.name.casefold() and a.term == b.term and found.a.read_as:
        return [Reason("same", "Both are the same term.")]
    reasons = [_mentioning(index, quote) for quote in _quotes(a, b)]
    if title := found.same_article or (a.term == b.term and a.title):
        return [Reason("same", f"Both lead to one article, {title}.", names=[title]), *reasons]
    if min(a.term, b.term) >= 0:
        reasons += _between_articles(a, b, quoting=not reasons)
    if not any(reason.quote or reason.kind == "link" for reason in reasons):
        reasons = [
            Reason("mention", f"The article {x.title} uses the word “{y.typed}”.", names=[y.name])
            for x, y in ((a, b), (b, a))
            if y.is_used_in(x.term)
        ] + reasons
    if len(names := in_common.shared_words(a, b)[:WORDS]) > 1:
        quoted = _listed([f"“{word}”" for word in names])
        reasons.append(Reason("words", f"Both are described with the words {quoted}.", names=names))
    where = "the undamaged parts of this wiki" if index.damage else "this wiki"
    nothing = Reason("none", f"Nothing was found in {where} that joins {a.name} and {b.name} directly.")
    return (reasons or [nothing]) + _from_encoder(found, is_explained=bool(reasons))


def _between_articles(a: Subject, b: Subject, quoting: bool) -> list[Reason]:
    articles = in_common.shared_articles(a, b)[:ARTICLES]
    reasons = _links(a, b, quoting) or (_steps(a, b, articles) if quoting and has_prose(a.index) else [])
    if names := in_common.shared_categories(a, b)[:CATEGORIES]:
        kind = "category" if len(names) == 1 else "categories"
        reasons.append(Reason("category", f"Both are in the {kind} {_listed(names)}.", names=names))
    if names := list(map(a.index.title, articles)):
        reasons.append(Reason("articles", f"Both are linked with {_listed(names)}.", names=names))
    return reasons


def _from_encoder(found: Comparison, is_explained: bool) -> list[Reason]:
    """Where a score comes from, if the wiki cannot account for it."""
    score, model = found.result.score, "a pretrained language model, which has read far more than this wiki"
    if score is not None and "encoder" in (found.a.read_as, found.b.read_as):
        return [Reason("encoder", f"The score comes only from {model}.")]
    if score and not is_explained and found.result.details.get("encoder", 0) > score / 2 >= 0.25:
        return [Reason("encoder", f"Most of the score comes from {model}.")]
    return []


def _subject(index: Index, side: Side) -> Subject:
    term = side.sense.id if side.sense else -1
    return Subject(index, None if term >= 0 and side.pinned else side.text.strip(), term)


def _quotes(a: Subject, b: Subject) -> list[Quote]:
    """The best, and one from another article if that is nearly as good. One on both counts for more."""
    if not (quotes := with_both(a, b) if has_prose(a.index) else []):
        return []
    articles = np.array([quote.article for quote in quotes])
    on_both = in_common.closeness(a, b, articles_of(a.index).vectors, articles)
    merits = np.array([quote.merit for quote in quotes]) + ON_BOTH * on_both
    chosen: list[Quote] = []
    for at in np.argsort(-merits, kind="stable"):
        is_good = merits[at] > merits.max() - SECOND_QUOTE_WITHIN and on_both[at] >= in_common.RELATED
        is_new = all(quotes[at].article != each.article and quotes[at].text != each.text for each in chosen)
        if not chosen or (is_good and is_new):
            chosen.append(quotes[at])
    return chosen[:QUOTES]


def _mentioning(index: Index, quote: Quote) -> Reason:
    a, b = (quote.text[start:end] for start, end in quote.marks)
    text = f"The article {index.title(quote.article)} mentions “{a}” and “{b}” together."
    return _quoted("sentence", text, index, quote)


def _links(a: Subject, b: Subject, quoting: bool) -> list[Reason]:
    ways = [(a.term, b.term), (b.term, a.term)]
    links = [_link("link", a.index, x, y, quoting) for x, y in ways if y in a.index.graph.links.at(x)]
    if len(links) == 2 and not any(link.quote for link in links):
        return [Reason("link", f"The articles {a.title} and {b.title} link to each other.")]
    return links


def _steps(a: Subject, b: Subject, middles: Sequence[int]) -> list[Reason]:
    """A path of two links through one of some articles, if the wiki has a sentence for each."""
    index = a.index
    for middle, (start, end) in product(middles, [(a.term, b.term), (b.term, a.term)]):
        steps = [(start, middle), (middle, end)]
        if all(target in index.graph.links.at(source) for source, target in steps):
            reasons = [_link("path", index, *step, quoting=True) for step in steps]
            if all(reason.quote for reason in reasons):
                return reasons
    return []


def _link(kind: str, index: Index, source: int, target: int, quoting: bool) -> Reason:
    text = f"The article {index.title(source)} links to {index.title(target)}."
    return _quoted(kind, text, index, behind_link(index, source, target) if quoting else None)


def _quoted(kind: str, text: str, index: Index, quote: Quote | None) -> Reason:
    if not quote:
        return Reason(kind, text)
    title = index.title(quote.article)
    return Reason(kind, text, quote.text, title, index.manifest.article_url(title), quote.marks)


def _listed(names: Sequence[str]) -> str:
    """
    >>> _listed(["Kiev", "Moscow", "Crimea"]), _listed(["Kiev"])
    ('Kiev, Moscow and Crimea', 'Kiev')
    """
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
