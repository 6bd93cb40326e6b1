"""Whether a dataset is in another language than the wiki that scores it."""

import re
from collections import Counter
from typing import Any

from relatedness.core.evaluation.catalogue import recognise
from relatedness.core.evaluation.judgements import Judgements, Kind
from relatedness.core.evaluation.runs import Results
from relatedness.core.text.language import iso_code

_SAMPLES, _SAMPLE_CHARACTERS, _FEWEST_CHARACTERS = 15, 300, 60
_MOSTLY, _ALL = 0.8, 0.95
_WIKI_PREFIX = re.compile(r"[\w.-]+:\S")  # as in de:Hund, which is carried over from another wiki


def language_note(judgements: Judgements, wiki: dict[str, Any], results: Results) -> str | None:
    """None where the languages agree or cannot be told, and where no measure of the wiki took part."""
    ours = [result for result in results.values() if not result["outside"]]
    carried_over = _WIKI_PREFIX.match(judgements.a[0]) or _WIKI_PREFIX.match(judgements.b[0])
    if not (ours and wiki.get("language")) or carried_over:
        return None
    # Names are easily taken for another language, so the wiki's own knowledge of the terms counts first.
    read = [result["read_as"] for result in ours if result["read_as"] and judgements.kind != Kind.TEXTS]
    if any(max(n["term"] / _MOSTLY, (n["term"] + n["words"]) / _ALL) >= len(judgements) for n in read):
        return None
    own = iso_code(wiki["language"])
    # Every set in the catalogue is in English.
    if (found := "en" if recognise(judgements) else _identified(judgements, own)) == own:
        return None
    from babel import Locale

    names = Locale("en").languages
    return (
        f"This dataset seems to be in another language ({names.get(found, found)}) than the wiki "
        f"{wiki['name']} ({names.get(own, own)}), so its figures say little about the measures."
    )


def _identified(judgements: Judgements, presumed: str) -> str:
    """The language of samples from all over the dataset, unless they leave the presumed one possible."""
    text = " ".join(map(judgements.plain, judgements.numbered[0])).replace("_", " ").lower()
    if len(text) < _FEWEST_CHARACTERS:
        return presumed
    import py3langid  # Its model takes half a second and 100 MB.

    starts = range(0, max(len(text) - _SAMPLE_CHARACTERS, 1), max(len(text) // _SAMPLES, _SAMPLE_CHARACTERS))
    votes = Counter(py3langid.classify(text[start : start + _SAMPLE_CHARACTERS])[0] for start in starts)
    found = votes.most_common(1)[0][0]
    # A language that the identifier does not know is taken for one of its neighbours.
    recognisable = found == "en" or presumed in dict(py3langid.rank(""))
    return found if recognisable and votes[presumed] <= (1 - _MOSTLY) * len(starts) else presumed
