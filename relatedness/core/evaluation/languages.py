"""Whether a dataset is in another language than the wiki that scores it."""

import re
from collections import Counter
from typing import Any

from relatedness.core.evaluation.judgements import Judgements
from relatedness.core.evaluation.results import Results
from relatedness.core.text.language import iso_code

_SAMPLES, _SAMPLE_CHARACTERS = 15, 300
_FEWEST_CHARACTERS = 60
_MOSTLY = 0.8
_WIKI_PREFIX = re.compile(r"[\w.-]+:\S")  # as in de:Hund, which is carried over from another wiki


def language_note(judgements: Judgements, wiki: dict[str, Any], results: Results) -> str | None:
    """Names are easily taken for another language, so a set whose terms the wiki mostly has gets no note."""
    ours = [result for result in results.values() if not result["outside"]]
    terms = max((result["read_as"]["term"] for result in ours if result["read_as"]), default=0)
    if not (ours and wiki.get("language")) or terms >= _MOSTLY * len(judgements):
        return None
    text = " ".join(map(judgements.plain, judgements.numbered()[0])).replace("_", " ").lower()
    carried_over = _WIKI_PREFIX.match(judgements.a[0]) or _WIKI_PREFIX.match(judgements.b[0])
    if len(text) < _FEWEST_CHARACTERS or carried_over:
        return None
    import py3langid  # Slow to load.
    from babel import Locale

    starts = range(0, max(len(text) - _SAMPLE_CHARACTERS, 1), max(len(text) // _SAMPLES, _SAMPLE_CHARACTERS))
    votes = Counter(py3langid.classify(text[start : start + _SAMPLE_CHARACTERS])[0] for start in starts)
    found, own = votes.most_common(1)[0][0], iso_code(wiki["language"])
    # A language that the identifier does not know is taken for one of its neighbours.
    recognisable = found == "en" or own in dict(py3langid.rank(""))
    if not recognisable or votes[own] > (1 - _MOSTLY) * len(starts):
        return None
    names = Locale("en").languages
    return (
        f"This dataset seems to be in another language ({names.get(found, found)}) than the wiki "
        f"{wiki['name']} ({names.get(own, own)}), so its figures say little about the measures."
    )
