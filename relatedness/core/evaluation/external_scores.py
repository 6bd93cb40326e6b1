"""Another system's scores, read from a file and lined up with a dataset's pairs."""

from collections import defaultdict, deque

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import Floats
from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.options import Options, Question
from relatedness.core.evaluation.parsing.cells import is_missing, is_number, number
from relatedness.core.evaluation.parsing.columns import (
    choices,
    choose_terms,
    describe_columns,
    score_candidates,
)
from relatedness.core.evaluation.parsing.delimited import decode, split_lines
from relatedness.core.evaluation.parsing.workbooks import SIGNATURES
from relatedness.core.evaluation.reader import choose_layout, collect, read_grid
from relatedness.core.evaluation.results import Scoring


class OtherPairs(Refusal):
    """The scores are those of another dataset."""


def read_scores(data: bytes, dataset: Judgements, column: str | None = None) -> Scoring:
    """From a pair file in any order, or from bare numbers, one a line, in the dataset's order.

    Among several columns of numbers none is guessed, since a heading that suits best is usually people's.
    """
    if (bare := _bare_numbers(data, len(dataset))) is not None:
        return Scoring(bare, outside=True, source="a file of scores in the dataset’s order")
    options = Options(score_column=column, kind=dataset.kind, skip_rejected=True)
    try:
        table = read_grid(data, options)
        described = describe_columns(table)
        terms = choose_terms(described, options)
        numeric = score_candidates([each for each in described if each not in terms])
        if column is None and len(numeric) > 1:
            raise Question("Several columns could hold the system’s scores", "score_column", choices(numeric))
        layout = choose_layout(table, options)
        scores = aligned(collect(table, layout, options), dataset)
    except Question as question:
        if question.option != "score_column":
            cause = question.cause.partition(", but")[0]
            raise Refusal(f"{cause}: save it with just the two terms and the score.") from question
        raise Question(question.cause, "scores_column", question.choices) from None
    if not (known := ~np.isnan(scores)).any():
        raise OtherPairs("None of the pairs in this file is in the dataset.")
    if column is None and np.array_equal(scores[known], dataset.human[known]):
        raise Question("These are the dataset’s own human scores", "scores_column", choices(numeric))
    used = f"column {layout.score.position + 1}" if layout.score else "the mean of the columns"
    used += f" ({layout.score.label})" if layout.score and layout.score.heading else ""
    return Scoring(scores, outside=True, source=f"{used} of a file of scores")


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
        raise OtherPairs(f"The file has {len(cells):,} scores, and the dataset has {pairs:,} pairs.")
    return np.array(list(map(number, cells)))
