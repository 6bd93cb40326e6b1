"""Both papers' experiments. Each gives JSON, in which None is a figure that is undefined."""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask, Scores
from relatedness.core.evaluation.correlation import FEWEST_PAIRS, filled, pearson, spearman
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.evaluation.statistics.analysis import curve
from relatedness.core.evaluation.systems.measures import score_with_measure
from relatedness.core.graph.shortest_paths import NO_PATH, distances
from relatedness.core.linking.lookup import Pairs, look_up, pin, pinned_title
from relatedness.core.measures import measure_named, ridge
from relatedness.core.measures.paths import lengths
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report, silent
from relatedness.core.wiki import Wiki

Findings = dict[str, Any]

SEED = 0
SAMPLED_PATHS = 20_000
TRIALS, FITTED_SHARE = 500, 0.3  # the test of the ridge fit in Zhang, Luo, Sun and Yang
TIMED_PAIRS = 50_000  # a smaller dataset is timed several times

VECTORS = ("fwlvsm-out", "fwlvsm-in", "fwlvsm")
BASELINES = ("fwlvsm", "wlvm", "wlm")
SYSTEMS = ("aspl", "wikirelate", "visiting-probability", "wikiwalk", "esa", "lsa", "ensemble")
TEXT_SYSTEMS = ("matching", "matching:ridge", "esa", "lsa", "overlap", "ensemble")


def on_dataset(wiki: Wiki, judgements: Judgements, report: Report = silent) -> Findings:
    human, texts = judgements.human, judgements.kind == Kind.TEXTS
    names = TEXT_SYSTEMS if texts else dict.fromkeys(VECTORS + BASELINES + SYSTEMS)
    scorings = {name: score_with_measure(wiki, judgements, name, report) for name in names}
    if texts:
        return {"measures": {name: _agreement(pearson, human, scorings[name], slice(None)) for name in names}}
    kept, a, b = with_articles(wiki.index, judgements)
    there, back = lengths(wiki.index, a, b), lengths(wiki.index, b, a)
    features = {"fspl": [there], "bspl": [back], "aspl": [(there + back) / 2], "both": [there, back]}
    return {
        "measures": {name: _agreement(spearman, human, scorings[name], kept) for name in names},
        "seconds": _seconds(wiki.index, judgements, report),
        "curves": _curves(human, scorings["fwlvsm"].values),
        "ridge": {name: _ridge(each, human[kept], report) for name, each in features.items()},
        "directions_agree": _figure(spearman(there, back)),
    }


def path_lengths(index: Index, report: Report = silent) -> Findings:
    """The shortest paths between random pairs of different articles. `counts[n]` of them have n links."""
    articles, random = index.manifest.articles, np.random.default_rng(SEED)
    sources = random.integers(articles, size=SAMPLED_PATHS if articles > 1 else 0, dtype=np.int32)
    targets = (sources + random.integers(1, max(articles, 2), len(sources), np.int32)) % articles
    found = np.empty(len(sources), np.int32)
    for start in range(0, len(found), 1000):
        report("Sampling shortest paths", start, len(found), "pairs")
        batch = slice(start, start + 1000)
        found[batch] = distances(index.graph, sources[batch], targets[batch])
    reached = found[found != NO_PATH]
    return {
        "sampled": len(found),
        "reachable": len(reached) / len(found) if len(found) else None,
        "mean": float(reached.mean()) if len(reached) else None,
        "counts": np.bincount(reached).tolist(),
    }


def with_articles(index: Index, judgements: Judgements) -> tuple[Mask, Ids, Ids]:
    """The pairs whose two words are titles or redirects of articles, and those articles."""
    items, sides = judgements.numbered
    queries = map(judgements.query, items)
    a, b = look_up(index, [query if pinned_title(query) else pin(query) for query in queries]).first[sides]
    kept = (np.minimum(a, b) >= 0) & (np.maximum(a, b) < index.manifest.articles)
    return kept, a[kept], b[kept]


def _agreement(correlate: Callable, human: Scores, scoring: Scoring, kept: Mask | slice) -> Findings:
    """Over the kept pairs that have a score, and `overall`, where a pair without one gets the median."""
    return {
        "value": _figure(correlate(human[kept], scoring.values[kept])),
        "pairs": int((~np.isnan(scoring.values[kept])).sum()),
        "overall": _figure(correlate(human, filled(scoring.values))),
        "scored": scoring.scored,
        "unavailable": scoring.unavailable,
    }


def _ridge(features: list[Scores], human: Scores, report: Report) -> Findings:
    found = run_trials(np.column_stack(features), human, SEED, report)
    value, spread = (float(found.mean()), float(found.std())) if len(found) else (None, None)
    return {"value": value, "spread": spread, "trials": len(found), "pairs": len(human)}


def run_trials(features: Array, human: Scores, seed: int = 0, report: Report = silent) -> Scores:
    """Spearman's rho on the pairs left out of the fit, for each trial in which it is defined."""
    random, fitted = np.random.default_rng(seed), round(FITTED_SHARE * len(human))
    if fitted < FEWEST_PAIRS:
        return np.empty(0)
    found = np.empty(TRIALS)
    for trial in range(TRIALS):
        report("Fitting ridge regressions", trial, TRIALS, "trials")
        train, test = np.split(random.permutation(len(human)), [fitted])
        found[trial] = spearman(human[test], ridge.fit(features[train], human[train]).predict(features[test]))
    return found[~np.isnan(found)]


def _seconds(index: Index, judgements: Judgements, report: Report) -> dict[str, float]:
    """The best of a few times. Looking the words up is the same work for every measure, and is left out."""
    items, sides = judgements.numbered
    pairs = Pairs(look_up(index, [judgements.query(item) for item in items]), *sides)
    repeats, seconds = min(5, TIMED_PAIRS // len(pairs) + 1), {}
    for name in BASELINES:
        report(f"Timing {name}")
        score = partial(measure_named(name).score, index, pairs)
        seconds[name] = min(timeit.repeat(score, repeat=repeats, number=1))
    return seconds


def _curves(human: Scores, roots: Scores) -> Findings | None:
    """Sorted scores, the human ones stretched to [0, 1]. A gap is a curve's mean distance from theirs."""
    scored = ~np.isnan(roots)
    if scored.sum() < 2 or not np.ptp(human):
        return None
    human, roots = ((human - human.min()) / np.ptp(human))[scored], roots[scored]
    curves: Findings = {"pairs": len(human), "human": {"points": curve(human)}}
    for name, values in {"jaccard": roots**3, "root": roots}.items():
        gap = float(np.abs(np.sort(values) - np.sort(human)).mean())
        curves[name] = {"points": curve(values), "gap": gap, "pearson": _figure(pearson(human, values))}
    return curves


def _figure(value: float) -> float | None:
    return None if np.isnan(value) else value
