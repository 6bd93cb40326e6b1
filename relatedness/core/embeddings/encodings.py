"""A wiki's own copy of a pretrained encoder, and the vectors that it gives words, articles and texts.

The commonest words and articles are encoded in advance, so that most queries never load the model.
"""

import shutil
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, cast
from weakref import WeakValueDictionary

import numpy as np

from relatedness.core.arrays.kernels import Array, Keys, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.embeddings.legibility import Legibility
from relatedness.core.embeddings.model_files import ENGLISH, Unreachable, find_model
from relatedness.core.embeddings.nearest import BinaryCodes
from relatedness.core.embeddings.vocabulary import vocabulary_of
from relatedness.core.errors import Refusal
from relatedness.core.storage.checksums import checksums
from relatedness.core.storage.components import Choices, Component, Work
from relatedness.core.storage.index import Index, per_build
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report, silent

BLOCK = 1_024
CENTRE_SAMPLE = 1_000
REMEMBERED_TEXTS = 25_000


@dataclass(frozen=True)
class EncoderParameters:
    model: str = ""  # a name on Hugging Face, or a folder; an English wiki needs none


@dataclass(frozen=True)
class EncodingParameters:
    template: str = "facts about {}"  # a sentence encoder reads a word better within a phrase
    foreign_template: str = '"{}"'  # for a wiki that is not in English
    article_tokens: int = 20  # of an article's title and definition
    # How many are encoded in advance. This sets the time of a build, and changes no score.
    words_per_article: float = 1.25
    most_words: int = 50_000
    most_articles: int = 100_000


class Encodings(NamedTuple):
    word_centre: Array  # the mean vector, which says only that a text is a word in the template
    article_centre: Array
    keys: Keys  # of the words, sorted
    words: Vectors
    articles: Vectors  # of the most linked
    signs: BinaryCodes  # of the articles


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
        tokens = _word_tokens(index, ENCODINGS.parameters(index.manifest), [words[at] for at in new])
        vectors.codes[new], vectors.scales[new] = _encode(index, tokens, stored.word_centre)
    return vectors


def encode_articles(index: Index, articles: Array) -> Vectors:
    stored = encodings_of(index)
    vectors = stored.articles.take(articles.clip(max=len(stored.articles.scales) - 1))
    if len(new := np.flatnonzero(articles >= len(stored.articles.scales))):
        tokens = _article_tokens(index, ENCODINGS.parameters(index.manifest), articles[new])
        vectors.codes[new], vectors.scales[new] = _encode(index, tokens, stored.article_centre)
    return vectors


def encode_texts(index: Index, texts: Sequence[str]) -> Vectors:
    """A text that the encoder cannot read gets a vector of length 0.

    The latest vectors are kept by their texts' hashes, so an operation may come back to a text for free.
    """
    remembered, keys = _remembered(index), Strings.of(texts).hashes().tolist()
    found = {key: vector for key in keys if (vector := remembered.get(key)) is not None}
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
        encoder, reads = encoder_of(index), _legibility(index).reads
        vectors = _encode(index, [encoder.tokens(text) if reads(text) else [] for text in new.values()], 0)
        found.update(zip(new, map(bytes, vectors.codes), strict=True))
        if len(remembered) + len(new) > REMEMBERED_TEXTS:
            remembered.clear()
        remembered.update((key, found[key]) for key in keys[-REMEMBERED_TEXTS:])
    codes = np.frombuffer(b"".join(map(found.__getitem__, keys)), np.int8)
    return Vectors.of(codes.reshape(-1, len(encodings_of(index).word_centre)).astype(np.float32))


def legible(index: Index, texts: Sequence[str]) -> Mask:
    return np.array([_legibility(index).reads(text) for text in texts], np.bool_)


_loaded: WeakValueDictionary[frozenset[tuple[str, str]], Encoder] = WeakValueDictionary()
_loading = threading.Lock()


@per_build
def encoder_of(index: Index) -> Encoder:
    """Wikis with the same model share it. If a newer build has replaced this one, its copy serves."""
    files = index.manifest.components[ENCODER.name].files
    wanted = {f"{ENCODER.name}/{name}": checksum for name, checksum in files.items()}
    with _loading:
        if encoder := _loaded.get(key := frozenset(wanted.items())):
            return encoder
        for model in (index.folder / ENCODER.name, *index.folder.parent.glob(f"*/{ENCODER.name}")):
            if checksums(model.parent, wanted) == wanted:
                _loaded[key] = encoder = Encoder.load(model)
                return encoder
    name = index.manifest.name
    raise Refusal(f"The encoder of the wiki {name} has changed since it was opened; open the wiki again.")


@per_build
def _legibility(index: Index) -> Legibility:
    return Legibility(encoder_of(index))


@per_build
def _remembered(index: Index) -> dict[int, bytes]:
    return {}


def _encode(index: Index, tokens: Sequence[list[int]], centre: Array | int) -> Vectors:
    blocks = (tokens[start : start + 8 * BLOCK] for start in range(0, len(tokens), 8 * BLOCK))
    return Vectors.stacked([Vectors.of(encoder_of(index).encode_tokens(block) - centre) for block in blocks])


