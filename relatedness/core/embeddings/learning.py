"""Learning a wiki's words: from its prose, or on a links-only wiki from its names."""

from collections.abc import Iterator

from relatedness.core.arrays import store
from relatedness.core.arrays.kernels import Ids
from relatedness.core.embeddings.blending import article_vectors, blend_words
from relatedness.core.embeddings.categories import category_members
from relatedness.core.embeddings.corpus import read_corpus
from relatedness.core.embeddings.documents import build_vocabulary, describe_articles, latent_vectors
from relatedness.core.embeddings.names import name_vocabulary
from relatedness.core.embeddings.nearest import BinaryCodes
from relatedness.core.embeddings.passage_cutting import find_passages
from relatedness.core.embeddings.ppmi import context_vectors
from relatedness.core.embeddings.vocabulary import Embeddings
from relatedness.core.storage.components import Component, NoParameters, Work
from relatedness.core.text.prose import Prose


def _learn_words(work: Work) -> None:
    def prose() -> Iterator[tuple[Ids, Prose]]:
        for segment in work.scanned:
            yield store.map_array(segment, "texts"), store.load(segment, "prose", Prose)

    index, report = work.index, work.report
    corpus = read_corpus(index, prose, report)
    report("Indexing words")
    vocabulary = build_vocabulary(corpus)
    work.save("vocabulary", vocabulary)
    work.save("wordlist", corpus.written)
    work.save("inflections", corpus.inflections)
    work.save("passages", find_passages(corpus))
    report("Learning latent vectors")
    latent = latent_vectors(corpus, vocabulary.postings)
    descriptions = describe_articles(index, vocabulary, prose, report)
    contexts = context_vectors(corpus, report)
    report("Blending word vectors")
    words = blend_words(index, corpus, contexts, descriptions)
    del corpus, contexts
    report("Learning article vectors")
    articles = article_vectors(index, vocabulary, words, descriptions)
    work.save("meanings", Embeddings(words, articles, descriptions, latent))
    work.save("signs", BinaryCodes.of(articles))


def _read_names(work: Work) -> None:
    work.report("Reading names")
    work.save("vocabulary", name_vocabulary(work.index))
    work.save("members", category_members(work.index.categories))


WORDS = Component(
    "words",
    1,
    _learn_words,
    NoParameters(),
    suits=lambda manifest, _: not manifest.links_only,
    needs_dump=True,
    missing="The wiki {wiki} has only links, not the articles' words; ingest a dump without --links-only.",
)
NAME_WORDS = Component(
    "name-words",
    1,
    _read_names,
    NoParameters(),
    suits=lambda manifest, _: manifest.links_only,
    missing="The wiki {wiki} has its words from the articles, and not from their names.",
)
