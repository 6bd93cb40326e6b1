"""The wiki's evidence joined with a pretrained sentence encoder, for terms and for texts.

evidence(A, B) = the evidence of `ensemble` + a weight * the cosine of the two encodings
relatedness(A, B) = the share of a sample of the wiki's own pairs that has less evidence
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.encodings import (
    encode_articles,
    encode_texts,
    encode_words,
    encodings_of,
    legible,
    plain,
)
from relatedness.core.embeddings.nearest import nearest
from relatedness.core.graph.record import TITLE
from relatedness.core.linking.lookup import Pairs, Queries, look_up
from relatedness.core.measures import ensemble, text_ensemble
from relatedness.core.measures.bags import on_bags
from relatedness.core.measures.calibration import MOST_LINKED, PAIRS_OF_EACH_KIND
from relatedness.core.measures.measure import Measure, TextPairs, distinct
from relatedness.core.measures.scale import Scale, Signals, sample_pairs, shared_out, total
from relatedness.core.results import ReadAs, Scored
from relatedness.core.storage.components import Component, Work
from relatedness.core.storage.index import Index

SIGNALS = {"encoder": "A pretrained model of language finds the two alike."}
UNRELATED = 0.2  # cosines of unrelated things reach about this far below 0
ALMOST_ONE = 0.9999


@dataclass(frozen=True)
class Parameters:
    encoder_share: float = 0.55  # of the spread of the evidence for terms
    encoder_share_links_only: float = 0.75
    article_weight: float = 0.4  # of the vector of a word's article, beside the word's own
    change_of_sense: float = 0.05  # how much higher the cosine of a later sense must be
    most_senses: int = 5
    # The wiki's share of the score of two texts rises with their length, since the model blurs long ones.
    short_text: int = 80  # characters
    long_text: int = 400
    wiki_share_short: float = 0.25
    wiki_share_long: float = 0.6


class Scales(NamedTuple):
    weight: Array  # of the encoder's closeness, beside the evidence of `ensemble`
    joint: Scale
    alone: Scale  # for pairs of which the wiki lacks a side


def score(index: Index, pairs: Pairs) -> Scored:
    """`details` has each signal's part of the score."""
    scales, found = cast(Scales, index.part("hybrid", Scales)), ensemble.weigh(index, pairs)
    alone, same = np.isnan(found.scores), found.scores == np.inf
    terms_a, terms_b = found.a.copy(), found.b.copy()
    readable = np.ones(len(pairs), np.bool_)
    if alone.any():
        asked, a, b = renumbered(pairs.a[alone], pairs.b[alone])
        lacked = _lacked(index, pairs.queries, asked)
        known, texts = ~lacked, [plain(pairs.queries.texts[query]) for query in asked.tolist()]
        known[lacked] = legible(index, [texts[at] for at in np.flatnonzero(lacked).tolist()])
        known[lacked & pairs.queries.pinned[asked]] = False
        keys = Strings.of(texts).hashes()
        readable[alone], same[alone] = known[a] & known[b], keys[a] == keys[b]
        for terms, own, other in ((terms_a, pairs.a, pairs.b), (terms_b, pairs.b, pairs.a)):
            if len(open_ := np.flatnonzero(alone & readable & (terms >= 0))):
                terms[open_] = _closest_senses(index, pairs.queries, own[open_], other[open_])
    closeness, wanted = np.zeros(len(pairs)), readable & ~same
    closeness[wanted] = _closeness(
        index, pairs.queries, pairs.a[wanted], terms_a[wanted], pairs.b[wanted], terms_b[wanted]
    )
    parts = {name: np.where(alone, 0, part) for name, part in found.details.items()}
    parts["encoder"] = scales.weight[0] * closeness
    scores = np.where(alone, scales.alone.scores(closeness), scales.joint.scores(total(parts)))
    scores = np.where(readable, np.where(same, 1, scores), np.nan)
    read_as = np.where(found.read_as == ReadAs.UNKNOWN, readable * ReadAs.ENCODER, found.read_as)
    return Scored(scores, terms_a, terms_b, shared_out(scores, parts), read_as)


def _lacked(index: Index, queries: Queries, asked: Array) -> Mask:
    each = asked.astype(np.int32)
    return np.isnan(ensemble.weigh(index, Pairs(queries, each, each)).scores)


def encode_terms(index: Index, queries: Queries, asked: Array, terms: Array) -> Vectors:
    """Some queries, each in one sense or else -1: its words, the article of that sense, or both.

    A title of several words says nothing that its article does not, and a pinned one means only the article.
    """
    has_article = (terms >= 0) & (terms < index.manifest.articles)
    texts = [plain(queries.texts[query]) for query in asked.tolist()]
    titled = (terms >= 0) & (terms == queries.first[asked])
    titled[titled] = queries.kinds[queries.senses.starts[asked[titled]]] == TITLE
    named = queries.pinned[asked] | titled & np.array([" " in text for text in texts], np.bool_)
    for at, title in zip(np.flatnonzero(named).tolist(), index.titles(terms[named]), strict=True):
        texts[at] = plain(title)
    has_words = ~(named & has_article)
    words, word_rows = _numbered([texts[at] for at in np.flatnonzero(has_words).tolist()])
    articles, article_rows = np.unique(terms[has_article], return_inverse=True)
    weights = np.full(len(article_rows), HYBRID.parameters(index.manifest).article_weight)
    sums = encode_words(index, words).sums(Sparse.of_lengths(has_words, word_rows))
    sums += encode_articles(index, articles).sums(Sparse.of_lengths(has_article, article_rows, weights))
    return Vectors.of(sums)


