"""Another system's scores, read from a file and lined up with a dataset's pairs."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.files.decoding import read_bytes, read_lines
from relatedness.core.evaluation.files.grid import is_missing, is_number, number
from relatedness.core.evaluation.files.layout import (
    choices,
    choose_layout,
    choose_terms,
    describe_columns,
    score_candidates,
)
from relatedness.core.evaluation.files.options import Options, Question
from relatedness.core.evaluation.files.workbooks import SIGNATURES
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.reader import collect, read_grid
from relatedness.core.evaluation.runs import Scoring


class OtherPairs(Refusal):
    """The scores are those of another dataset."""


def score_with_file(path: Path, datasets: Sequence[Judgements], column: str | None) -> list[Scoring | None]:
    """The file counts for the dataset that it covers best, and for any other of which it covers half."""
    data, scorings, cause = read_bytes(path), list[Scoring | None](), "It holds no score."
    for dataset in datasets:
        try:
            scorings.append(read_scores(data, dataset, column))
        except OtherPairs as refusal:
            scorings, cause = [*scorings, None], str(refusal)
        except Refusal as refusal:
            raise Refusal(f"{path.name}: {refusal}") from refusal
    if not any(shares := [scoring.scored / len(scoring.values) if scoring else 0 for scoring in scorings]):
        raise Refusal(f"{path.name}: {cause}")
    enough = min(max(shares), 0.5)
    return [scoring if share >= enough else None for scoring, share in zip(scorings, shares, strict=True)]


def read_scores(data: bytes, dataset: Judgements, column: str | None = None) -> Scoring:
    """From a pair file in any order, or from bare numbers, one a line, in the dataset's order.

    Among several columns of numbers none is guessed, since a heading that suits best is usually people's.
    """
    if (bare := _bare_numbers(data, len(dataset))) is not None:
        return Scoring(bare, outside=True, source="a file of scores in the dataset’s order")
    options = Options(score_column=column, kind=dataset.kind, skip_rejected=True)
    try:
        terms = choose_terms(columns := describe_columns(table := read_grid(data, options)), options)
        numeric = choices(score_candidates([each for each in columns if each not in terms]))
        if column is None and len(numeric) > 1:
            raise Question("Several columns could hold the system’s scores", "score_column", numeric)
        scores = _aligned(collect(table, layout := choose_layout(table, options), options), dataset)
    except Question as question:
        if question.option != "score_column":
            cause = question.cause.partition(", but")[0]
            raise Refusal(f"{cause}: save it with just the two terms and the score.") from question
        raise Question(question.cause, "scores_column", question.choices) from None
    if not (known := ~np.isnan(scores)).any():
        raise OtherPairs("None of the pairs in this file is in the dataset.")
    if column is None and np.array_equal(scores[known], dataset.human[known]):
        raise Question("These are the dataset’s own human scores", "scores_column", numeric)
    used = f"column {layout.score.position + 1}" if layout.score else "the mean of the columns"
    used += f" ({layout.score.label})" if layout.score and layout.score.heading else ""
    return Scoring(scores, outside=True, source=f"{used} of a file of scores")


def _aligned(given: Judgements, dataset: Judgements) -> Floats:
    """Letter case and the order within a pair matter only where the file tells such pairs apart.

    A pair that is repeated takes the file's scores for it in turn.
    """
    exact, loose = defaultdict[tuple[str, str], deque[float]](deque), {}
    for (a, b, score), query in zip(given.rows(), given.queries(), strict=True):
        exact[a, b].append(score)
        loose[_loosely(query)] = score
    scores = []
    for (a, b, _), query in zip(dataset.rows(), dataset.queries(), strict=True):
        scores.append(exact[a, b].popleft() if exact.get((a, b)) else loose.get(_loosely(query), np.nan))
    return np.array(scores)


def _loosely(pair: tuple[str, str]) -> frozenset[str]:
    return frozenset(item.casefold().replace("_", " ") for item in pair)


def _bare_numbers(data: bytes, pairs: int) -> Floats | None:
    lines = read_lines(data) if data and not data.startswith(SIGNATURES) else []
    cells = [line.strip().strip('"') for line in lines]
    while len(cells) > pairs and not cells[-1]:
        cells.pop()
    worded = (not (is_number(cell) or is_missing(cell)) for cell in cells)
    cells = cells[next(worded, False) :]  # without a heading
    if not cells or any(worded):
        return None
    if len(cells) != pairs:
        raise OtherPairs(f"The file has {len(cells):,} scores, and the dataset has {pairs:,} pairs.")
    return np.array(list(map(number, cells)))
