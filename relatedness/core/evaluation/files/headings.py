"""What column headings mean, and where a table's header and body are."""

import re
from collections import Counter
from dataclasses import replace

from relatedness.core.evaluation.files.grid import Grid, Row, is_comment, is_missing, is_number, shape


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(words.split())})\b")


WORD = _any_of("words? terms? w concepts? lemma phrase wort mot palabra parola palavra woord слово")
TITLE = _any_of(r"\w*title article page entity")
TEXT = _any_of("sentences? sent texts? documents? doc context string question")
AVERAGE = _any_of(r"mean average avg gold\w* mittelwert moyenne media promedio среднее")
SCORE = _any_of(r"\w*scores? sim\w* rel relatedness ratings? human judge?ments? value wert оценка")
RATER = _any_of("rater annotator ann subject subj sub judge coder worker participant evaluator r")
SPREAD = _any_of(r"sd std\w* dev deviation var variance se err\w* ci \w*abweichung écart desviación")
ASIDE = _any_of(
    r"ids? idx index unnamed no nr num number n row cui pos tag relation type category genre notes? comments?"
    r" min max count votes raters freq\w* year date time"
)
ID = _any_of("ids? idx index key uid uuid guid")
_FIRST = _any_of("1 a one first left src source")
_SECOND = _any_of("2 b two second right dst tgt target")
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)|[\W_]+")
_RUN_ON_SIDE = re.compile(r"\b(word|term|title|text|sentence|id)([ab])\b")
_RULE = re.compile(r"[-=:+ ]{3,}")
_HEAD_ROWS = 30
_PREAMBLE_ROWS = 200


def spell_out(heading: str) -> str:
    """The heading as lower-case words, which the patterns above are matched against.

    >>> spell_out("srcWikiTitle"), spell_out("#Word1"), spell_out("Human (mean)")
    ('src wiki title', 'word 1', 'human mean')
    """
    return _RUN_ON_SIDE.sub(r"\1 \2", " ".join(_BREAKS.sub(" ", heading[:100]).lower().split()))


def side(name: str) -> int:
    """-1 for a name such as "word 1", 1 for such as "word 2", and otherwise 0."""
    return bool(_SECOND.search(name)) - bool(_FIRST.search(name))


def stem(name: str) -> str:
    return _SECOND.sub("", _FIRST.sub("", name)).strip()


def says_only_score(name: str) -> bool:
    """True of "mean rating 0 10", and not of "mean concreteness"."""
    return bool(name) and all(
        word.isdigit() or AVERAGE.match(word) or SCORE.match(word) for word in name.split()
    )


def take_header(table: Grid, header: bool | None, scored: bool = True) -> Grid:
    """The body of the table, without titles and comments, and with its headings if it has any."""
    rows, pairs = table.rows, _scored_pairs(table, scored)
    counts = Counter(position for row in pairs for position, cell in enumerate(row) if is_number(cell))
    numeric = sorted(position for position, count in counts.items() if 2 * count > len(pairs))
    width, spaced = usual_width(pairs or rows), table.separator == " "

    first = next((at for at, row in enumerate(rows[:_PREAMBLE_ROWS]) if _is_pair(row, numeric)), 0)
    faulty = [at for at, row in enumerate(rows[:first]) if _is_faulty_pair(row, numeric, pairs, spaced)]
    start, above = min(faulty, default=first), [at for at in range(first) if at not in faulty]
    found = (
        None if header is False or not rows else _find_header(rows, above, numeric, start if header else None)
    )
    named, start = ([], start) if found is None else (rows[found], found + 1)

    headings = [heading.lstrip("# ") or heading for heading in named]
    if len(headings) == width - 1 and 0 in numeric and names_terms(headings[:1]):
        headings.insert(0, "")  # R writes no heading above its row names.
    elif spaced and len(headings) > width:
        headings = []  # They hold spaces themselves, so they cannot be matched to the columns.
    body = table.keep([at for at in range(start, len(rows)) if rows[at] != named])
    return replace(without_asides(body, scored), headings=headings)


