"""The last stage of a build: learning words, vectors and the scale of scores from the dump alone."""

from pathlib import Path

from relatedness.core import store
from relatedness.core.index import Index
from relatedness.core.index.manifest import Manifest
from relatedness.core.index.vocabulary import Meanings
from relatedness.core.learning.blending import article_vectors, blend_words
from relatedness.core.learning.calibration import calibrate
from relatedness.core.learning.categories import category_members
from relatedness.core.learning.contexts import context_vectors
from relatedness.core.learning.corpus import ProseSource, read_corpus
from relatedness.core.learning.documents import build_vocabulary, describe_articles, latent_vectors
from relatedness.core.learning.names import name_vocabulary
from relatedness.core.progress import Report
from relatedness.core.texts.scale import calibrate_texts


def learn(index: Index, prose: ProseSource | None, report: Report) -> None:
    """Save the parts "vocabulary" and "scale", with "meanings" if there is prose and else "members"."""
    if prose is None:
        report("Reading names")
        store.save(index.folder, "vocabulary", name_vocabulary(index))
        store.save(index.folder, "members", category_members(index.categories))
    else:
        _learn_words(index, prose, report)
    report("Calibrating")
    learn_scale(index.folder, index.manifest)


def learn_scale(folder: Path, manifest: Manifest) -> None:
    for damaged in folder.glob("scale.*"):
        damaged.unlink()
    index = Index(folder, manifest)
    store.save(folder, "scale", calibrate(index))
    store.save(folder, "scale.texts", calibrate_texts(index))


def _learn_words(index: Index, prose: ProseSource, report: Report) -> None:
    corpus = read_corpus(index, prose, report)
    report("Indexing words")
    vocabulary = build_vocabulary(corpus)
    store.save(index.folder, "vocabulary", vocabulary)
    report("Learning latent vectors")
    latent = latent_vectors(vocabulary.postings, corpus.articles)
    descriptions = describe_articles(index, vocabulary, prose, report)
    contexts = context_vectors(corpus, report)
    report("Blending word vectors")
    words = blend_words(index, corpus, contexts, descriptions)
    del corpus, contexts
    report("Learning article vectors")
    articles = article_vectors(index, vocabulary, words, descriptions)
    store.save(index.folder, "meanings", Meanings(words, articles, descriptions, latent))
