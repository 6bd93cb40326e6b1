"""A dataset holds judged pairs or marked texts, and is given as a file or by a well-known name."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.evaluation import catalogue, marked_texts
from relatedness.core.evaluation.files.decoding import Source, read_bytes
from relatedness.core.evaluation.files.options import Options
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.reader import read_pairs
from relatedness.core.evaluation.runs import Record

Contents = Judgements | list[marked_texts.MarkedText]


def read_contents(data: bytes, options: Options, gold: Source | None = None) -> Contents:
    marked = marked_texts.are_marked_texts(data)
    return marked_texts.read_marked_texts(data) if marked else read_pairs(data, options, gold)


def read_datasets(
    sources: Sequence[Any], options: Options, gold: Sequence[Path] = ()
) -> list[tuple[str, Any]]:
    """The name and contents of each. Among several, the `gold` files go in turn to those that lack scores."""
    found, waiting = [], list(gold)
    for number, source in enumerate(sources, 1):
        name = Path(source).stem if isinstance(source, str | PathLike) else f"dataset {number}"
        try:
            contents = _read(source, options, waiting, alone=len(sources) == 1)
        except Refusal as refusal:
            refusal.args = (f"{name}: {refusal}",) if len(sources) > 1 else refusal.args
            raise
        found.append((name_of(contents, name), contents))
    if waiting:
        raise Refusal(f"Every dataset has scores of its own, so {waiting[0]} is not used.")
    return found


def name_of(contents: Contents | None, default: str) -> str:
    known = isinstance(contents, Judgements) and catalogue.recognise(contents)
    return known.name if known else default


def describe(contents: Contents) -> Record:
    """What a run's record says about its dataset, apart from its name."""
    if isinstance(contents, list):
        checksum = hashlib.sha256(json.dumps(contents).encode()).hexdigest()
        kind, size = marked_texts.KIND, sum(len(text.mentions) for text in contents)
        known, suffixes, raters = None, False, None
    else:
        checksum, kind, size = contents.checksum(), contents.kind.value, len(contents)
        known, suffixes, raters = catalogue.recognise(contents), contents.suffixes, contents.agreement
    named = {"key": known.key if known else "", "credit": known.credit if known else "", "checksum": checksum}
    return named | {
        "kind": kind,
        "suffixes": suffixes,
        "pairs": size,
        "rater_agreement": raters and raters._asdict(),
    }


def _read(source: Any, options: Options, gold: list[Path], alone: bool) -> Contents:
    if isinstance(source, Judgements):
        return source
    if isinstance(source, str | PathLike):
        if (source := Path(source)).is_dir() or not source.exists():
            if not (known := catalogue.named(str(source))):
                listed = ", ".join(catalogue.CATALOGUE)
                raise NotFound(f"There is no file {source}, and the well-known sets are {listed}.")
            as_titles = alone and options.kind == Kind.TITLES
            return replace(known.read(), kind=Kind.TITLES) if as_titles else known.read()
    elif not (isinstance(source, bytes) or hasattr(source, "read")):
        raise Refusal("A dataset is a path, the name of a well-known set, or what read_pairs gives.")
    data = read_bytes(source)
    try:
        return read_contents(data, options, gold.pop(0) if gold and alone else None)
    except Refusal:
        if not gold or alone:
            raise
    return read_pairs(data, options, gold.pop(0))
