"""ESA, for texts."""

from relatedness.core.measures import esa
from relatedness.core.measures.texts.bags import on_bags
from relatedness.core.measures.texts.measure import TextMeasure

MEASURE = TextMeasure(
    name=esa.MEASURE.name,
    title=esa.MEASURE.title,
    source=esa.MEASURE.source,
    summary=esa.MEASURE.summary,
    score=on_bags(esa.compare),
    needs_words=True,
)
