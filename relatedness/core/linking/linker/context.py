"""How well a candidate fits its text: by the words around its mention, and by its links to nearby ones."""

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Offsets, kernel
from relatedness.core.arrays.ragged import Ragged, spans
from relatedness.core.arrays.sparse import Sparse
from relatedness.core.arrays.vectors import Vectors
from relatedness.core.embeddings.articles import articles_of
from relatedness.core.embeddings.vocabulary import embeddings_of, vocabulary_of
from relatedness.core.graph.adjacency import links_to
from relatedness.core.linking.linker.mentions import Mentions
from relatedness.core.storage.index import Index

NEAR_WORDS = 10  # on each side, not counting stop words
PASSAGE = 300  # words
NEIGHBOURS = 8  # mentions on each side
FAINTEST_VOTE = 0.02


def similarities(index: Index, mentions: Mentions, owners: Offsets, terms: Ids) -> tuple[Array, Array]:
    """The cosine of each term's vector to the words near its mention, and to the whole passage."""
    if index.manifest.links_only:
        return np.zeros(len(terms)), np.zeros(len(terms))
    vocabulary, embeddings, tokens = vocabulary_of(index), embeddings_of(index), mentions.words.tokens
    word = vocabulary.spellings.find(tokens.forms, mentions.words.alphabet)[tokens.form]
    places = np.flatnonzero((word >= 0) & ~mentions.words.is_stop)
    asked, near_rows = np.unique(owners, return_inverse=True)
    firsts, ends, text = mentions.firsts[asked], mentions.ends[asked], mentions.text[asked]

    bounds = places.searchsorted(tokens.offsets)
    since = np.maximum(places.searchsorted(firsts) - NEAR_WORDS, bounds[text])
    lengths = np.minimum(places.searchsorted(ends) + NEAR_WORDS, bounds[text + 1]) - since
    around, first, last = (
        places[spans(since, lengths)],
        np.repeat(firsts, lengths),
        np.repeat(ends - 1, lengths),
    )
    distances = np.maximum(first - around, around - last)
    near = Sparse.of_lengths(
        lengths, word[around], vocabulary.idf[word[around]] / (3 + distances.clip(min=0))
    )
    # A mention's own words would speak for every sense that bears its name.
    near = near.where((distances > 0) & (near.ids != word[first]) & (near.ids != word[last]))

    cuts = np.flatnonzero((np.arange(len(tokens)) - tokens.offsets[tokens.text]) % PASSAGE == 0)
    cuts = cuts[
        (cuts == tokens.offsets[tokens.text[cuts]])
        | (cuts + PASSAGE // 2 < tokens.offsets[tokens.text[cuts] + 1])
    ]
    passages = Sparse(places.searchsorted([*cuts, len(tokens)]), word[places], vocabulary.idf[word[places]])
    passage_rows = len(asked) + cuts.searchsorted(firsts, "right")[near_rows] - 1

    contexts = Vectors.of(embeddings.words.sums(Sparse.stacked([near, passages])))
    has_article = terms < index.manifest.articles
    articles, columns = np.unique(terms * has_article, return_inverse=True)
    both, columns = (
        Vectors.stacked([contexts, articles_of(index).vectors.take(articles)]),
        columns + len(contexts.scales),
    )
    to_near, to_passage = (
        both.cosines(rows.astype(np.int32), columns.astype(np.int32)) for rows in (near_rows, passage_rows)
    )
    return to_near * has_article, to_passage * has_article


def coherence(
    index: Index, mentions: Mentions, offsets: Offsets, terms: Ids, votes: Array
) -> tuple[Array, Array]:
    """For each candidate, the sum and the greatest of the nearby votes of those that it is linked with."""
    # A link with a hub says little.
    rarity = 1 - np.log1p(index.graph.into.lengths(terms)) / np.log(2 + index.manifest.articles)
    total, most = _support(index.graph.links, terms, votes * rarity, offsets, mentions.text, mentions.phrases)
    return np.log1p(2 * total), most


@kernel
def _support(
    links: Ragged, terms: Ids, votes: Array, offsets: Offsets, texts: Offsets, phrases: Offsets
) -> tuple[Array, Array]:
    total, most = np.zeros(len(terms)), np.zeros(len(terms))
    for voter in range(len(texts)):
        for other in range(offsets[voter], offsets[voter + 1]):
            if votes[other] < FAINTEST_VOTE:
                continue
            for mention in range(max(voter - NEIGHBOURS, 0), min(voter + NEIGHBOURS + 1, len(texts))):
                if texts[mention] != texts[voter] or phrases[mention] == phrases[voter]:
                    continue
                for own in range(offsets[mention], offsets[mention + 1]):
                    ways = links_to(links, terms[own], terms[other]) + links_to(
                        links, terms[other], terms[own]
                    )
                    vote = votes[other] * (ways + (ways > 0)) / (2 + abs(mention - voter) / 4)
                    total[own], most[own] = total[own] + vote, max(most[own], vote)
    return total, most
