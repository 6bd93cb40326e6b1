"""Learning the linker from a wiki. Each article is a marked text: its links say what its phrases mean."""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.kernels import Array, Ids, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.config import LinkerParameters
from relatedness.core.graph.adjacency import are_linked
from relatedness.core.linking.linker.aliases import OWN_NAME, build_aliases
from relatedness.core.linking.linker.counting import (
    MOST_ARTICLES,
    count_in_prose,
    estimate_counts,
    proper_shares,
)
from relatedness.core.linking.linker.features import Candidates
from relatedness.core.linking.linker.mentions import find_mentions
from relatedness.core.linking.linker.model import Linker, Weights
from relatedness.core.linking.linker.short_forms import full_names
from relatedness.core.linking.linker.spelling import read_tokens, word_keys
from relatedness.core.linking.linker.usage import learn_usage
from relatedness.core.linking.linker.words import Words
from relatedness.core.storage.components import Component, Piece, Work
from relatedness.core.storage.index import Index
from relatedness.core.storage.progress import Report
from relatedness.core.text.language import stop_words
from relatedness.core.text.sentences import CLOSERS, STOPS

# For a wiki with text, one with only words, and one with only links. bench.linker_weights makes them.
STARTING_WEIGHTS = Path(__file__).with_name("starting_weights.json")


class Paragraphs(NamedTuple):
    articles: Ids
    texts: Strings

    def sample(self, count: int) -> "Paragraphs":
        chosen = np.random.default_rng(0).permutation(self.texts.size)[:count]
        return Paragraphs(self.articles[chosen], self.texts.take(chosen))


class _Gathered(NamedTuple):
    """All that needs no vectors."""

    linker: Linker
    examples: Paragraphs


def _gather(work: Work[LinkerParameters]) -> _Gathered:
    paragraphs = read_paragraphs(work.index, work.parameters.opening)
    linker = gather(work.index, paragraphs, work.parameters, work.report)
    return _Gathered(linker, paragraphs.sample(work.parameters.paragraphs))


def _learn(work: Work[LinkerParameters]) -> None:
    linker, paragraphs = GATHERED.result(work)
    if paragraphs.texts.size:
        work.report("Fitting the linker")
        linker = fitted(work.index, linker, paragraphs, work.parameters.stiffness)
    work.save("linker", linker)


GATHERED = Piece("mentions", _gather, _Gathered, after="text")
LINKER = Component(
    "linker",
    1,
    _learn,
    LinkerParameters(),
    needs=("graph", "words", "articles"),
    uses=("text",),
    pieces=(GATHERED,),
)


