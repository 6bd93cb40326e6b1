"""LSA, for texts."""

from relatedness.core.measures import lsa
from relatedness.core.measures.texts.bags import on_bags
from relatedness.core.measures.texts.measure import TextMeasure

MEASURE = TextMeasure(
    name=lsa.MEASURE.name,
    title=lsa.MEASURE.title,
    source=lsa.MEASURE.source,
    summary=lsa.MEASURE.summary,
    score=on_bags(lsa.compare),
    needs_words=True,
)
