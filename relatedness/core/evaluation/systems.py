"""Outside systems, to compare with the measures: functions, word vectors, encoders and files of scores."""

import pkgutil
import re
import runpy
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from itertools import chain, count
from pathlib import Path
from time import perf_counter
from typing import IO, Any, Literal, NamedTuple

import numpy as np

from relatedness.core import limits
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.external_scores import OtherPairs, read_scores
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reader import read_bytes
from relatedness.core.evaluation.results import Scoring
from relatedness.core.evaluation.scoring import offered
from relatedness.core.evaluation.word_vectors import cosines, score_with_vectors
from relatedness.core.measures.plugins import Failed, described, guarded
from relatedness.core.storage.progress import Report, silent

Scorer = Callable[[list[tuple[str, str]]], Iterable[float | None]]

_ENDINGS = re.compile(r"(\.(txt|vec|bin|w2v|csv|tsv|xlsx?|ods|gz|bz2|xz))+$", re.IGNORECASE)


class System(NamedTuple):
    """`given` is a function or `module:function`, a path, or a model's name. It lends its name by default."""

    kind: Literal["scorer", "vectors", "encoder", "scores"]
    given: Any
    name: str | None = None


def checked_name(name: str) -> str:
    if not (name := " ".join(name.split())).isprintable() or not 0 < len(name) <= limits.SYSTEM_NAME:
        raise Refusal(f"A system’s name has 1 to {limits.SYSTEM_NAME} printable characters.")
    if name.casefold() in offered(False) + offered(True):
        raise Refusal(f"One of wikirel’s own measures is called {name}; choose another name.")
    return name


def read_upload(file: IO[bytes], dataset: Judgements, vectors: bool, column: str | None = None) -> Scoring:
    """Scores or word vectors from someone who is not trusted. Nothing in the file is run."""
    if vectors:
        return score_with_vectors(file, [dataset], limits.VECTOR_UNPACKED_BYTES)[0]
    return read_scores(read_bytes(file), dataset, column)


def score_systems(
    systems: Sequence[System],
    datasets: Sequence[Judgements],
    column: str | None = None,
    report: Report = silent,
) -> list[dict[str, Scoring]]:
    """For each dataset, the scores of each system by its name. Files of scores may share one name."""
    found: list[dict[str, Scoring]] = [{} for _ in datasets]
    for name, system in _named(systems):
        if system.kind == "scorer":
            scorings: Iterable[Scoring | None] = _by_function(name, system.given, datasets, report)
        elif system.kind == "vectors":
            scorings = score_with_vectors(Path(system.given), datasets, report=report)
        elif system.kind == "encoder":
            scorings = _by_encoder(name, Encoder.load(system.given, report), datasets, report)
        else:
            scorings = _from_file(Path(system.given), datasets, column)
        for rows, scoring in zip(found, scorings, strict=True):
            if scoring and (name not in rows or scoring.scored > rows[name].scored):
                rows[name] = scoring
    return found


def _named(systems: Sequence[System]) -> list[tuple[str, System]]:
    """Every name, function and file is checked before any slow work starts."""
    named, taken = [], dict.fromkeys(offered(False) + offered(True), "measure")
    for system in sorted(systems, key=lambda system: system.name is None):
        name = _free_name(system, taken) if system.name is None else checked_name(system.name)
        if name.casefold() in taken and not taken[name.casefold()] == system.kind == "scores":
            raise Refusal(f"Two systems are called {name}.")
        taken[name.casefold()] = system.kind
        if system.kind in ("vectors", "scores"):
            Path(system.given).stat()
        elif system.kind == "scorer" and not callable(system.given):
            system = system._replace(given=_imported(str(system.given)))
        named.append((name, system))
    return named


def _free_name(system: System, taken: Container[str]) -> str:
    """That of its function, file or model, with a number if it is taken."""
    if system.kind != "scorer":
        name = _ENDINGS.sub("", Path(system.given).name)
    else:
        name = _name_of(system.given) if callable(system.given) else str(system.given).rpartition(":")[2]
    room = limits.SYSTEM_NAME - len(" (99)")
    name = "".join(filter(str.isprintable, name))[-room:].strip() or system.kind
    numbered = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in numbered if each.casefold() not in taken)


def _name_of(function: Any) -> str:
    return getattr(getattr(function, "func", function), "__name__", type(function).__name__).strip("<>")


def _imported(address: str) -> Scorer:
    module, _, name = address.rpartition(":")
    if not (module and name):
        raise Refusal(f"Give the scorer {address} as MODULE:FUNCTION or FILE.py:FUNCTION.")
    is_file = module.endswith(".py")
    sys.path.insert(0, str(Path(module).resolve().parent if is_file else Path.cwd()))  # as `python` does
    try:
        with redirect_stdout(sys.stderr):
            function = runpy.run_path(module)[name] if is_file else pkgutil.resolve_name(address)
    except (Exception, SystemExit) as error:
        raise Refusal(f"The scorer {address} cannot be loaded: {described(error)}.") from error
    if not callable(function):
        raise Refusal(f"The scorer {address} is not a function.")
    return function


def _by_function(
    name: str, function: Scorer, datasets: Sequence[Judgements], report: Report
) -> Iterator[Scoring]:
    for done, dataset in enumerate(datasets):
        report(f"Scoring with {name}", done, len(datasets))
        pairs = [(dataset.plain(a), dataset.plain(b)) for a, b, _ in dataset.rows()]
        began = perf_counter()
        try:
            with redirect_stdout(sys.stderr):  # What it prints must not spoil the JSON.
                scores = guarded(f"The scorer {name}", function, pairs)
            scoring = Scoring(np.where(np.isinf(scores), np.nan, scores), perf_counter() - began)
        except Failed as failure:
            scoring = Scoring(np.full(len(dataset), np.nan), unavailable=str(failure))
        scoring.outside, scoring.source = True, f"the function {_name_of(function)}"
        yield scoring


def _by_encoder(
    name: str, encoder: Encoder, datasets: Sequence[Judgements], report: Report
) -> Iterator[Scoring]:
    source = f"an encoder whose SHA-256 is {encoder.files.checksum()}"
    for done, dataset in enumerate(datasets):
        report(f"Scoring with {name}", done, len(datasets))
        (items, sides), began = dataset.numbered(), perf_counter()
        texts = [dataset.plain(item).replace("_", " ") for item in items]
        scores = cosines(encoder.encode(texts), sides)
        scoring = Scoring(scores, perf_counter() - began, outside=True, source=source)
        scoring.read_as = {"encoder": scoring.scored}
        yield scoring


def _from_file(path: Path, datasets: Sequence[Judgements], column: str | None) -> list[Scoring | None]:
    """The file counts for the dataset that it covers best, and for any other of which it covers half."""
    data, scorings, refusals = read_bytes(path), list[Scoring | None](), []
    for dataset in datasets:
        try:
            scorings.append(read_scores(data, dataset, column))
        except OtherPairs as refusal:
            scorings.append(None)
            refusals.append(refusal)
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {refusal}") from refusal
    shares = [scoring.scored / len(scoring.values) if scoring else 0 for scoring in scorings]
    if not any(shares):
        raise Refusal(f"{path.name}: {refusals[0] if refusals else 'It holds no score.'}")
    enough = min(max(shares), 0.5)
    return [scoring if share >= enough else None for scoring, share in zip(scorings, shares, strict=True)]
