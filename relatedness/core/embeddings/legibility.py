"""Whether an encoder can read a text. It gives any string a vector, so its vocabulary has to tell."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property

import regex

from relatedness.core.embeddings.encoder import Encoder

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
STUTTER = regex.compile(r"(.)\1{3}")
SCRIPT_TOKENS = 1_000  # with fewer, a model merely spells a script out
SHORTEST_GIBBERISH = 4  # fewer letters may be any abbreviation
MOST_ODDITY = 0.75
FLUENT = 0.3  # tokens for each character, below which a text cannot be mostly gibberish


class Legibility:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def tokens(self, text: str) -> list[int]:
        """No tokens for a text that it cannot read."""
        tokens = self.encoder.tokens(text)
        return tokens if self._reads(text, tokens) else []

    def _reads(self, text: str, tokens: list[int]) -> bool:
        """Whether most of its letters are in words that could be real. A number can be read too."""
        if not (words := WORD.findall(text)):
            return any(map(str.isdigit, text))
        letters = sum(map(len, words))
        if text.isascii() and self._pieces(text, tokens) < FLUENT * letters:
            return True
        return 2 * sum(len(word) for word in words if self._could_be_real(word)) > letters

    def _pieces(self, text: str, tokens: list[int]) -> int:
        """How many tokens it takes, with one more for each character that the tokenizer gives up on."""
        return len(tokens) + max(len(text) - len(self.encoder.tokenizer.decode(tokens)), 0)

    def _could_be_real(self, word: str) -> bool:
        """Gibberish falls into many tokens, and has runs of three letters that no token has."""
        if not word.isascii() and self._scripts[script(word[len(word) // 2])] < SCRIPT_TOKENS:
            return False
        cuts = self._pieces(word, self.encoder.tokens(word)) - 1
        if len(word) < SHORTEST_GIBBERISH or not cuts or not word.isascii():
            return True
        marked = f" {word.lower()} "
        unseen = sum(not self._is_seen(marked[at : at + 3]) for at in range(len(word)))
        return (unseen + cuts) / len(word) < MOST_ODDITY and not STUTTER.search(marked)

    @cached_property
    def _is_seen(self) -> Callable[[str], bool]:
        """Whether some token has a run of letters."""
        return cache(f" {' '.join(self.encoder.words)} ".__contains__)

    @cached_property
    def _scripts(self) -> Counter[str]:
        return Counter(script(word[0]) for word in self.encoder.words)


def script(letter: str) -> str:
    """
    >>> [script(letter) for letter in "éж語"]
    ['LATIN', 'CYRILLIC', 'CJK']
    """
    return unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "").partition(" ")[0]
