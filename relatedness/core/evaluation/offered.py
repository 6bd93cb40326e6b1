"""Which of the measures asked for apply to pairs of words, and which to pairs of texts."""

from collections.abc import Sequence

from relatedness.core.errors import NotFound, Refusal
from relatedness.core.measures import measures_of, or_default, variants


def names(texts: bool) -> list[str]:
    return [*measures_of("texts"), *(each.name for each in variants())] if texts else [*measures_of("terms")]


def by_kind(measures: Sequence[str], kinds: set[bool]) -> dict[bool, list[str]]:
    """The measures for words (False) and for texts (True). Each kind needs one, and each measure a kind."""
    asked = or_default(measures)
    chosen = {texts: [name for name in asked if name in names(texts)] for texts in kinds}
    for texts, found in chosen.items():
        if not found and len(kinds) > 1:
            raise Refusal(f"Choose a measure for the datasets of {'texts' if texts else 'words'} too.")
    for name in asked:
        if not any(name in found for found in chosen.values()):
            what, listed = (
                ("text measure", measures_of("texts"))
                if kinds == {True}
                else ("word measure", measures_of("terms"))
            )
            raise NotFound(f"There is no {what} named {name[:60]!r}; choose from {', '.join(listed)}.")
    return chosen
