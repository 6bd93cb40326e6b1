"""Which columns hold the terms, the score, and each rater's own.

Each choice starts from every column that could serve, and narrows them by one sign after another.
If several are left in the end, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from relatedness.core import limits
from relatedness.core.errors import Refusal
from relatedness.core.evaluation.correlation import Floats, pearson, row_means
from relatedness.core.evaluation.files import headings
from relatedness.core.evaluation.files.decoding import quoted
from relatedness.core.evaluation.files.grid import Grid, is_missing, number
from relatedness.core.evaluation.files.options import MEAN, Options, Question
from relatedness.core.evaluation.judgements import PART_OF_SPEECH, Kind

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
        examples = ", ".join(_shortened(cell, 16) for cell in self.filled[:2])
        self.label = _shortened(heading, 60) or f"{examples}, …"
        self.values: Floats = np.array([number(cell) for cell in cells])
        self.numbers = self.values[~np.isnan(self.values)]
        self.numeric = 2 * len(self.numbers) >= max(1, sum(not is_missing(cell) for cell in cells))
        self.whole = bool((self.numbers % 1 == 0).all())
        self.mostly_filled = 2 * len(self.filled) > len(cells)
        words = sum(cell.count(" ") + 1 for cell in self.filled)
        self.long = words >= _WORDS_IN_A_TEXT * max(1, len(self.filled))
        self.named_term = self.named(headings.WORD, headings.TITLE, headings.TEXT)
        self.named_score = self.named(headings.AVERAGE, headings.SCORE)
        serial = self.holds_only(_SERIAL) and len(set(self.filled)) == len(cells) > 2 and not self.named_term
        self.ids = (serial or self.named(headings.ID)) and not self.holds_only(_WIKIDATA)

    def named(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(self.name) for pattern in patterns)

    def holds_only(self, pattern: re.Pattern[str]) -> bool:
        return len(self.filled) > 1 and all(pattern.fullmatch(cell) for cell in self.filled)


class Layout(NamedTuple):
    """`score` is None where it is the mean of the raters."""

    a: Column
    b: Column
    score: Column | None
    raters: Sequence[Column]
    kind: Kind
    suffixes: bool
    width: int  # a row with more cells may have slipped


def describe_columns(table: Grid) -> list[Column]:
    cells = zip_longest(table.headings, *table.sample(), fillvalue="")
    return [Column(position, heading, rest) for position, (heading, *rest) in enumerate(cells)]


def choices(columns: list[Column]) -> dict[str, str]:
    return {str(column.position + 1): " ".join(column.label.split()) for column in columns}


def choose_layout(table: Grid, options: Options) -> Layout:
    columns = describe_columns(table)
    # Prose that is split at its commas has a stray number here and there.
    scored = any(c.numeric and (c.mostly_filled or c.named_score or c.named(headings.RATER)) for c in columns)
    if not (scored or table.partly_rated or options.score_column) and any(c.long for c in columns):
        cause = "The file has no scores, but it may hold texts whose scores are in a second file"
        raise Question(cause, "gold")
    a, b = choose_terms(columns, options)
    return layout_of(table, options, a, b, *_choose_scores([c for c in columns if c not in (a, b)], options))


def layout_of(
    table: Grid, options: Options, a: Column, b: Column, score: Column | None, raters: Sequence[Column] = ()
) -> Layout:
    kind, terms = options.kind or _kind_of(a, b), a.filled + b.filled
    suffixed = sum(bool(PART_OF_SPEECH.search(term)) for term in terms) > 0.8 * len(terms)
    suffixes = kind == Kind.WORDS and (suffixed if options.suffixes is None else options.suffixes)
    # Below a header, numbers after a whole score may be the decimals of 7,85 in most rows.
    usual = 0 if table.headings and score and score.whole else headings.usual_width(table.rows)
    width = max(len(table.headings), usual, *(used.position + 1 for used in (a, b, score, *raters) if used))
    slips = table.separator in (",", ":", " ")  # Only these occur inside terms and decimals.
    return Layout(a, b, score, raters, kind, suffixes, width if slips else limits.DATASET_COLUMNS)


def choose_terms(columns: list[Column], options: Options) -> tuple[Column, Column]:
    a, b = _named(columns, options.a_column, "a_column"), _named(columns, options.b_column, "b_column")
    if a and b:
        if a is b:
            raise Refusal("The two terms must come from different columns.")
        return a, b
    given, wanted, option = a or b, 1 if a or b else 2, "b_column" if a else "a_column"
    others = [column for column in columns if column is not given]
    if len(found := list(filter(_could_hold_terms, others))) < wanted:
        cause = "The file does not have two columns of terms"
        if len(columns) > 2 and not any(column.long for column in columns):
            raise Question(cause, option, choices(others))
        raise Question(f"{cause}, but it may hold documents whose matrix is in a second file", "gold")
    if given and (twin := headings.stem(given.name)):
        found = _narrow(found, 1, lambda column: headings.stem(column.name) == twin)
    if len(found := _likeliest_terms(found, wanted, options.kind)) > wanted:
        cause = f"Several columns could hold the {'other' if given else 'first'} term"
        raise Question(cause, option, choices(found))
    for column, asked in zip(found, [option, "b_column"], strict=False):
        if column.ids and (column.named(headings.ID) or not all(other.ids for other in found)):
            cause = f"The column {quoted(column.label)} seems to hold ids, and not terms"
            raise Question(cause, asked, choices([other for other in others if not other.numeric]))
    swapped = not given and headings.side(found[0].name) > 0 > headings.side(found[1].name)
    return (found[1], found[0]) if swapped else (a or found[0], b or found[-1])


def score_candidates(columns: list[Column]) -> list[Column]:
    """The columns of numbers, apart from indexes, deviations and the like."""

    def is_aside(column: Column) -> bool:
        steps = np.diff(column.numbers)
        rises_evenly = column.whole and len(steps) > 1 and 0 < steps.min() == np.median(steps)
        index = rises_evenly and column.position == 0
        return not column.named_score and (index or column.named(headings.ASIDE))

    return [c for c in columns if c.numeric and not (c.named(headings.SPREAD) or is_aside(c))]


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def _narrow(columns: list[Column], least: int, *signs: Callable[[Column], object]) -> list[Column]:
    """Keep the columns that show each sign in turn, unless that would leave too few."""
    for sign in signs:
        if len(kept := list(filter(sign, columns))) >= least:
            columns = kept
    return columns


def _named(columns: list[Column], wanted: str | None, option: str) -> Column | None:
    """The column that the user named. A number is a position, even where headings are numbers."""
    if not wanted:
        return None
    found = [column for column in columns if str(column.position + 1) == wanted]
    found += [column for column in columns if column.heading.casefold() == wanted.strip().casefold()]
    if not found:
        raise Question(f"There is no column {quoted(wanted)}", option, choices(columns))
    return found[0]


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


def _kind_of(*terms: Column) -> Kind:
    if all(column.named(headings.TITLE) and "entity" not in column.name for column in terms):
        return Kind.TITLES
    return Kind.TEXTS if any(column.long or "sentence" in column.name for column in terms) else Kind.WORDS


def _choose_scores(columns: list[Column], options: Options) -> tuple[Column | None, list[Column]]:
    """The score's column, or None for the raters' mean; and the raters' columns."""
    raters = _named_raters(numeric := score_candidates(columns))
    if options.score_column == MEAN and not any(column.heading == MEAN for column in columns):
        if not numeric:
            raise Refusal("The file has no columns of numbers to take the mean of.")
        return None, raters or numeric
    if not (score := _named(columns, options.score_column, "score_column")):
        found = [column for column in numeric if column not in raters]
        if raters and not any(column.named_score or _is_mean(column, raters) for column in found):
            return None, raters
        score = _likeliest_score(found, "the raters' mean" if raters else "the mean of the numbers")
    others = [column for column in numeric if column is not score and not _is_identifier(column)]
    return score, raters or (others if _is_mean(score, others) else [])


def _likeliest_score(numeric: list[Column], mean_label: str) -> Column:
    if not numeric:
        raise Question("The file has no score column, but the scores may be in a second file", "gold")
    rest = [column for column in numeric if not _is_identifier(column)]
    found = _narrow(
        numeric,
        1,
        lambda column: column.mostly_filled or column.named_score,
        lambda column: column.named_score,
        lambda column: not column.named(headings.ASIDE),
        lambda column: headings.says_only_score(column.name),
        lambda column: column.named(headings.AVERAGE),
        lambda column: column.heading,
        lambda column: column in rest,
        lambda column: len(set(column.numbers)) > 2,
        lambda column: _is_mean(column, [other for other in rest if other is not column]),
    )
    if not all(pearson(found[0].values, column.values) > 0.9999 for column in found[1:]):
        raise Question(
            "Several columns could hold the score", "score_column", choices(found) | {MEAN: mean_label}
        )
    return found[0]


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
    if (np.abs(mean - column.values) <= 0.051).mean() >= 0.9:
        return True
    # Some sets drop outlying ratings before they take the mean.
    alone_fractional = len(others) >= 3 and not column.whole and all(other.whole for other in others)
    return alone_fractional and pearson(mean, column.values) > 0.8
