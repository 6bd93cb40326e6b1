"""Splitting a text into sentences, by rules that hold in most languages."""

import re

SPACED_STOPS, WIDE_STOPS = ".!?։؟۔।።", "。！？"
STOPS = SPACED_STOPS + WIDE_STOPS
CLOSERS = "\"'”’»)]」』）"
ABBREVIATIONS = frozenset(
    """Mr Mrs Ms Dr Prof St Mt Ft Jr Sr Gen Col Lt Sgt Capt Gov Sen Rev Hon Co Bros Op No Vol Fig Sra Mme
    vs ca cf pp approx lit bzw ул им св рр ст англ лат""".split()  # noqa: SIM905
)
LONGEST_DEFINITION = 300
_END = re.compile(rf"\n|[{WIDE_STOPS}][{re.escape(CLOSERS)}]*|[{SPACED_STOPS}][{re.escape(CLOSERS)}]* +")
_LAST_WORD = re.compile(r"\w*$")
_BRACKETS = re.compile(r" ?[(（][^()（）]*[)）](?!\w(?<=[a-zA-Z]))")
# Before templates did this, editors pointed to other meanings in a plain paragraph.
_HATNOTE = re.compile(
    r"(See also|This (article|page) is (about|for)|For .{1,90} see |.{1,40} is also an? .{1,90} See )"
    r".{0,200}\n"
)
_LONGEST_BRACKET = 250


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A line break always ends one."""
    spans, start = [], 0
    for end in [*(found.end() for found in _END.finditer(text) if _ends_sentence(text, found)), len(text)]:
        if sentence := text[start:end].strip():
            start = text.index(sentence[0], start)
            spans.append((start, start + len(sentence)))
        start = end
    return spans


def sentences(text: str) -> list[str]:
    """
    >>> sentences("Dr. J. S. Bach (b. 1685) wrote it. Did he? 猫だ。犬だ。")
    ['Dr. J. S. Bach (b. 1685) wrote it.', 'Did he?', '猫だ。', '犬だ。']
    """
    return [text[start:end] for start, end in sentence_spans(text)]


def definition(text: str) -> str | None:
    """The first sentence of an article, as one line.

    >>> definition("A cello (plural: cellos (or celli)) is an instrument. It is large.")
    'A cello is an instrument.'
    """
    start = note.end() if (note := _HATNOTE.match(text)) else 0
    opening = text[start : start + 4 * LONGEST_DEFINITION].partition("\n")[0]
    # What is missing right after the subject is its pronunciation.
    opening = opening[:40].replace(" …", "") + opening[40:]
    found = sentences(_BRACKETS.sub("", _BRACKETS.sub("", opening)))
    if not found or len(found[0]) <= LONGEST_DEFINITION:
        return found[0] if found else None
    return found[0][:LONGEST_DEFINITION].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def opening(cut: str) -> str:
    """A text that was cut off, without its unfinished sentence, unless that is all it has."""
    last_line = cut.rfind("\n") + 1
    spans = sentence_spans(cut[last_line:])
    return cut[: last_line + (spans[-1][0] if spans else 0)].rstrip() or cut[:-1] + "…"


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    at, after = stop.span()
    if text[at] == "\n":
        return True
    before = text[max(0, at - _LONGEST_BRACKET) : after].rpartition("\n")[2]
    if any(before.rfind(opening) > before.rfind(closing) for opening, closing in ("()", "（）", "「」")):
        return False
    if text[at] in WIDE_STOPS:
        return text[after - 1] in WIDE_STOPS
    if text[after : after + 1].islower():
        return False
    word = _LAST_WORD.search(text[max(0, at - 8) : at])[0]  # type: ignore[index]
    is_initial = len(word) == 1 and word.swapcase() != word and not text.endswith("War I", 0, at)
    return text[at : at + 2] != ". " or not (is_initial or word in ABBREVIATIONS)
