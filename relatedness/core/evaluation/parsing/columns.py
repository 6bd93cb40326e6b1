"""Which columns hold the terms, the score, and each rater's own.

Each choice starts from every column that could serve, and narrows them by one sign after another.
If several are left in the end, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import zip_longest

import numpy as np

from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import Floats, pearson, row_means
from relatedness.core.evaluation.judgements import Kind
from relatedness.core.evaluation.options import MEAN, Options, Question
from relatedness.core.evaluation.parsing import headings
from relatedness.core.evaluation.parsing.cells import Grid, is_missing, number, quoted

_WORDS_IN_A_TEXT = 5
_CODE = re.compile(r"[A-Za-z]{0,5}[-_:]?\d+")
_SERIAL = re.compile(r"[\w.:#-]*\d|[\da-f-]{12,}", re.ASCII)
_WIKIDATA = re.compile(r"Q\d+")
_TAG = re.compile(r"[nvjars]|adj(ective)?s?|adv(erb)?s?|nouns?|verbs?|nn|vb|jj|rb", re.IGNORECASE)


class Column:
    """A column as seen in a sample of the rows."""

    def __init__(self, position: int, heading: str, cells: list[str]) -> None:
        self.position, self.heading, self.cells = position, heading, cells
        self.name = headings.spell_out(heading)
        self.filled = [cell for cell in cells if cell]
        self.label = (
            _shortened(heading, 60) or f"{', '.join(_shortened(cell, 16) for cell in self.filled[:2])}, …"
        )
        self.values: Floats = np.array([number(cell) for cell in cells])
        self.numbers = self.values[~np.isnan(self.values)]
        self.numeric = 2 * len(self.numbers) >= max(1, sum(not is_missing(cell) for cell in cells))
        self.whole = bool((self.numbers % 1 == 0).all())
        self.mostly_filled = 2 * len(self.filled) > len(cells)
        words = sum(cell.count(" ") + 1 for cell in self.filled)
        self.long = words >= _WORDS_IN_A_TEXT * max(1, len(self.filled))
        self.named_term = self.named(headings.WORD, headings.TITLE, headings.TEXT)
        serial = self.holds_only(_SERIAL) and len(set(self.filled)) == len(cells) > 2
        self.ids = (self.named(headings.ID) or (serial and not self.named_term)) and not self.holds_only(
            _WIKIDATA
        )
        self.named_score = self.named(headings.AVERAGE, headings.SCORE)

    def named(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(self.name) for pattern in patterns)

    def holds_only(self, pattern: re.Pattern[str]) -> bool:
        return len(self.filled) > 1 and all(pattern.fullmatch(cell) for cell in self.filled)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def describe_columns(table: Grid) -> list[Column]:
    cells = zip_longest(table.headings, *table.sample(), fillvalue="")
    return [Column(position, heading, rest) for position, (heading, *rest) in enumerate(cells)]


def _narrow(columns: list[Column], least: int, *signs: Callable[[Column], object]) -> list[Column]:
    """Keep the columns that show each sign in turn, unless that would leave too few."""
    for sign in signs:
        if len(kept := [column for column in columns if sign(column)]) >= least:
            columns = kept
    return columns


def choices(columns: list[Column]) -> dict[str, str]:
    return {str(column.position + 1): " ".join(column.label.split()) for column in columns}


def _find_column(columns: list[Column], wanted: str | None, option: str) -> Column | None:
    """The column that the user named. A number is a position, even where headings are numbers."""
    if not wanted:
        return None
    by_position = [column for column in columns if str(column.position + 1) == wanted]
    by_heading = [column for column in columns if column.heading.casefold() == wanted.strip().casefold()]
    if not by_position + by_heading:
        raise Question(f"There is no column {quoted(wanted)}", option, choices(columns))
    return (by_position + by_heading)[0]


def choose_terms(columns: list[Column], options: Options) -> tuple[Column, Column]:
    a = _find_column(columns, options.a_column, "a_column")
    b = _find_column(columns, options.b_column, "b_column")
    if a and b:
        if a is b:
            raise Refusal("The two terms must come from different columns.")
        return a, b
    given, wanted = a or b, 1 if a or b else 2
    found = [column for column in columns if column is not given and _could_hold_terms(column)]
    if len(found) < wanted:
        cause = "The file does not have two columns of terms"
        if len(columns) > 2 and not any(column.long for column in columns):
            raise Question(
                cause, "b_column" if a else "a_column", choices([c for c in columns if c is not given])
            )
        raise Question(f"{cause}, but it may hold documents whose matrix is in a second file", "gold", {})
    if given and (twin := headings.stem(given.name)):
        found = _narrow(found, 1, lambda column: headings.stem(column.name) == twin)
    if len(found := _likeliest_terms(found, wanted, options.kind)) > wanted:
        cause = f"Several columns could hold the {'other' if given else 'first'} term"
        raise Question(cause, "b_column" if a else "a_column", choices(found))
    for column in found:
        if column.ids and (column.named(headings.ID) or not all(other.ids for other in found)):
            cause = f"The column {quoted(column.label)} seems to hold ids, and not terms"
            worded = [other for other in columns if other is not given and not other.numeric]
            raise Question(
                cause, "b_column" if a or (not b and column is found[1]) else "a_column", choices(worded)
            )
    swapped = not given and headings.side(found[0].name) > 0 > headings.side(found[1].name)
    return (found[1], found[0]) if swapped else (a or found[0], b or found[-1])


def _could_hold_terms(column: Column) -> bool:
    if column.named_term and headings.side(column.name):
        return not column.named(headings.ASIDE) and (not column.numeric or column.whole)
    aside = headings.ASIDE.fullmatch(column.name) or column.holds_only(_TAG)
    return column.mostly_filled and not (column.numeric or aside)


def _likeliest_terms(columns: list[Column], count: int, kind: Kind | None) -> list[Column]:
    heading = {Kind.TITLES: headings.TITLE, Kind.TEXTS: headings.TEXT}.get(kind or Kind.WORDS, headings.WORD)
    variety = sorted(len(set(column.filled)) for column in columns)[-count]
    return _narrow(
        columns,
        count,
        lambda column: not column.numeric,
        lambda column: not column.named(headings.ASIDE),
        lambda column: column.named(heading),
        lambda column: column.named_term,
        lambda column: not (column.ids or column.holds_only(_CODE)),
        lambda column: headings.side(column.name),
        lambda column: 2 * len(set(column.filled)) > variety,
        lambda column: column.long == (kind == Kind.TEXTS),
        lambda column: not all(cell.isupper() for cell in column.filled),
    )


def kind_of(*terms: Column) -> Kind:
    if all(column.named(headings.TITLE) and "entity" not in column.name for column in terms):
        return Kind.TITLES
    return Kind.TEXTS if any(column.long or "sentence" in column.name for column in terms) else Kind.WORDS


def may_hold_scores(column: Column) -> bool:
    """Prose that is split at its commas has a stray number here and there."""
    return column.numeric and (column.mostly_filled or column.named_score or column.named(headings.RATER))


def score_candidates(columns: list[Column]) -> list[Column]:
    """The columns of numbers, apart from indexes, deviations and the like."""
    return [column for column in columns if column.numeric and not _is_aside(column)]


def choose_scores(columns: list[Column], options: Options) -> tuple[Column | None, list[Column]]:
    """The score's column, or None for the raters' mean; and the raters' columns. Give no terms."""
    numeric = score_candidates(columns)
    raters = _named_raters(numeric)
    if options.score_column == MEAN and not any(column.heading == MEAN for column in columns):
        if not numeric:
            raise Refusal("The file has no columns of numbers to take the mean of.")
        return None, raters or numeric
    score = _find_column(columns, options.score_column, "score_column")
    if score is None:
        found = [column for column in numeric if column not in raters]
        if raters and not any(column.named_score or _is_mean(column, raters) for column in found):
            return None, raters
        score = _likeliest_score(found, "the raters' mean" if raters else "the mean of the numbers")
    others = [column for column in numeric if column is not score and not _is_identifier(column)]
    return score, raters or (others if _is_mean(score, others) else [])


