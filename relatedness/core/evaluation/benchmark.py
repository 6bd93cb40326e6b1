"""Several systems on several datasets, in one call. The shell takes the same steps, and keeps the runs."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from os import PathLike
from typing import Any, NamedTuple

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation import marked_texts
from relatedness.core.evaluation.datasets import describe, read_datasets
from relatedness.core.evaluation.files.options import Options
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.runs import Record, Scoring, failures, pairs_as_json, record_of
from relatedness.core.evaluation.statistics.analysis import analyse
from relatedness.core.evaluation.statistics.bootstrap import SEED
from relatedness.core.evaluation.systems.measures import by_kind, recorded, score_with_measure, unavailable
from relatedness.core.evaluation.systems.outside import System, score_systems
from relatedness.core.storage.progress import Report, silent
from relatedness.core.wiki import Wiki, open_wiki


class Trial(NamedTuple):
    """A dataset, the measures that are to score it, and the outside systems' scores."""

    name: str
    judgements: Judgements
    measures: list[str]
    systems: dict[str, Scoring]


def benchmark(
    datasets: Any,
    measures: str | Iterable[str] | None = None,
    *,
    wiki: Wiki | str | None = None,
    scorers: Any = (),
    vectors: Any = (),
    encoders: Any = (),
    scores: Any = (),
    scores_column: str | None = None,
    seed: int = SEED,
) -> list[Record]:
    """Compare measures and your own systems with human judgements. It starts no server, and stores no run.

    `datasets`, `scorers`, `vectors`, `encoders` and `scores` each take one item, a list, or a dict by name.

    Args:
        datasets: Paths, names of well-known sets such as "ws353", or what `read_pairs` gives.
            Files of marked texts test the wiki's linker instead.
        measures: Names of measures. By default the wiki's default one; with `[]` none, and no wiki is needed.
        wiki: A wiki or its name. By default the largest.
        scorers: Functions that take a list of pairs and give their scores, with None or NaN for none.
        vectors: Paths of word vectors in word2vec's, GloVe's or fastText's form.
        encoders: Names or folders of ONNX sentence encoders.
        scores: Paths of files with a system's scores. In a dict, a name may have a list of them.
        scores_column: The column of those files to use, where they have several.
        seed: For the resampling.

    Returns:
        A run for each dataset, shaped as `wikirel benchmark --json` prints it. A scorer that fails gives a
        warning, and its result says why it is `unavailable`.
    """
    names = None if measures is None else [measures] if isinstance(measures, str) else list(measures)
    opened = wiki if isinstance(wiki, Wiki) else open_wiki(wiki) if wiki or names != [] else None
    systems = [System("scorer", given, name) for name, given in _listed(scorers)]
    systems += [System("vectors", given, name) for name, given in _listed(vectors)]
    systems += [System("encoder", given, name) for name, given in _listed(encoders)]
    systems += [System("scores", path, name) for name, given in _listed(scores) for _, path in _listed(given)]
    named = _listed(datasets)
    read = read_datasets([given for _, given in named], Options())
    read = [(name or own, contents) for (name, _), (own, contents) in zip(named, read, strict=True)]
    if tests_linker(read, names is not None or systems) and opened:
        return [_linker_run(name, texts, opened, seed) for name, texts in read]
    runs = [_run(trial, opened, seed) for trial in prepare(read, opened, names, systems, scores_column)]
    for failure in failures(runs):
        warnings.warn(failure, stacklevel=2)
    return runs


def tests_linker(datasets: Sequence[tuple[str, Any]], more_is_asked: object) -> bool:
    marked = [isinstance(contents, list) for _, contents in datasets]
    if any(marked) and (more_is_asked or not all(marked)):
        raise Refusal("Marked texts test the linker: give them alone, and choose only the wiki and the seed.")
    return any(marked)


def prepare(
    datasets: Sequence[tuple[str, Judgements]],
    wiki: Wiki | None,
    measures: Sequence[str] | None,
    systems: Sequence[System],
    scores_column: str | None = None,
    report: Report = silent,
) -> list[Trial]:
    """Check what is asked for, and then run the outside systems. None stands for the default measure."""
    if not datasets:
        raise Refusal("Give at least one dataset.")
    limits.check(len(datasets), limits.BATCH_RUNS, "runs in one batch")
    asked = [wiki.default_measure] if measures is None and wiki else measures or []
    chosen = by_kind(asked, {each.kind == Kind.TEXTS for _, each in datasets}, each_kind=not systems)
    reasons = [unavailable(wiki, name, texts) for texts in chosen for name in chosen[texts] if wiki]
    if all(reasons) and not systems:
        raise Refusal(reasons[0] if reasons else "Give a measure or a system to compare.")
    scored = score_systems(systems, [judgements for _, judgements in datasets], scores_column, report)
    trials = [
        Trial(name, judgements, chosen[judgements.kind == Kind.TEXTS], found)
        for (name, judgements), found in zip(datasets, scored, strict=True)
    ]
    for trial in trials:
        if not (rows := len(trial.measures) + len(trial.systems)):
            raise Refusal(f"None of the measures and systems applies to {trial.name}.")
        limits.check(rows, limits.RUN_ROWS, "measures and systems in one run")
    return trials


def _run(trial: Trial, wiki: Wiki | None, seed: int) -> Record:
    name, judgements, measures, systems = trial
    scorings = {each: score_with_measure(wiki, judgements, each) for each in measures if wiki} | systems
    dataset, build = {"name": name, **describe(judgements)}, recorded(wiki.manifest) if wiki else None
    found = analyse(judgements, scorings, seed, wiki=build)
    pairs = pairs_as_json(judgements, {each: scoring.values for each, scoring in scorings.items()})
    return record_of(dataset, build, measures, seed, version("wikirel"), *found) | pairs


def _linker_run(name: str, texts: list[marked_texts.MarkedText], wiki: Wiki, seed: int) -> Record:
    results, errors = marked_texts.evaluate(wiki, texts, seed)
    dataset, build = {"name": name, **describe(texts)}, recorded(wiki.manifest)
    record = record_of(dataset, build, list(results), seed, version("wikirel"), results, {})
    return record | {"errors": errors}


def _listed(given: Any) -> list[tuple[str | None, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    single = isinstance(given, str | bytes | PathLike | Judgements) or callable(given)
    return [(None, each) for each in ([given] if single else given)]