def read_paragraphs(index: Index, opening: int) -> Paragraphs:
    """The prose that opens a sample of articles. The lines of lists and navigation boxes are left out."""
    if index.texts is None:
        return Paragraphs(np.empty(0, np.int32), Strings.of([]))
    articles = np.unique(np.linspace(0, index.manifest.articles - 1, MOST_ARTICLES).astype(np.int32))
    found = [
        (article, line)
        for article, text in zip(articles, index.texts.take(articles, opening).texts(), strict=True)
        for line in text.split("\n")
        if len(line) > 30
        and (line[-1] in STOPS + CLOSERS + ":" or (len(line) > opening // 4 and ". " in line))
    ]
    owners, lines = [article for article, _ in found], [line for _, line in found]
    return Paragraphs(np.array(owners, np.int32), Strings.of(lines))


def gather(index: Index, paragraphs: Paragraphs, parameters: LinkerParameters, report: Report) -> Linker:
    """A linker with its starting weights."""
    report("Reading how words are written", 0, 2)
    alphabet, size = index.lexicon.alphabet, len(index.names.kinds)
    names = read_tokens(index.names.texts.take(np.arange(0, size, size // parameters.names + 1)), alphabet)
    report("Reading how words are written", 1, 2)
    stops = word_keys(sorted(stop_words(index.manifest.language)), alphabet)
    usage = learn_usage(names, read_tokens(paragraphs.texts, alphabet), stops)
    phrases = build_aliases(index, usage, report)
    report("Counting mentions", 0, 2)
    if paragraphs.texts.size:
        data, counts = "text", count_in_prose(index, phrases, usage, paragraphs.texts, paragraphs.articles)
    else:
        data = "links" if index.manifest.links_only else "words"
        counts = estimate_counts(index, phrases, Words(names, usage, alphabet))
    report("Counting mentions", 1, 2)
    columns = np.array(list(json.loads(STARTING_WEIGHTS.read_bytes())[data].values()), np.float32).T
    return Linker(
        usage, phrases, proper_shares(index, phrases, usage), counts, Weights(columns[:2], columns[2:])
    )


def fitted(index: Index, linker: Linker, paragraphs: Paragraphs, stiffness: float) -> Linker:
    candidates = examples(index, linker, paragraphs)
    features, name = np.array(list(candidates.features().values()), np.float32), candidates.name_chance
    rows = np.concatenate([features * name, features * (1 - name)]).T
    # Where the article links to several candidates, the one whose own name the phrase is counts.
    linked = np.flatnonzero(answers := np.asarray(candidates.answers))
    linked = linked[np.argsort(candidates.ways[linked] & OWN_NAME == 0, kind="stable")]
    chosen = np.zeros(len(rows), np.bool_)
    chosen[linked[np.unique(candidates.owners[linked], return_index=True)[1]]] = True
    is_clear = (candidates.totals(answers) == 1) & (candidates.totals(np.ones(len(rows))) > 1)
    detection, disambiguation = linker.weights
    return linker._replace(
        weights=Weights(
            fit_logit(rows, candidates.owners, chosen, detection, stiffness, may_abstain=True),
            fit_logit(
                rows[is_clear], candidates.owners[is_clear], chosen[is_clear], disambiguation, stiffness
            ),
        )
    )


def examples(index: Index, linker: Linker, paragraphs: Paragraphs) -> Candidates:
    alphabet = index.lexicon.alphabet
    words = Words(read_tokens(paragraphs.texts, alphabet), linker.usage, alphabet)
    mentions = find_mentions(words, linker.phrases)
    found = Candidates.of(index, linker, mentions)
    sources = paragraphs.articles[mentions.text[found.owners]]
    # An article does not link to itself, and a short form is not decided by the model.
    is_subject = found.totals(found.terms == sources) > 0
    follows = full_names(mentions, linker.phrases, linker.proper)[found.owners] != found.owners
    answered = replace(found, answers=are_linked(index.graph.links, sources, found.terms))
    return answered.where(~is_subject & ~follows).plausible()


def fit_logit(
    rows: Array,
    groups: Array,
    chosen: Mask,
    start: Array,
    stiffness: float,
    may_abstain: bool = False,
    tolerance: float = 2,
) -> Array:
    """The weights of a conditional logit, in which each group chooses one of its rows, or perhaps none."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    if not len(rows):
        return start
    rows, groups = np.ascontiguousarray(rows), np.unique(groups, return_inverse=True)[1]
    grouped = csr_array((np.ones(len(rows), np.float32), (groups, np.arange(len(rows)))))
    observed, centre = rows[chosen].sum(axis=0, dtype=np.float64), start.ravel().astype(np.float64)

    def chances(weights: Array) -> tuple[Array, Array]:
        odds = np.exp((rows @ weights.astype(np.float32)).clip(-60, 60), dtype=np.float64)
        totals = grouped @ odds + may_abstain
        return (odds / totals[groups]).astype(np.float32), totals

    def loss(weights: Array) -> tuple[float, Array]:
        (shares, totals), moved = chances(weights), weights - centre
        value = np.log(totals).sum() - observed @ weights + stiffness * moved @ moved / 2
        return value, shares @ rows - observed + stiffness * moved

    def curvature(weights: Array) -> Array:
        weighted = rows * chances(weights)[0][:, None]
        means = grouped @ weighted
        return rows.T @ weighted - means.T @ means + stiffness * np.eye(len(weights))

    found = minimize(
        loss,
        centre,
        jac=True,
        hess=curvature,
        method="trust-exact",
        options={"gtol": tolerance, "maxiter": 20},
    )
    return found.x.reshape(start.shape).astype(np.float32)
