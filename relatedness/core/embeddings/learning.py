"""The last stage of a build: learning words, vectors and the scale of scores from the dump alone."""

from pathlib import Path

from relatedness.core.arrays import store
from relatedness.core.embeddings.blending import article_vectors, blend_words
from relatedness.core.embeddings.categories import category_members
from relatedness.core.embeddings.corpus import ProseSource, read_corpus
from relatedness.core.embeddings.documents import build_vocabulary, describe_articles, latent_vectors
from relatedness.core.embeddings.names import name_vocabulary
from relatedness.core.embeddings.nearest import BinaryCodes
from relatedness.core.embeddings.passage_cutting import find_passages
from relatedness.core.embeddings.ppmi import context_vectors
from relatedness.core.embeddings.vocabulary import Embeddings
from relatedness.core.measures.calibration import calibrate, calibrate_texts
from relatedness.core.storage.index import Index
from relatedness.core.storage.manifest import Manifest
from relatedness.core.storage.progress import Report

# The parts that `finish` makes from the others, so that losing them loses no words.
FINISHING_PARTS = {"scale", "signs"}


def learn(index: Index, prose: ProseSource | None, report: Report) -> None:
    """Save "vocabulary" in the index's folder, with what prose teaches or else "members"."""
    if prose is None:
        report("Reading names")
        store.save(index.folder, "vocabulary", name_vocabulary(index))
        store.save(index.folder, "members", category_members(index.categories))
    else:
        _learn_words(index, prose, report)
    report("Calibrating")
    finish(index.folder, index.manifest)


def finish(folder: Path, manifest: Manifest) -> None:
    for part in FINISHING_PARTS:
        for damaged in folder.glob(f"{part}.*"):
            damaged.unlink()
    index = Index(folder, manifest)
    store.save(folder, "scale", calibrate(index))
    store.save(folder, "scale.texts", calibrate_texts(index))
    if meanings := index.part("meanings", Embeddings):
        store.save(folder, "signs", BinaryCodes.of(meanings.articles))


def _learn_words(index: Index, prose: ProseSource, report: Report) -> None:
    corpus = read_corpus(index, prose, report)
    report("Indexing words")
    vocabulary = build_vocabulary(corpus)
    store.save(index.folder, "vocabulary", vocabulary)
    store.save(index.folder, "wordlist", corpus.written)
    store.save(index.folder, "inflections", corpus.inflections)
    store.save(index.folder, "passages", find_passages(corpus))
    report("Learning latent vectors")
    latent = latent_vectors(corpus, vocabulary.postings)
    descriptions = describe_articles(index, vocabulary, prose, report)
    contexts = context_vectors(corpus, report)
    report("Blending word vectors")
    words = blend_words(index, corpus, contexts, descriptions)
    del corpus, contexts
    report("Learning article vectors")
    articles = article_vectors(index, vocabulary, words, descriptions)
    store.save(index.folder, "meanings", Embeddings(words, articles, descriptions, latent))
