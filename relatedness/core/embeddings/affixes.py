"""The affixes of a wiki's language, found by comparing its common words with each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from relatedness.core.arrays.strings import Strings

COMPARED_WORDS, FEWEST_EXAMPLES, SHORTEST_STEM = 20_000, 10, 4
# One letter more or less is as likely a typo as an affix.
LENGTHS = range(2, 7)


class Affixes(NamedTuple):
    """Changes that may lead from a rare word to its base, likeliest first. < and > mark a word's ends."""

    old: Strings
    new: Strings

    def bases(self, words: Sequence[str]) -> list[list[str]]:
        """
        >>> Affixes(Strings.of(["iness>", "<un"]), Strings.of(["y>", "<"])).bases(["unhappiness", "unit"])
        [['unhappy', 'happiness'], []]
        """
        changes = list(zip(self.old.texts(), self.new.texts(), strict=True))
        return [
            [
                marked.replace(old, new)[1:-1]
                for old, new in changes
                if old in marked and len(marked) - len(old) > SHORTEST_STEM
            ]
            for marked in map("<{}>".format, words)
        ]


def find_affixes(lemmas: Strings, most: int) -> Affixes:
    """The changes that most often turn one word into a shorter one. `lemmas` are most frequent first."""
    words = [word for word in lemmas.between(0, COMPARED_WORDS).texts() if word.isalpha()]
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
    common = [change for change, count in changes.most_common(most) if count >= FEWEST_EXAMPLES]
    return Affixes(Strings.of([old for old, _ in common]), Strings.of([new for _, new in common]))
