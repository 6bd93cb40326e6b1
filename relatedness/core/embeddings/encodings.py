"""The component "encodings": the vectors that a wiki's encoder gives words, articles and texts.

The commonest words and articles are encoded in advance, so that most queries never load the model.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from relatedness.core.arrays.kernels import Array, Keys, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.config import EncodingParameters
from relatedness.core.embeddings.articles import ArticleVectors
from relatedness.core.embeddings.legibility import Legibility
from relatedness.core.embeddings.nearest import BinaryCodes
from relatedness.core.embeddings.pretrained import ENCODER, encoder_of, has_usual_model
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.storage.components import Component, Work
from relatedness.core.storage.index import Index, weakly_cached

BLOCK = 2_048
SAMPLE, SAMPLED_FROM = 1_000, 10_000  # of the commonest words or articles, to find what they all share
WORDS_AN_AXIS = 50
REMEMBERED = 20_000
Tokens = list[list[int]]


class Centring(NamedTuple):
    """Takes away the mean, and damps the widest axes, which tell how a word is used more than its subject.

    After Mu and Viswanath (2018), "All-but-the-Top".
    """

    mean: Array
    axes: Array  # each with the square root of the share that it loses as its length

    @staticmethod
    def of(sample: Array, count: int) -> "Centring":
        mean = sample.sum(axis=0) / (len(sample) + 1)  # shrunk, so that a lone word keeps something
        _, spreads, axes = np.linalg.svd(sample - mean, full_matrices=False)
        count = min(count, len(sample) // WORDS_AN_AXIS, len(spreads) - 1)
        return Centring(mean, axes[:count] * np.sqrt(1 - spreads[count] / spreads[:count])[:, None])

    def apply(self, vectors: Array) -> Array:
        vectors = vectors - self.mean
        for axis in self.axes:  # A matrix product would round differently in each batch.
            vectors -= (vectors * axis).sum(axis=1, keepdims=True) * axis
        return vectors


class Encodings(NamedTuple):
    of_words: Centring
    of_articles: Centring
    landmarks: Vectors  # a sample of words and articles
    keys: Keys  # of the words, sorted
    words: Vectors
    articles: ArticleVectors  # of the most linked


def encodings_of(index: Index) -> Encodings:
    return cast(Encodings, index.part("encodings", Encodings))


def plain(text: str) -> str:
    """
    >>> plain(" Tiger_Woods ")
    'tiger woods'
    """
    return " ".join(text.replace("_", " ").lower().split())


def encode_words(index: Index, words: Sequence[str]) -> Vectors:
    """Of words or phrases that are already `plain`."""
    stored, keys = encodings_of(index), Strings.of(words).hashes()
    places = stored.keys.searchsorted(keys).clip(max=len(stored.keys) - 1)
    vectors = stored.words.take(places)
    if new := np.flatnonzero(stored.keys[places] != keys).tolist():
        tokens = partial(_word_tokens, index, ENCODINGS.parameters(index.manifest))
        vectors.codes[new], vectors.scales[new] = _encode(
            index, [words[at] for at in new], tokens, stored.of_words.apply
        )
    return vectors


def encode_articles(index: Index, articles: Array) -> Vectors:
    stored = encodings_of(index)
    vectors = stored.articles.vectors.take(articles.clip(max=encoded_articles(index) - 1))
    if len(new := np.flatnonzero(articles >= encoded_articles(index))):
        tokens = partial(_article_tokens, index, ENCODINGS.parameters(index.manifest))
        vectors.codes[new], vectors.scales[new] = _encode(
            index, articles[new], tokens, stored.of_articles.apply
        )
    return vectors


def encoded_articles(index: Index) -> int:
    """How many articles, from the most linked on, cost no run of the model."""
    return len(encodings_of(index).articles.vectors.scales)


def encode_texts(index: Index, texts: Sequence[str]) -> Vectors:
    """A text that the encoder cannot read gets a vector of length 0."""
    return _encode(index, texts, lambda block: list(map(_legibility(index).tokens, block)))


def legible(index: Index, texts: Sequence[str]) -> Mask:
    return np.array([bool(_legibility(index).tokens(text)) for text in texts], np.bool_)


@weakly_cached
def _legibility(index: Index) -> Legibility:
    return Legibility(encoder_of(index))


def _encode(
    index: Index,
    items: Sequence[str] | Array,
    tokens: Callable[[Any], Tokens],
    centred: Callable[[Array], Array] = np.asarray,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> Vectors:
    pieces = []
    for start in range(0, max(len(items), 1), BLOCK):
        report(start, len(items))
        pieces.append(Vectors.of(centred(_run_model(index, tokens(items[start : start + BLOCK])))))
    return Vectors.stacked(pieces)


def _run_model(index: Index, texts: Tokens) -> Array:
    """The latest vectors are kept, by a hash, so that an operation can come back to a text for nothing."""
    encoder, remembered, keys = encoder_of(index), _remembered(index), [hash(tuple(each)) for each in texts]
    found = {key: vector for key in keys if (vector := remembered.get(key))}
    new = {key: tokens for key, tokens in zip(keys, texts, strict=True) if key not in found}
    found.update(zip(new, map(bytes, encoder.encode_tokens(list(new.values()))), strict=True))
    if len(remembered) + len(new) > REMEMBERED:
        remembered.clear()
    remembered.update(found)
    return np.frombuffer(bytearray().join(map(found.__getitem__, keys)), np.float32).reshape(
        -1, encoder.dimensions
    )


@weakly_cached
def _remembered(index: Index) -> dict[int, bytes]:
    return {}


def _word_tokens(index: Index, parameters: EncodingParameters, words: Sequence[str]) -> Tokens:
    template = parameters.template if has_usual_model(index.manifest) else parameters.other_template
    return list(map(encoder_of(index).tokens, map(template.format, words)))


def _article_tokens(index: Index, parameters: EncodingParameters, articles: Array) -> Tokens:
    """A title and its definition, or else its categories.

    An article with namesakes goes without its name, which to the encoder means them all.
    """
    index.require(*filter(index.has, ("text", "pages")))
    categories, read, found = index.categories, encoder_of(index).tokens, []
    shared = index.lexicon.shared_names(index.names, articles).lengths() > 0
    for article, title, has_namesakes in zip(articles.tolist(), index.titles(articles), shared, strict=True):
        filed = ", ".join(categories.titles.take(categories.of_term.at(article)).texts())
        definition = index.definition(article) or ""
        name, _, qualifier = title.removesuffix(")").partition(" (")
        if (has_namesakes or qualifier) and (definition or filed):
            described = ": ".join(filter(None, [qualifier, definition, filed]))
            described = re.sub(rf"(?i)\b{re.escape(name)}s?\b", "", described)
            head, (tail,) = [], _word_tokens(index, parameters, [described])
        else:
            (head,) = _word_tokens(index, parameters, [title])
            tail = read(f": {definition or filed}") if definition or filed else []
        found.append(head + tail[: max(parameters.article_tokens - len(head), 0)])
    return found


def _encode_commonest(work: Work[EncodingParameters]) -> None:
    index, parameters, size = work.index, work.parameters, work.index.manifest.articles
    word_tokens, article_tokens = (
        partial(read, index, parameters) for read in (_word_tokens, _article_tokens)
    )
    # Without words of its own, a wiki takes the model's, which come commonest first too.
    own = [] if index.manifest.links_only else vocabulary_of(index).written.texts()
    common = [
        word for word in dict.fromkeys(map(plain, own or encoder_of(index).words)) if len(word) > 1
    ] or [""]
    words = common[: max(min(int(parameters.words_per_article * size), parameters.max_words), 1)]
    articles = np.arange(max(min(size, parameters.max_articles), 1))

    def sample(items: Any) -> Any:
        return items[
            : min(SAMPLED_FROM, 10 * size) : 1 + min(len(items), SAMPLED_FROM - 1, 10 * size) // SAMPLE
        ]

    work.report("Encoding words")
    some_words = _run_model(index, word_tokens(sample(common)))
    some_articles = _run_model(index, article_tokens(sample(np.arange(size))))
    for_words = Centring.of(some_words, parameters.damped_axes)
    for_articles = for_words._replace(mean=Centring.of(some_articles, 0).mean)
    landmarks = Vectors.of(np.vstack([for_words.apply(some_words), for_articles.apply(some_articles[::2])]))
    keys, order = np.unique(Strings.of(words).hashes(), return_index=True)
    of_words = _encode(
        index, words, word_tokens, for_words.apply, partial(work.report, "Encoding words", unit="words")
    )
    of_articles = _encode(
        index,
        articles,
        article_tokens,
        for_articles.apply,
        partial(work.report, "Encoding articles", unit="articles"),
    )
    searchable = ArticleVectors(of_articles, BinaryCodes.of(of_articles))
    work.save(
        "encodings", Encodings(for_words, for_articles, landmarks, keys, of_words.take(order), searchable)
    )


ENCODINGS = Component(
    "encodings",
    1,
    _encode_commonest,
    EncodingParameters(),
    needs=("graph", "encoder"),
    uses=("text", "pages", "words"),
    suits=lambda manifest, parameters: ENCODER.name in manifest.components,
)
