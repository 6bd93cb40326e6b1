"""The wiki's evidence joined with a pretrained sentence encoder, for terms and for texts.

evidence(A, B) = the evidence of `ensemble` + a weight * the cosine of the two encodings
relatedness(A, B) = the share of a sample of the wiki's own pairs that has less evidence
"""

import re
from typing import NamedTuple, cast

import numpy as np

from relatedness.core.arrays.batches import renumbered
from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.config import HybridParameters
from relatedness.core.embeddings.encodings import (
    encode_articles,
    encode_texts,
    encode_words,
    encoded_articles,
    encodings_of,
    legible,
    plain,
)
from relatedness.core.graph.record import TITLE
from relatedness.core.linking.lookup import Pairs, Queries, look_up
from relatedness.core.linking.readings import has_namesakes, likely_senses, read
from relatedness.core.measures import ensemble, text_ensemble
from relatedness.core.measures.bags import on_bags
from relatedness.core.measures.calibration import MOST_LINKED, PAIRS_OF_EACH_KIND
from relatedness.core.measures.measure import NOT_THE_SAME, Measure, TextPairs, distinct, parameters_of
from relatedness.core.measures.scale import Scale, Signals, sample_pairs, shared_out, total
from relatedness.core.results import ReadAs, Scored
from relatedness.core.storage.components import Component, Work
from relatedness.core.storage.index import Index, weakly_cached

SIGNALS = {"encoder": "A pretrained model of language finds the two alike."}
UNRELATED = 0.2  # cosines of unrelated things reach about this far below 0
CLOSEST_LANDMARKS, USUAL_HUBNESS = 8, 0.35
# A Wikidata id, an address, or a term of another wiki is no name for the encoder to judge.
IDENTIFIER = re.compile(r"(\S*/)?q\d+|\S+:\S.*")


class Scales(NamedTuple):
    weight: Array  # of the encoder's closeness, beside the evidence of `ensemble`
    joint: Scale
    alone: Scale  # for pairs of which the wiki lacks a side


def score(index: Index, pairs: Pairs) -> Scored:
    """`details` has each signal's part of the score."""
    queries, found = pairs.queries, ensemble.weigh(index, pairs)
    sides, terms = np.array([pairs.a, pairs.b]), np.array([found.a, found.b])
    by_encoder = left_to_encoder(index, queries)
    lacked, keys = by_encoder[sides], np.zeros(len(queries), np.uint64)
    keys[by_encoder] = Strings.of(_spellings(queries, np.flatnonzero(by_encoder))).hashes()
    read_as = np.where(lacked, ReadAs.ENCODER, found.read_as)
    known, alone = (read_as != ReadAs.UNKNOWN).all(axis=0), lacked.any(axis=0)
    same = (found.scores == np.inf) | (alone & (keys[pairs.a] == keys[pairs.b]))
    if (unsure := lacked[::-1] & known & (terms >= 0)).any():
        terms[unsure] = _closest_senses(index, queries, sides[unsure], sides[::-1][unsure])

    closeness, wanted = np.zeros(len(pairs)), known & ~same
    closeness[wanted] = _closeness(index, queries, sides[:, wanted], terms[:, wanted], alone[wanted])
    scales = cast(Scales, index.part("hybrid", Scales))
    parts = {name: np.where(alone, 0, part) for name, part in found.details.items()}
    parts["encoder"] = scales.weight[0] * closeness
    scores = np.where(alone, scales.alone.scores(closeness), scales.joint.scores(total(parts)))
    scores = np.where(known, np.where(same, 1, np.minimum(scores, NOT_THE_SAME)), np.nan)
    return Scored(scores, terms[0], terms[1], shared_out(scores, parts), read_as)


def left_to_encoder(index: Index, queries: Queries) -> Mask:
    """The texts that the wiki lacks and the encoder can read.

    A phrase that the wiki never writes is among them, since only the encoder knows if "red bull" is a name.
    """
    readings = read(index, queries)
    lacked = (readings.terms < 0) & ~readings.attested
    texts = _spellings(queries, np.flatnonzero(lacked))
    lacked[lacked] = legible(index, ["" if IDENTIFIER.fullmatch(text) else text for text in texts])
    return lacked


