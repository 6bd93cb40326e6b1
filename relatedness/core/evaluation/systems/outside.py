"""Outside systems, to compare with the measures: functions, word vectors, encoders and files of scores."""

import pkgutil
import re
import runpy
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from itertools import chain, count
from pathlib import Path
from time import perf_counter
from typing import IO, Any, Literal, NamedTuple

import numpy as np

from relatedness.core import limits
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.files.decoding import read_bytes
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.runs import Scoring
from relatedness.core.evaluation.systems.measures import offered
from relatedness.core.evaluation.systems.score_files import read_scores, score_with_file
from relatedness.core.evaluation.systems.word_vectors import cosines, score_with_vectors
from relatedness.core.measures.plugins import Failed, described, guarded
from relatedness.core.storage.progress import Report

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
    systems: Sequence[System], datasets: Sequence[Judgements], column: str | None, report: Report
) -> list[dict[str, Scoring]]:
    """For each dataset, the scores of each system by its name. Files of scores may share one name."""

    def watched(name: str) -> Iterator[Judgements]:
        for done, dataset in enumerate(datasets):
            report(f"Scoring with {name}", done, len(datasets))
            yield dataset

    found: list[dict[str, Scoring]] = [{} for _ in datasets]
    for kind, given, name in _checked(systems):
        if kind == "scorer":
            scorings: Iterable[Scoring | None] = map(partial(_by_function, name, given), watched(name))
        elif kind == "encoder":
            scorings = _by_encoder(Encoder.load(given, report), watched(name))
        elif kind == "vectors":
            scorings = score_with_vectors(Path(given), datasets, report=report)
        else:
            scorings = score_with_file(Path(given), datasets, column)
        for rows, scoring in zip(found, scorings, strict=True):
            if scoring and (name not in rows or scoring.scored > rows[name].scored):
                rows[name] = scoring
    return found


def _checked(systems: Sequence[System]) -> list[tuple[str, Any, str]]:
    """Every name, function and file is checked before any slow work starts."""
    checked, taken = list[tuple[str, Any, str]](), dict.fromkeys(offered(False) + offered(True), "measure")
    for kind, given, name in sorted(systems, key=lambda system: system.name is None):
        name = _free_name(kind, given, taken) if name is None else checked_name(name)
        if name.casefold() in taken and not taken[name.casefold()] == kind == "scores":
            raise Refusal(f"Two systems are called {name}.")
        taken[name.casefold()] = kind
        if kind in ("vectors", "scores"):
            Path(given).stat()
        elif kind == "scorer" and not callable(given):
            given = _imported(str(given))
        checked.append((kind, given, name))
    return checked


def _free_name(kind: str, given: Any, taken: Container[str]) -> str:
    """That of its function, file or model, with a number if it is taken."""
    if kind == "scorer":
        name = _name_of(given) if callable(given) else str(given).rpartition(":")[2]
    else:
        name = _ENDINGS.sub("", Path(given).name)
    room = limits.SYSTEM_NAME - len(" (99)")
    name = "".join(filter(str.isprintable, name))[-room:].strip() or kind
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


def _by_function(name: str, function: Scorer, dataset: Judgements) -> Scoring:
    pairs = [(dataset.plain(a), dataset.plain(b)) for a, b, _ in dataset.rows()]
    source, began = f"the function {_name_of(function)}", perf_counter()
    try:
        with redirect_stdout(sys.stderr):  # What it prints must not spoil the JSON.
            scores = guarded(f"The scorer {name}", function, pairs)
    except Failed as failure:
        return Scoring(np.full(len(pairs), np.nan), unavailable=str(failure), outside=True, source=source)
    scores[np.isinf(scores)] = np.nan
    return Scoring(scores, perf_counter() - began, outside=True, source=source)


def _by_encoder(encoder: Encoder, datasets: Iterable[Judgements]) -> Iterator[Scoring]:
    source = f"an encoder whose SHA-256 is {encoder.files.checksum()}"
    for dataset in datasets:
        (items, sides), began = dataset.numbered, perf_counter()
        scores = cosines(encoder.encode([dataset.plain(item).replace("_", " ") for item in items]), sides)
        read_as = {"encoder": int((~np.isnan(scores)).sum())}
        yield Scoring(scores, perf_counter() - began, outside=True, source=source, read_as=read_as)
