"""The affixes of a wiki's language, found by comparing its common words with each other."""

from collections import Counter, defaultdict

from relatedness.core.arrays.strings import Strings
from relatedness.core.embeddings.vocabulary import SHORTEST_STEM, Affixes

MOST_WORDS = 20_000
MOST_AFFIXES, FEWEST_WORDS = 100, 10
# One letter more or less is as likely a typo as an affix.
LENGTHS = range(2, 7)


def find_affixes(lemmas: Strings) -> Affixes:
    """The changes that most often turn one word into a shorter one. `lemmas` are most frequent first."""
    words = [word for word in lemmas.between(0, MOST_WORDS).texts() if word.isalpha()]
    known, endings = set(words), defaultdict(list)
    for word in words:
        endings[word].append("")
        endings[word[:-1]].append(word[-1])
    changes: Counter[tuple[str, str]] = Counter()
    for word in words:
        for length in LENGTHS[: max(0, len(word) - SHORTEST_STEM - 1)]:
            for ending in endings.get(word[:-length], ()):
                if ending != word[-length]:
                    changes[f"{word[-length:]}>", f"{ending}>"] += 1
            if word[length:] in known:
                changes[f"<{word[:length]}", "<"] += 1
    common = [change for change, count in changes.most_common(MOST_AFFIXES) if count >= FEWEST_WORDS]
    return Affixes(Strings.of([old for old, _ in common]), Strings.of([new for _, new in common]))