def encode_terms(index: Index, queries: Queries, asked: Array, terms: Array) -> Vectors:
    """Some queries, each in one sense or else -1: its words, that sense, or both.

    A pinned article is no word, and a title of several words says nothing that its article does not.
    """
    texts, has_article = _spellings(queries, asked), (terms >= 0) & (terms < index.manifest.articles)
    pinned, shared = queries.pinned[asked], has_namesakes(index, terms)
    titled = (
        has_article & (terms == queries.first[asked]) & np.array([" " in each for each in texts], np.bool_)
    )
    titled[titled] = queries.kinds[queries.senses.starts[asked[titled]]] == TITLE
    has_words = ~(pinned & (has_article | shared) | titled & ~shared)
    # A wiki may know a name in a script that the encoder does not.
    foreign = [at for at in np.flatnonzero(has_words & (terms >= 0)).tolist() if not texts[at].isascii()]
    has_words[foreign] = legible(index, [texts[at] for at in foreign])
    words = encode_words(index, [texts[at] for at in np.flatnonzero(has_words).tolist()])
    sums = words.sums(Sparse.of_lengths(has_words, np.arange(len(words.scales))))
    return Vectors.of(sums + _parameters(index).article_weight * encode_senses(index, terms))


def encode_senses(index: Index, terms: Array) -> Array:
    """A term's article. A wanted term has none, so a few of those that link to it stand in."""
    has_article, wanted = (terms >= 0) & (terms < index.manifest.articles), terms >= index.manifest.articles
    linking = Sparse.of_rows(index.graph.into, terms, _parameters(index).linking_articles * wanted)
    rows, articles = (
        Sparse.of_lengths(has_article, terms[has_article]).plus(linking).normalised(1).compacted()
    )
    return encode_articles(index, articles).sums(rows)


def _spellings(queries: Queries, asked: Array) -> list[str]:
    return [plain(queries.spellings[query]) for query in asked.tolist()]


def _closeness(index: Index, queries: Queries, sides: Array, terms: Array, alone: Mask) -> Scores:
    """`sides` and `terms` have a row for each side of some pairs.

    Where the encoder judges `alone`, a cosine counts for less among things that are close to many (Conneau
    and others 2018). Elsewhere the wiki's evidence has such a discount in it.
    """
    readings, i, j = renumbered(*(sides.astype(np.int64) << 32 | terms + 1))
    vectors = encode_terms(index, queries, readings >> 32, (readings & 0xFFFFFFFF) - 1)
    cosines = vectors.cosines(i, j)
    if alone.any():
        used, i, j = renumbered(i[alone], j[alone])
        hubness = vectors.take(used).hubness(encodings_of(index).landmarks, CLOSEST_LANDMARKS) - USUAL_HUBNESS
        cosines[alone] -= _parameters(index).hubness_weight * (hubness[i] + hubness[j])
    return _from_zero(cosines)


def _from_zero(cosines: Scores) -> Scores:
    return np.maximum(cosines + UNRELATED, 0) / (1 + UNRELATED)


def _closest_senses(index: Index, queries: Queries, asked: Array, others: Array) -> Ids:
    """Beside a text that the wiki lacks, only the encoder can tell which sense fits: Apple beside iPhone."""
    every, _ = likely_senses(queries, read(index, queries), parameters_of(index))
    margins = 1 + _parameters(index).sense_margin * ~every.usual
    senses = Sparse.of_lengths(np.bincount(every.asked), every.terms, margins).take(asked)
    (rows, terms), (texts, places) = senses.compacted(), np.unique(others, return_inverse=True)
    lacked = encode_words(index, _spellings(queries, texts))
    beside = places[rows.owners()].astype(np.int32)
    cosines = Vectors.of(encode_senses(index, terms)).cosines(rows.ids, beside, lacked)
    return senses.weighted(3 + cosines - senses.weights).top_k(1).ids


