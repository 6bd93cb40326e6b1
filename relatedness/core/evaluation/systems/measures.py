"""Choosing the measures that suit a dataset, and scoring it with one."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

from relatedness.core.embeddings.pretrained import encoder_record
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.runs import READINGS, Record, Scoring
from relatedness.core.linking.wikidata import why_not_reached
from relatedness.core.measures import measure_named, measures_of, variants
from relatedness.core.measures.measure import Measure, why_unavailable
from relatedness.core.measures.plugins import Failed
from relatedness.core.measures.ridge import NoFit
from relatedness.core.results import ReadAs
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent
from relatedness.core.wiki import Wiki

PAIRS_BETWEEN_REPORTS = 2500
SAMPLED_TERMS = 8
RECORDED = "name build sitename language checksum dump_date built articles links_only"


def offered(texts: bool) -> list[str]:
    return [*measures_of("texts"), *(each.name for each in variants())] if texts else [*measures_of("terms")]


def by_kind(measures: Sequence[str], kinds: set[bool], each_kind: bool = True) -> dict[bool, list[str]]:
    """The measures for words (False) and for texts (True). Each must suit one of the kinds."""
    asked = list(dict.fromkeys(measures))
    chosen = {texts: [name for name in asked if name in offered(texts)] for texts in kinds}
    for texts, found in chosen.items():
        if not found and len(kinds) > 1 and each_kind:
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


def recorded(manifest: Manifest) -> Record:
    """What a run keeps about the build of its wiki."""
    return {key: getattr(manifest, key) for key in RECORDED.split()} | {"encoder": encoder_record(manifest)}


def score_with_measure(wiki: Wiki, judgements: Judgements, measure: str, report: Report = silent) -> Scoring:
    """A measure that this wiki cannot give, or a plug-in that fails, has a reason in place of its scores."""
    chosen = measure_named(measure, "texts" if judgements.kind == Kind.TEXTS else "terms")
    source = chosen.source if chosen.plugin else ""
    try:
        if not (reason := why_unavailable(wiki.index, chosen) or _why_not_carried_over(wiki, judgements)):
            return replace(_scored(wiki, judgements, chosen, report), source=source)
    except (NoFit, Failed) as refusal:
        reason = str(refusal)
    return Scoring(np.full(len(judgements), np.nan), unavailable=reason, source=source)


def _why_not_carried_over(wiki: Wiki, judgements: Judgements) -> str | None:
    """For a column of Wikidata ids, or of another wiki's terms, of which none can be read here."""
    for column in (judgements.a, judgements.b) if judgements.kind != Kind.TEXTS else ():
        sample = column[:: len(column) // SAMPLED_TERMS + 1]
        causes = {why_not_reached(wiki.index, judgements.query(term)) for term in sample}
        if len(causes) == 1 and (cause := causes.pop()):
            return cause
    return None


def _scored(wiki: Wiki, judgements: Judgements, measure: Measure, report: Report) -> Scoring:
    texts, pairs = judgements.kind == Kind.TEXTS, judgements.queries()
    # Loading the measure's compiled code is not to be timed.
    warm_up = pairs[:1] if measure.plugin else [(wiki.index.title(0), "unknowns"), *pairs[:1]]
    (wiki.score_texts if texts else wiki.score)(warm_up, measure.name)
    values, terms, seconds = np.empty(len(pairs)), np.full((2, len(pairs)), -1), 0.0
    read_as = np.full((2, len(pairs)), ReadAs.WORDS)
    for start in range(0, len(pairs), PAIRS_BETWEEN_REPORTS):
        report(f"Scoring with {measure.name}", start, len(pairs), "pairs")
        batch, began = slice(start, start + PAIRS_BETWEEN_REPORTS), perf_counter()
        if texts:
            values[batch] = wiki.score_texts(pairs[batch], measure.name)
        else:
            scored = wiki.score_with_senses(pairs[batch], measure.name)
            values[batch], read_as[:, batch] = scored.scores, scored.read_as
            terms[:, batch] = scored.a, scored.b
        seconds += perf_counter() - began
        if texts and "encoder" in measure.requires:
            read_as[0, batch][np.isnan(wiki.score_texts(pairs[batch], "ensemble"))] = ReadAs.ENCODER
    if measure.plugin:  # It does not tell how it read a pair.
        return Scoring(values, seconds)
    # A pair counts by the side about which the wiki knows less.
    counts = np.bincount(read_as.max(axis=0)[~np.isnan(values)], minlength=len(ReadAs)).tolist()
    found = Scoring(values, seconds, read_as={way: counts[ReadAs[way.upper()]] for way in READINGS})
    if not texts:
        used = np.unique(terms[terms >= 0])
        found.titles = wiki.index.titles(used)
        found.senses = np.where(terms < 0, -1, np.searchsorted(used, terms)).T.astype(np.int32)
        absent, wanted = read_as == ReadAs.UNKNOWN, terms >= wiki.manifest.articles
        found.unknown = _unknown(judgements, np.isnan(values), absent, wanted)
    return found


def _unknown(
    judgements: Judgements, unscored: np.ndarray, absent: np.ndarray, wanted: np.ndarray
) -> dict[str, str]:
    """The terms to blame for unscored pairs. One that has a score in another pair is not absent."""
    items = np.array([judgements.a, judgements.b], object)
    causes = dict.fromkeys(items[wanted & unscored & ~absent.any(axis=0)], "wanted")
    scored = set(items[:, ~unscored].flat)
    return causes | {item: "absent" for item in items[absent & unscored] if item not in scored}
