"""Lemmas and stop words, in the language of a wiki.

simplemma and stopwordsiso are imported on first use: most queries name titles, and need neither.
"""

import unicodedata
from functools import cache, lru_cache
from typing import Any

import regex

from relatedness.core.config import home
from relatedness.core.text.tokens import tokens

# Wikimedia's codes that the libraries know by another.
_ISO_CODES = {"simple": "en", "nb": "no", "zh-classical": "zh", "zh-yue": "zh"}
_DICTIONARY_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sh": "hbs", "sr": "hbs"}

# Short pieces, because normalising takes quadratic time in a row of combining marks.
_PIECE = regex.compile(r".{1,500}[^\x00-\x7f]{0,500}", regex.DOTALL)
_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}\u200c'’-]{1,60}")


def composed(text: str) -> str:
    """With accents joined to their letters, as a wiki writes them."""
    if text.isascii() or len(text) <= 500:
        return unicodedata.normalize("NFC", text)
    return _PIECE.sub(lambda piece: unicodedata.normalize("NFC", piece[0]), text)


@lru_cache(maxsize=1 << 16)
def lemma(word: str, language: str, guess: bool = True) -> str:
    """The dictionary form of one word, in lower case; the word itself where the language has no dictionary.

    To `guess` at a word that the dictionary lacks takes many times as long in a language like Ukrainian.

    >>> lemma("Mice", "simple"), lemma("Chevaux", "fr"), lemma("Cjasis", "fur")
    ('mouse', 'cheval', 'cjasis')
    """
    word = composed(word).lower()
    return (_look_up(word, language, guess) or word).lower()


def in_dictionary(word: str, language: str) -> bool:
    """Whether the language's dictionary has a word, in any form.

    >>> in_dictionary("scarves", "en"), in_dictionary("elefant", "en"), in_dictionary("cjase", "fur")
    (True, False, False)
    """
    return bool(_look_up(word, language, guess=False))


@cache
def stop_words(language: str) -> frozenset[str]:
    """The lower-case words that say little about a text's subject; none for a language with no list.

    >>> "the" in stop_words("simple"), len(stop_words("fur"))
    (True, 0)
    """
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(iso_code(language)))


def content_lemmas(text: str, language: str) -> list[str]:
    """The lemmas of a text's words, without its stop words.

    >>> content_lemmas("The mice were hiding.", "en")
    ['mouse', 'hide']
    """
    stop = stop_words(language)
    return [lemma(word.text, language) for word in tokens(text) if word.text.lower() not in stop]


def iso_code(language: str) -> str:
    language = language.lower()
    return _ISO_CODES.get(language) or language.partition("-")[0]


def _look_up(word: str, language: str, guess: bool) -> str | None:
    code, strategy = _strategy(language, guess)
    return strategy.get_lemma(word, code) if code and _PLAIN_WORD.fullmatch(word) else None


@cache
def _strategy(language: str, guess: bool) -> tuple[str | None, Any]:
    """simplemma's code for a language, if it has a dictionary of it, and its way to find a lemma."""
    from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _DICTIONARY_CODES.get(iso_code(language), iso_code(language))
    strategy = DefaultStrategy(dictionary_factory=_tries()) if guess else DictionaryLookupStrategy(_tries())
    return code if code in SUPPORTED_LANGUAGES else None, strategy


@cache
def _tries() -> Any:
    """Unpacking a dictionary takes up to a second; the trie that is kept of it opens at once."""
    from simplemma import __version__
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    return TrieDictionaryFactory(disk_cache_dir=str(home() / "lemmas" / __version__))
