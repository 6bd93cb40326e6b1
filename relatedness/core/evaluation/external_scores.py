"""Another system's scores, read from a file and lined up with a dataset's pairs."""

from collections import defaultdict, deque

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.options import Options, Question
from relatedness.core.evaluation.parsing.cells import is_missing, is_number, number
from relatedness.core.evaluation.parsing.delimited import decode, split_lines
from relatedness.core.evaluation.parsing.workbooks import SIGNATURES
from relatedness.core.evaluation.reader import read_pairs


def read_scores(data: bytes, dataset: Judgements, column: str | None = None) -> Floats:
    """From a pair file in any order, or from bare numbers, one a line, in the dataset's order."""
    if (bare := _bare_numbers(data, len(dataset))) is not None:
        return bare
    try:
        given = read_pairs(data, Options(score_column=column, kind=dataset.kind))
    except Question as question:
        if question.option != "score_column":
            raise Refusal(f"{question.cause}: save it with just the two terms and the score.") from question
        raise Refusal(f"{question.cause}: name one of {', '.join(question.choices.values())}.") from question
    scores = aligned(given, dataset)
    known = ~np.isnan(scores)
    if not known.any():
        raise Refusal("None of the pairs in this file is in the dataset.")
    if column is None and np.array_equal(scores[known], dataset.human[known]):
        raise Refusal("These are the dataset's own human scores: name the column that holds the system's.")
    return scores


def aligned(given: Judgements, dataset: Judgements) -> Floats:
    """Letter case and the order within a pair matter only where the file tells such pairs apart.

    A pair that is repeated takes the file's scores for it in turn.
    """
    exact: defaultdict[tuple[str, str], deque[float]] = defaultdict(deque)
    loose = {}
    for a, b, query, score in zip(given.a, given.b, given.queries(), given.human.tolist(), strict=True):
        exact[a, b].append(score)
        loose[_loosely(query)] = score
    scores = []
    for a, b, query in zip(dataset.a, dataset.b, dataset.queries(), strict=True):
        waiting = exact.get((a, b))
        scores.append(waiting.popleft() if waiting else loose.get(_loosely(query), np.nan))
    return np.array(scores)


def _loosely(pair: tuple[str, str]) -> frozenset[str]:
    return frozenset(item.casefold().replace("_", " ") for item in pair)


def _bare_numbers(data: bytes, pairs: int) -> Floats | None:
    lines = [] if not data or data.startswith(SIGNATURES) else split_lines(decode(data)[0])
    while len(lines) > pairs and not lines[-1].strip():
        lines.pop()
    cells = [line.strip().strip('"') for line in lines]
    worded = [not (is_number(cell) or is_missing(cell)) for cell in cells]
    cells = cells[any(worded[:1]) :]  # without a heading
    if not cells or any(worded[1:]):
        return None
    if len(cells) != pairs:
        raise Refusal(f"The file has {len(cells):,} scores, and the dataset has {pairs:,} pairs.")
    return np.array(list(map(number, cells)))