def without_asides(table: Grid, scored: bool) -> Grid:
    """Without comments, and rules as in Markdown. A row that may be a pair, as `%,percent` is, stays."""
    pairs, spaced = _scored_pairs(table, scored), table.separator == " "
    width = usual_width(pairs or table.sample())

    def stays(row: Row) -> bool:
        if not is_comment(row):
            return not _RULE.fullmatch("".join(row))
        remark = row[0].startswith("# ") or (spaced and len(row[0]) == 1)
        return _is_laid_out_as(pairs, row, spaced) or (2 <= len(row) <= width and not remark)

    return table.keep([at for at, row in enumerate(table.rows) if row[0][:1].isalnum() or stays(row)])


def _scored_pairs(table: Grid, scored: bool) -> list[Row]:
    """A sample of them. Where scores are optional, a few rows with numbers do not make them the rule."""
    rows = [row for row in table.sample() if not is_comment(row)]
    pairs = list(filter(shape, rows))
    return pairs if scored or 2 * len(pairs) >= len(rows) else []


def _is_laid_out_as(pairs: list[Row], row: Row, spaced: bool) -> bool:
    usual = pairs[len(pairs) // 2] if pairs else []
    return bool(usual) and shape(row) == shape(usual) and (not spaced or len(row) == len(usual))


def _find_header(rows: list[Row], above: list[int], numeric: list[int], default: int | None) -> int | None:
    """A row that names both terms, or else the likeliest of those `above` the pairs."""
    for at, row in enumerate(rows[:_HEAD_ROWS]):
        cells = list(filter(None, row))
        numbered = len(cells) >= 3 and cells == list(map(str, range(len(cells))))  # as pandas heads them
        if numbered or names_terms(row) >= 2:
            return at
    above = [at for at in above if _could_be_header(rows[at], numeric)]
    return max(above, key=lambda at: (_known_words(rows[at]), sum(map(bool, rows[at]))), default=default)


def names_terms(row: Row) -> int:
    """How many cells are such as "word1" and "Sentence B", and nothing more."""
    names = [spell_out(cell) for cell in row]
    return sum(
        bool(side(name)) and any(p.fullmatch(stem(name)) for p in (WORD, TITLE, TEXT)) for name in names
    )


def _known_words(row: Row) -> int:
    patterns = (WORD, TITLE, TEXT, AVERAGE, SCORE)
    return sum(
        len(name.split()) <= 4 and any(p.search(name) for p in patterns) for name in map(spell_out, row)
    )


def _has_word_for_number(row: Row, numeric: list[int]) -> bool:
    return any(not is_number(row[at]) and not is_missing(row[at]) for at in numeric if at < len(row))


def _is_pair(row: Row, numeric: list[int]) -> bool:
    scored = any(is_number(row[at]) for at in numeric if at < len(row))
    return scored and bool(shape(row)) and not is_comment(row) and not _has_word_for_number(row, numeric)


def _is_faulty_pair(row: Row, numeric: list[int], pairs: list[Row], spaced: bool) -> bool:
    """Whether a row above the first sound pair is one with a gap, a cell too many or a comment's mark."""
    if is_comment(row):
        return _is_laid_out_as(pairs, row, spaced)
    if sum(map(bool, row)) < 2:
        return False
    if _has_word_for_number(row, numeric):
        return len(row) == numeric[-1] + 2 and is_number(row[-1])
    return len(row) > numeric[0] or (not spaced and " " not in "".join(row))


def _could_be_header(row: Row, numeric: list[int]) -> bool:
    if sum(map(bool, row)) < 3:
        return False
    return _known_words(row) >= 2 if is_comment(row) else _has_word_for_number(row, numeric)


def usual_width(rows: list[Row]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], -width), default=0)