def _likeliest_score(numeric: list[Column], mean_label: str) -> Column:
    if not numeric:
        raise Question("The file has no score column, but the scores may be in a second file", "gold", {})
    found = _narrow(
        numeric,
        1,
        lambda column: column.mostly_filled or column.named_score,
        lambda column: column.named_score,
        lambda column: not column.named(headings.ASIDE),
        lambda column: headings.says_only_score(column.name),
        lambda column: column.named(headings.AVERAGE),
        lambda column: column.heading,
        lambda column: not _is_identifier(column),
        lambda column: len(set(column.numbers)) > 2,
    )
    if len(found) > 1:
        rest = [column for column in numeric if not _is_identifier(column)]
        found = _narrow(found, 1, lambda column: _is_mean(column, [c for c in rest if c is not column]))
    if not all(pearson(found[0].values, column.values) > 0.9999 for column in found[1:]):
        offered = {**choices(found), MEAN: mean_label}
        raise Question("Several columns could hold the score", "score_column", offered)
    return found[0]


def _is_aside(column: Column) -> bool:
    index = column.position == 0 and _rises_evenly(column)
    return column.named(headings.SPREAD) or (
        not column.named_score and (index or column.named(headings.ASIDE))
    )


def _rises_evenly(column: Column) -> bool:
    steps = np.diff(column.numbers)
    return len(steps) > 1 and column.whole and 0 < steps.min() == np.median(steps)


def _is_identifier(column: Column) -> bool:
    padded = any(re.fullmatch(r"0\d+", cell) for cell in column.filled)
    unique = len(set(column.numbers)) == len(column.cells) and column.position == 0
    return column.whole and (padded or unique or column.numbers.max() > 1000)


def _named_raters(numeric: list[Column]) -> list[Column]:
    """Columns headed as raters, or three or more whose headings differ only in a number."""
    stems = {column: re.sub(r"\d+$", "#", column.name) for column in numeric}
    counts = Counter(stems.values())
    raters = [
        column
        for column, stem in stems.items()
        if not column.named(headings.AVERAGE)
        and (column.named(headings.RATER) or stem == "#" or (stem.endswith("#") and counts[stem] >= 3))
    ]
    return raters if len(raters) >= 2 else []


def _is_mean(column: Column, others: list[Column]) -> bool:
    if len(others) < 2 or (column.whole and len(others) > 20):
        return False
    mean = row_means(np.column_stack([other.values for other in others]))
    gaps = np.abs(mean - column.values)
    if (gaps <= 0.051).sum() >= 0.9 * len(gaps):
        return True
    # Some sets drop outlying ratings before they take the mean.
    alone_fractional = len(others) >= 3 and not column.whole and all(other.whole for other in others)
    return alone_fractional and pearson(mean, column.values) > 0.8
