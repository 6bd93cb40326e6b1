"""The measures of relatedness between two texts."""

from relatedness.core.errors import NotFound
from relatedness.core.measures.texts import ensemble, esa, lsa, matching, overlap
from relatedness.core.measures.texts.measure import TextMeasure

TEXT_MEASURES = {
    measure.name: measure
    for measure in (ensemble.MEASURE, matching.MEASURE, overlap.MEASURE, esa.MEASURE, lsa.MEASURE)
}


def variants() -> list[TextMeasure]:
    """`matching` on the ridge fit, and on each word measure but its usual one."""
    return [matching.on(name) for name in matching.WORD_MEASURES if name != matching.USUAL]


def text_measure(name: str) -> TextMeasure:
    """A registered measure, or a variant such as "matching:wlm" or "matching:ridge"."""
    family, _, variant = name.partition(":")
    if family == "matching" and variant:
        return matching.on(variant)
    if name not in TEXT_MEASURES:
        choices = ", ".join(TEXT_MEASURES)
        raise NotFound(f"There is no text measure named {name[:64]!r}; choose from {choices}.")
    return TEXT_MEASURES[name]