def _numbered(texts: list[str]) -> tuple[list[str], Array]:
    places: dict[str, int] = {}
    numbers = np.array([places.setdefault(text, len(places)) for text in texts], np.int32)
    return list(places), numbers


def _closeness(index: Index, queries: Queries, a: Array, terms_a: Array, b: Array, terms_b: Array) -> Scores:
    readings, i, j = renumbered(
        a.astype(np.int64) << 32 | terms_a + 1, b.astype(np.int64) << 32 | terms_b + 1
    )
    vectors = encode_terms(index, queries, readings >> 32, (readings & 0xFFFFFFFF) - 1)
    return _from_zero(vectors.cosines(i, j))


def _from_zero(cosines: Scores) -> Scores:
    return np.maximum(cosines + UNRELATED, 0) / (1 + UNRELATED)


def _closest_senses(index: Index, queries: Queries, asked: Array, others: Array) -> Ids:
    """Beside a text that the wiki lacks, only the encoder can tell which sense fits: Apple beside iPhone."""
    parameters = HYBRID.parameters(index.manifest)
    senses = Sparse.of_rows(queries.senses, asked, parameters.most_senses)
    pair = senses.owners()
    merits = _closeness(index, queries, asked[pair], senses.ids, others[pair], np.full(len(pair), -1))
    merits -= parameters.change_of_sense * (senses.places() > 0)
    return senses.weighted(1 + merits).top_k(1).ids


def candidates(index: Index, query: Queries, top: int) -> Ids:
    """Those of `ensemble`, and the closest of the articles that were encoded in advance.

    Any other article costs a run of the model, so only the few with the most evidence stay.
    """
    stored, found = encodings_of(index), np.unique(ensemble.candidates(index, query, top))
    found = found[found < index.manifest.articles]
    costly = found[found >= len(stored.articles.scales)]
    if len(costly) > 2 * top:
        others = np.arange(1, len(costly) + 1, dtype=np.int32)
        pairs = Pairs(query.with_terms(costly, index.titles(costly)), np.zeros_like(others), others)
        found = np.setdiff1d(found, costly[np.argsort(-ensemble.weigh(index, pairs).scores)[2 * top :]])
    senses = query.senses.at(0)[: HYBRID.parameters(index.manifest).most_senses]
    senses = senses if len(senses) else np.array([-1])
    vectors = encode_terms(index, query, np.zeros(len(senses), np.int64), senses)
    return np.concatenate([found, nearest(stored.articles, stored.signs, vectors, 20 + 2 * top)])


def score_texts(index: Index, pairs: TextPairs) -> Scores:
    texts, a, b = distinct(pairs)
    scores, keys = total(_weigh_texts(index, pairs)), Strings.of(list(map(plain, texts))).hashes()
    return np.where(np.isfinite(scores) & (keys[a] == keys[b]), 1, np.minimum(scores, ALMOST_ONE))


def _weigh_texts(index: Index, pairs: TextPairs) -> Signals:
    """Both parts lie between 0 and 1 before they are weighted, so texts need no scale."""
    parameters, (texts, a, b) = HYBRID.parameters(index.manifest), distinct(pairs)
    vectors, sizes = encode_texts(index, texts), np.log1p([len(text) for text in texts])
    closeness = np.where(vectors.scales[a] * vectors.scales[b] > 0, _from_zero(vectors.cosines(a, b)), np.nan)
    evidence = on_bags(lambda *bags: total(text_ensemble.weigh(*bags)), with_unknown=True)(index, pairs)
    shares = (
        parameters.wiki_share_short,
        parameters.wiki_share_short if index.manifest.links_only else parameters.wiki_share_long,
    )
    share = np.interp(
        (sizes[a] + sizes[b]) / 2, np.log([parameters.short_text, parameters.long_text]), shares
    )
    share[np.isnan(evidence)] = 0
    return {"encoder": (1 - share) * closeness, "wiki": share * np.nan_to_num(evidence)}


def _text_signals(index: Index, a: str, b: str, score: float) -> dict[str, float]:
    parts = shared_out(np.array([score]), _weigh_texts(index, [(a, b)]))
    return {"encoder": float(parts["encoder"][0])} | text_ensemble.contributions(
        index, a, b, parts["wiki"][0]
    )


def _calibrate(work: Work[Parameters]) -> None:
    work.report("Calibrating with the encoder")
    index, parameters = work.index, work.parameters
    terms, a, b = sample_pairs(index, MOST_LINKED, PAIRS_OF_EACH_KIND)
    queries = look_up(index, []).with_terms(terms.astype(np.int32), index.titles(terms))
    evidence = ensemble.weigh(index, Pairs(queries, a, b)).scores
    closeness = _closeness(index, queries, a, terms[a], b, terms[b])
    share = parameters.encoder_share_links_only if index.manifest.links_only else parameters.encoder_share
    spreads = [np.std(each) if len(set(each)) > 1 else 1 for each in (evidence, closeness)]
    weight = share / (1 - share) * spreads[0] / spreads[1]
    work.save(
        "hybrid", Scales(np.array([weight]), Scale.of(evidence + weight * closeness), Scale.of(closeness))
    )


HYBRID = Component(
    "hybrid",
    1,
    _calibrate,
    Parameters(),
    needs=("encodings", "calibration"),
    suits=lambda manifest, parameters: "encodings" in manifest.components,
)
MEASURE = Measure(
    name="hybrid",
    title="Hybrid",
    source="wikirel",
    summary="The wiki's words and links, together with a pretrained sentence encoder.",
    terms=score,
    texts=score_texts,
    requires=("encoder", "hybrid"),
    candidates=candidates,
    signals={**SIGNALS, **ensemble.MEASURE.signals},
    text_signals=_text_signals,
)
