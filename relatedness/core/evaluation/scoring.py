"""Choosing the measures that suit a dataset, and scoring it with one."""

from collections.abc import Sequence
from itertools import compress, pairwise
from time import perf_counter

import numpy as np

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.results import Scoring
from relatedness.core.linking.lookup import look_up, pin
from relatedness.core.measures import measure_named, measures_of, variants
from relatedness.core.measures.measure import why_unavailable
from relatedness.core.measures.ridge import NoFit
from relatedness.core.storage.progress import Report, silent
from relatedness.core.wiki import Wiki

PAIRS_BETWEEN_REPORTS = 2500
MOST_LINKED = 8


def offered(texts: bool) -> list[str]:
    return [*measures_of("texts"), *(each.name for each in variants())] if texts else [*measures_of("terms")]


def by_kind(measures: Sequence[str], kinds: set[bool]) -> dict[bool, list[str]]:
    """The measures for words (False) and for texts (True). Each kind needs one, and each measure a kind."""
    asked = list(dict.fromkeys(measures))
    chosen = {texts: [name for name in asked if name in offered(texts)] for texts in kinds}
    for texts, found in chosen.items():
        if not found and len(kinds) > 1:
            raise Refusal(f"Choose a measure for the datasets of {'texts' if texts else 'words'} too.")
    for name in asked:
        if not any(name in found for found in chosen.values()):
            what, listed = ("text", measures_of("texts")) if all(kinds) else ("word", measures_of("terms"))
            raise NotFound(
                f"There is no {what} measure named {name[:60]!r}; choose from {', '.join(listed)}."
            )
    return chosen


def unavailable(wiki: Wiki, measure: str, texts: bool) -> str | None:
    return why_unavailable(wiki.index, measure_named(measure, "texts" if texts else "terms"))


def score(wiki: Wiki, judgements: Judgements, measure: str, report: Report = silent) -> Scoring:
    """A measure that this wiki cannot give has a reason in place of its scores."""
    try:
        if not (reason := unavailable(wiki, measure, judgements.kind == Kind.TEXTS)):
            return _scored(wiki, judgements, measure, report)
    except NoFit as refusal:
        reason = str(refusal)
    return Scoring(np.full(len(judgements), np.nan), unavailable=reason)


def _scored(wiki: Wiki, judgements: Judgements, measure: str, report: Report) -> Scoring:
    texts = judgements.kind == Kind.TEXTS
    pairs, example = judgements.queries(), wiki.index.title(0)
    # Loading the measure's compiled code is not to be timed.
    (wiki.score_texts if texts else wiki.score)([(example, "unknowns"), *pairs[:1]], measure)
    values, terms, seconds = np.empty(len(pairs)), np.full((len(pairs), 2), -1), 0.0
    for start in range(0, len(pairs), PAIRS_BETWEEN_REPORTS):
        report(f"Scoring with {measure}", start, len(pairs), "pairs")
        batch, began = slice(start, start + PAIRS_BETWEEN_REPORTS), perf_counter()
        if texts:
            values[batch] = wiki.score_texts(pairs[batch], measure)
        else:
            scored = wiki.score_with_senses(pairs[batch], measure)
            values[batch], terms[batch, 0], terms[batch, 1] = scored.scores, scored.a, scored.b
        seconds += perf_counter() - began
    if texts:
        return Scoring(values, seconds)
    used = np.unique(terms[terms >= 0])
    senses = np.where(terms < 0, -1, np.searchsorted(used, terms)).astype(np.int32)
    unknown = _unknown(wiki, judgements, measure, np.isnan(values))
    return Scoring(values, seconds, wiki.index.titles(used), senses, unknown)


def _unknown(wiki: Wiki, judgements: Judgements, measure: str, unscored: np.ndarray) -> dict[str, str]:
    """The terms to blame for unscored pairs: those that get no score beside a well-known article either."""
    articles = [pin(wiki.index.title(term)) for term in range(min(MOST_LINKED, wiki.manifest.articles))]
    known = articles[np.isnan(wiki.score(pairwise(articles + articles[:1]), measure)).argmin()]
    blamed: list[str] = []
    for side, order in ((judgements.a, 1), (judgements.b, -1)):
        suspects = list(set(compress(side, unscored)))
        scores = wiki.score([(judgements.query(item), known)[::order] for item in suspects], measure)
        blamed += compress(suspects, np.isnan(scores))
    first = look_up(wiki.index, [judgements.query(item) for item in blamed]).first
    causes = np.select([first < 0, first >= wiki.manifest.articles], ["absent", "wanted"], "other")
    return dict(zip(blamed, causes.tolist(), strict=True))
