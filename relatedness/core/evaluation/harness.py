"""Several systems on several datasets, in one call. The shell takes the same steps, and keeps the runs."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from relatedness.core import limits
from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation import catalogue, scoring
from relatedness.core.evaluation.analysis import analyse
from relatedness.core.evaluation.bootstrap import SEED
from relatedness.core.evaluation.exports import Record, pairs_as_json
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.options import Options
from relatedness.core.evaluation.reader import read_bytes, read_pairs
from relatedness.core.evaluation.results import Scoring, best_first, failures
from relatedness.core.evaluation.systems import System, score_systems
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
    read = read_datasets([given for _, given in named])
    read = [(name or own, judgements) for (name, _), (own, judgements) in zip(named, read, strict=True)]
    runs = [_run(trial, opened, seed) for trial in prepare(read, opened, names, systems, scores_column)]
    for failure in failures(run["results"] for run in runs):
        warnings.warn(failure, stacklevel=2)
    return runs


def read_datasets(
    sources: Sequence[Any], options: Options | None = None, gold: Sequence[Path] = ()
) -> list[tuple[str, Judgements]]:
    """Each with its name. Among several files, the `gold` ones go in turn to those that lack scores."""
    found, waiting, options = [], list(gold), options or Options()
    for number, source in enumerate(sources, 1):
        name = Path(source).stem if isinstance(source, str | PathLike) else f"dataset {number}"
        try:
            judgements = _read(source, options, waiting, alone=len(sources) == 1)
        except Refusal as refusal:
            refusal.args = (f"{name}: {refusal}",) if len(sources) > 1 else refusal.args
            raise
        known = catalogue.recognise(judgements)
        found.append((known.name if known else name, judgements))
    if waiting:
        raise Refusal(f"Every dataset has scores of its own, so {waiting[0]} is not used.")
    return found


def _read(source: Any, options: Options, gold: list[Path], alone: bool) -> Judgements:
    if isinstance(source, Judgements):
        return source
    if isinstance(source, str | PathLike) and (Path(source).is_dir() or not Path(source).exists()):
        if not (known := catalogue.named(str(source))):
            raise NotFound(
                f"There is no file {source}, and the well-known sets are {', '.join(catalogue.CATALOGUE)}."
            )
        judgements = known.read()
        return replace(judgements, kind=Kind.TITLES) if options.kind == Kind.TITLES and alone else judgements
    if not (isinstance(source, str | PathLike | bytes) or hasattr(source, "read")):
        raise Refusal("A dataset is a path, the name of a well-known set, or what read_pairs gives.")
    data = read_bytes(Path(source) if isinstance(source, str | PathLike) else source)
    try:
        return read_pairs(data, options, gold.pop(0) if gold and alone else None)
    except Refusal:
        if not gold or alone:
            raise
    return read_pairs(data, options, gold.pop(0))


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
    chosen = scoring.by_kind(asked, {each.kind == Kind.TEXTS for _, each in datasets}, each_kind=not systems)
    reasons = [scoring.unavailable(wiki, name, texts) for texts in chosen for name in chosen[texts] if wiki]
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
    judgements, known = trial.judgements, catalogue.recognise(trial.judgements)
    scorings = {
        name: scoring.score(wiki, judgements, name) for name in trial.measures if wiki
    } | trial.systems
    recorded = scoring.recorded(wiki.manifest) if wiki else None
    results, analysis = analyse(judgements, scorings, seed, wiki=recorded)
    return {
        "id": None,
        "version": version("wikirel"),
        "seed": seed,
        "measures": trial.measures,
        "wiki": recorded,
        "dataset": {
            "name": trial.name,
            "key": known.key if known else "",
            "credit": known.credit if known else "",
            "checksum": judgements.checksum(),
            "kind": judgements.kind.value,
            "suffixes": judgements.suffixes,
            "pairs": len(judgements),
            "rater_agreement": judgements.agreement and judgements.agreement._asdict(),
        },
        "results": best_first(results),
        **{key: analysis.get(key) for key in ("tests", "agreement", "resampled", "language")},
        **pairs_as_json(judgements, {name: each.values for name, each in scorings.items()}),
    }


def _listed(given: Any) -> list[tuple[str | None, Any]]:
    if isinstance(given, Mapping):
        return list(given.items())
    single = isinstance(given, str | bytes | PathLike | Judgements) or callable(given)
    return [(None, each) for each in ([given] if single else given)]