def _word_tokens(index: Index, parameters: EncodingParameters, words: Sequence[str]) -> list[list[int]]:
    template = parameters.template if _is_english(index.manifest) else parameters.foreign_template
    return list(map(encoder_of(index).tokens, map(template.format, words)))


def _article_tokens(index: Index, parameters: EncodingParameters, articles: Array) -> list[list[int]]:
    """A title, and then its definition or else its categories, which keep namesakes apart."""
    index.require(*filter(index.has, ("text", "pages")))
    categories, read = index.categories, encoder_of(index).tokens
    titles = _word_tokens(index, parameters, index.titles(articles))
    definitions = (
        index.definition(article) or ", ".join(categories.titles.take(categories.of_term.at(article)).texts())
        for article in articles.tolist()
    )
    return [
        title + read(f": {definition}")[: max(parameters.article_tokens - len(title), 0) * bool(definition)]
        for title, definition in zip(titles, definitions, strict=True)
    ]


def _is_english(manifest: Manifest) -> bool:
    return manifest.language.partition("-")[0] in ("en", "simple")


def encoder_choice(name: str | None, report: Report = silent) -> Choices:
    """For a build that is yet to start, so that a wrong name is refused now and not at its end."""
    if not name:
        return {}
    with suppress(Unreachable):
        Encoder.load(name, report)
    folder = Path(name).expanduser()
    return {ENCODER.name: {"model": str(folder.resolve()) if folder.is_dir() else name}}


def encoder_record(manifest: Manifest) -> dict[str, str] | None:
    """What a result needs in order to name the model. Where a folder lies is private."""
    if not (stored := manifest.components.get(ENCODER.name)):
        return None
    model = Path(stored.parameters["model"] or ENGLISH)
    return {
        "model": model.name if model.is_absolute() else str(model),
        "checksum": stored.files["model.onnx"],
    }


def _copy_model(work: Work[EncoderParameters]) -> None:
    try:
        files = find_model(work.parameters.model or ENGLISH, work.report)
    except Unreachable as error:
        chosen = f" --encoder {work.parameters.model}" * bool(work.parameters.model)
        later = f"wikirel wikis upgrade {work.index.manifest.name}{chosen}"
        raise Refusal(f"{error} To add it later, run `{later}`.") from error
    for path in files.paths:
        shutil.copyfile(path, work.folder / path.name)
    Encoder.load(work.folder)


def _encode_commonest(work: Work[EncodingParameters]) -> None:
    index, parameters, encoder = work.index, work.parameters, encoder_of(work.index)
    # A wiki that has no words of its own as strings takes the model's, which come commonest first too.
    common = list(dict.fromkeys(map(plain, vocabulary_of(index).written.texts() or encoder.words)))
    common = [word for word in common if len(word) > 1] or common
    count = min(parameters.words_per_article * index.manifest.articles, parameters.most_words)
    words = common[: max(int(count), 1)]
    articles = np.arange(min(index.manifest.articles, max(parameters.most_articles, 1)))

    def centre(tokens: list[list[int]]) -> Array:
        return encoder.encode_tokens(tokens).sum(axis=0) / (len(tokens) + 1)

    work.report("Encoding words")
    sampled = np.unique(
        np.linspace(0, min(index.manifest.articles, 10 * CENTRE_SAMPLE) - 1, CENTRE_SAMPLE // 2, dtype=int)
    )
    word_centre = centre(
        _word_tokens(
            index, parameters, common[: 10 * CENTRE_SAMPLE : 1 + min(len(common) // CENTRE_SAMPLE, 9)]
        )
    )
    article_centre = centre(_article_tokens(index, parameters, sampled))
    of_words, of_articles = [], []
    for start in range(0, len(words), BLOCK):
        work.report("Encoding words", start, len(words), "words")
        of_words.append(
            _encode(index, _word_tokens(index, parameters, words[start : start + BLOCK]), word_centre)
        )
    for start in range(0, len(articles), BLOCK):
        work.report("Encoding articles", start, len(articles), "articles")
        of_articles.append(
            _encode(
                index, _article_tokens(index, parameters, articles[start : start + BLOCK]), article_centre
            )
        )
    keys, order = np.unique(Strings.of(words).hashes(), return_index=True)
    vectors = Vectors.stacked(of_articles)
    work.save(
        "encodings",
        Encodings(
            word_centre,
            article_centre,
            keys,
            Vectors.stacked(of_words).take(order),
            vectors,
            BinaryCodes.of(vectors),
        ),
    )


ENCODER = Component(
    "encoder",
    1,
    _copy_model,
    EncoderParameters(),
    needs=(),
    suits=lambda manifest, parameters: bool(parameters.model) or _is_english(manifest),
    optional=True,
    missing="The wiki {wiki} has no pretrained encoder; add one with `wikirel wikis upgrade {wiki}`, "
    "and name it with `--encoder` unless the wiki is in English.",
)
ENCODINGS = Component(
    "encodings",
    1,
    _encode_commonest,
    EncodingParameters(),
    needs=("graph", "encoder"),
    uses=("text", "words", "name-words"),
    suits=lambda manifest, parameters: ENCODER.name in manifest.components,
)