def candidates(index: Index, query: Queries, top: int) -> Ids:
    """Those of `ensemble`, and the closest of the articles that were encoded in advance.

    Any other article costs a run of the model, so only the few with the most evidence stay.
    """
    senses, _ = likely_senses(query, read(index, query), parameters_of(index))
    closest = encodings_of(index).articles.nearest(
        encode_terms(index, query, senses.asked, senses.terms), 20 + 2 * top
    )
    if not senses.known[0]:
        return closest
    found = np.unique(ensemble.candidates(index, query, top))
    costly = found[(found >= encoded_articles(index)) & (found < index.manifest.articles)]
    if len(costly) > top:
        others = np.arange(1, len(costly) + 1, dtype=np.int32)
        pairs = Pairs(query.with_terms(costly, index.titles(costly)), np.zeros_like(others), others)
        found = np.setdiff1d(found, costly[np.argsort(-ensemble.weigh(index, pairs).scores)[top:]])
    return np.concatenate([found, closest])


def score_texts(index: Index, pairs: TextPairs) -> Scores:
    texts, a, b = distinct(pairs)
    scores, keys = total(_weigh_texts(index, pairs)), Strings.of(list(map(plain, texts))).hashes()
    return np.where(np.isfinite(scores) & (keys[a] == keys[b]), 1, NOT_THE_SAME * scores)


def _weigh_texts(index: Index, pairs: TextPairs) -> Signals:
    """Both parts lie between 0 and 1 before they are weighted, so texts need no scale."""
    p, (texts, a, b) = _parameters(index), distinct(pairs)
    vectors, sizes = encode_texts(index, texts), np.log1p([len(text) for text in texts])
    closeness = np.where(vectors.scales[a] * vectors.scales[b] > 0, _from_zero(vectors.cosines(a, b)), np.nan)
    evidence = on_bags(lambda *bags: total(text_ensemble.weigh(*bags)), with_unknown=True)(index, pairs)
    shares = [p.short_text_share, p.short_text_share if index.manifest.links_only else p.long_text_share]
    share = np.interp((sizes[a] + sizes[b]) / 2, np.log([p.short_text, p.long_text]), shares)
    share[np.isnan(evidence)] = 0
    return {"encoder": (1 - share) * closeness, "wiki": share * np.nan_to_num(evidence)}


def _text_signals(index: Index, a: str, b: str, score: float) -> dict[str, float]:
    encoder, wiki = shared_out(np.array([score]), _weigh_texts(index, [(a, b)])).values()
    return {"encoder": float(encoder[0])} | text_ensemble.contributions(index, a, b, wiki[0])


@weakly_cached
def _parameters(index: Index) -> HybridParameters:
    return HYBRID.parameters(index.manifest)


def _calibrate(work: Work[HybridParameters]) -> None:
    work.report("Calibrating with the encoder")
    index, parameters = work.index, work.parameters
    terms, a, b = sample_pairs(index, MOST_LINKED, PAIRS_OF_EACH_KIND)
    queries = look_up(index, []).with_terms(terms.astype(np.int32), index.titles(terms))
    evidence = ensemble.weigh(index, Pairs(queries, a, b)).scores
    closeness, alone = (
        _closeness(index, queries, np.array([a, b]), terms[np.array([a, b])], np.full(len(a), is_alone))
        for is_alone in (False, True)
    )
    share = parameters.links_only_encoder_share if index.manifest.links_only else parameters.encoder_share
    spreads = [np.std(each) if len(set(each)) > 1 else 1 for each in (evidence, closeness)]
    weight = share / (1 - share) * spreads[0] / spreads[1]
    joint = Scale.of(evidence + weight * closeness)
    work.save("hybrid", Scales(np.array([weight]), joint, Scale.of(alone)))


HYBRID = Component(
    "hybrid",
    1,
    _calibrate,
    HybridParameters(),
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
