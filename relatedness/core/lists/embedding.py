"""Unit vectors whose dot product follows a wiki's default measure.

A vector joins the encoder's, if the wiki has one, with the wiki's own. Terms and texts share one space.
"""

from collections.abc import Sequence

import numpy as np

from relatedness.core.arrays.kernels import Array, Mask
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import unit
from relatedness.core.embeddings.encodings import encode_texts
from relatedness.core.embeddings.vocabulary import embeddings_of
from relatedness.core.linking.lookup import look_up
from relatedness.core.linking.readings import read
from relatedness.core.measures import default_measure, ensemble, hybrid
from relatedness.core.measures.bags import known_words, read_bags
from relatedness.core.measures.measure import parameters_of
from relatedness.core.storage.index import Index

BLOCK = 2_048
WIKI_OF_TERM, WIKI_OF_TEXT = 0.4, 0.2  # the wiki's share of a vector, beside the encoder's
HASHED_DIMENSIONS = 1_024
WORDS_BESIDE_LINKS = 0.5  # A links-only wiki's texts have only their words, so a term needs its own too.


def embed(index: Index, items: Sequence[str], are_texts: Mask) -> Array:
    """A float32 row for each item, which is NaN where the default measure has no score for it."""
    vectors = np.empty((len(items), _of_texts(index, []).shape[1]), np.float32)
    for chosen, vectors_of in ((~are_texts, _of_terms), (are_texts, _of_texts)):
        places = np.flatnonzero(chosen)
        for start in range(0, len(places), BLOCK):
            block = places[start : start + BLOCK]
            vectors[block] = unit(vectors_of(index, [items[at] for at in block.tolist()]))
    vectors[~vectors.any(axis=1)] = np.nan
    return vectors


def _of_terms(index: Index, terms: list[str]) -> Array:
    queries, every = look_up(index, terms), np.arange(len(terms))
    model, readings = ensemble.Model(index, queries, parameters_of(index)), read(index, queries)
    if index.manifest.links_only:
        links = unit(_hashed(model.neighbourhoods(model.expanded(readings))))
        own = links + WORDS_BESIDE_LINKS * unit(_own_of_texts(index, terms))
    else:
        own = model.vectors(readings).directions(every)
    own[~readings.known] = 0
    if default_measure(index.manifest) != "hybrid":
        return own
    encoded = hybrid.encode_terms(index, queries, every, readings.terms).directions(every)
    lacked = hybrid.left_to_encoder(index, queries)
    own[lacked], encoded[~(readings.known | lacked)] = 0, 0
    return _joined(index, encoded, own, WIKI_OF_TERM)


def _of_texts(index: Index, texts: list[str]) -> Array:
    own = _own_of_texts(index, texts)
    if default_measure(index.manifest) != "hybrid":
        return own
    return _joined(index, encode_texts(index, texts).directions(np.arange(len(texts))), own, WIKI_OF_TEXT)


def _own_of_texts(index: Index, texts: list[str]) -> Array:
    words = known_words(index, read_bags(index, texts))
    if index.manifest.links_only:  # Numbered below 0, words are hashed apart from terms.
        return _hashed(words._replace(ids=~words.ids))
    return embeddings_of(index).words.sums(words)


def _joined(index: Index, encoded: Array, own: Array, share: float) -> Array:
    own = unit(own) * encoded.any(axis=1, keepdims=True)
    return (
        encoded if index.manifest.links_only else np.hstack([(1 - share) ** 0.5 * encoded, share**0.5 * own])
    )


def _hashed(rows: Sparse) -> Array:
    """Feature hashing (Weinberger and others 2009), since a links-only wiki has no dense vectors."""
    mixed = rows.ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    dense = np.zeros((rows.size, HASHED_DIMENSIONS), np.float32)
    signs = np.where(mixed // HASHED_DIMENSIONS % 2, 1, -1)
    np.add.at(dense, (rows.owners(), mixed % HASHED_DIMENSIONS), signs * rows.weights)
    return dense
