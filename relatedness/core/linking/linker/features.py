"""What speaks for each candidate of a mention: how the wiki links its phrase, and how it fits the text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relatedness.core.arrays.hashing import combined
from relatedness.core.arrays.kernels import Array, Ids, Mask, Offsets
from relatedness.core.arrays.ragged import offsets_of
from relatedness.core.linking.linker import aliases as ways
from relatedness.core.linking.linker.context import coherence, similarities
from relatedness.core.linking.linker.mentions import Mentions
from relatedness.core.linking.linker.model import Linker, odds
from relatedness.core.linking.linker.spelling import HYPHEN, SPACE, UPPER
from relatedness.core.storage.index import Index

Features = dict[str, Array]


@dataclass(frozen=True)
class Candidates:
    """Those of each mention, one mention after another."""

    index: Index
    linker: Linker
    mentions: Mentions
    owners: Offsets  # the mention of each
    entries: Offsets  # in the table of phrases
    # While learning, whether the text's article links to each. What it adds to a count is then left out.
    answers: Mask | None = None

    @staticmethod
    def of(index: Index, linker: Linker, mentions: Mentions) -> "Candidates":
        return Candidates(index, linker, mentions, *linker.phrases.candidates(mentions.phrases))

    def where(self, kept: Mask) -> "Candidates":
        answers = None if self.answers is None else self.answers[kept]
        return Candidates(
            self.index, self.linker, self.mentions, self.owners[kept], self.entries[kept], answers
        )

    def plausible(self) -> "Candidates":
        """In lower case a name is only the rival of a common noun. A label needs a link that shows it."""
        uses, way = self.linker.phrases.uses[self.entries], self.ways
        is_named = way & (ways.OWN_NAME | ways.IS_VARIANT) > 0
        is_common = (uses[:, 0] > self._own_links) | (is_named & (self.linker.proper[self.terms] < 0.9))
        is_known = (way & ~ways.WRITING > 0) | (uses.sum(axis=1) > self._own_links)
        is_rival = (self.totals(is_common) > 0) & (is_named | (uses[:, 1] > self._own_links))
        return self.where(is_known & (is_common | is_rival | (self.name_chance > 0.05)))

    @cached_property
    def terms(self) -> Ids:
        return self.linker.phrases.terms[self.entries]

    @cached_property
    def ways(self) -> Array:
        return self.linker.phrases.ways[self.entries]

    @cached_property
    def name_chance(self) -> Array:
        return self.mentions.name_chance[self.owners]

    @cached_property
    def offsets(self) -> Offsets:
        """Where the candidates of each mention begin."""
        return offsets_of(np.bincount(self.owners, minlength=len(self.mentions)))

    def totals(self, values: Array) -> Array:
        """For each candidate, the sum over the candidates of its mention."""
        return np.bincount(self.owners, values, len(self.mentions))[self.owners]

    def chances(self, features: Features) -> tuple[Array, Array]:
        """For each candidate, the odds that an article would link its mention, and its share of that link."""
        matrix = np.array(list(features.values()), np.float32)
        detected, chosen = (odds(weights, matrix, self.name_chance) for weights in self.linker.weights)
        return self.totals(detected), chosen / self.totals(chosen)

    def features(self) -> Features:
        """The stored weights are in this order. Coherence rests on a first guess, made from the others."""
        features = self._of_phrase() | self._of_place()
        features["near words"], features["passage"] = similarities(
            self.index, self.mentions, self.owners, self.terms
        )
        linked, shares = self.chances(features)
        votes = shares * np.sqrt(linked / (1 + linked))
        features["links"], features["best link"] = coherence(
            self.index, self.mentions, self.offsets, self.terms, votes
        )
        in_text = combined(self.terms.astype(np.uint64), self.mentions.text[self.owners])
        is_single = self.mentions.is_single[self.owners]
        features["named in full"] = is_single & np.isin(
            in_text, in_text[~is_single & (self.ways & ways.OWN_NAME > 0)]
        )
        return features

    @cached_property
    def _own_links(self) -> Mask | int:
        return 0 if self.answers is None else self.answers

    def _of_phrase(self) -> Features:
        linker, words, name, way, own = (
            self.linker,
            self.mentions.words,
            self.name_chance,
            self.ways,
            self._own_links,
        )
        firsts = self.mentions.firsts[self.owners]
        was_counted = ~self.mentions.case_unknown[self.owners] & (self.answers is not None)

        def in_case(by_case: Array, left_out: Array | int) -> Array:
            lower, capital = by_case.T.astype(np.float32)
            return (lower * (name < 1) + capital * (name > 0) - left_out).clip(min=0)

        uses = in_case(linker.phrases.uses[self.entries], own)
        all_uses = (linker.phrases.uses[self.entries].sum(axis=1) - own).clip(min=0)
        seen = in_case(linker.counts.seen[self.mentions.phrases[self.owners]], was_counted)
        linked = in_case(linker.counts.linked[self.entries], own * was_counted)
        in_links = np.log1p((self.index.graph.into.lengths(self.terms) - own).clip(min=0))

        is_own = way & ways.OWN_NAME > 0
        only_part = (way & (ways.LAST_WORDS | ways.FIRST_WORDS) > 0) & ~is_own & (all_uses == 0)
        merit = 0.7 * uses + 0.3 * all_uses + is_own + 0.02 * np.exp(in_links / 2)
        evidence, proper = seen / (seen + 3), linker.proper[self.terms]
        is_acronym = way & ways.NOT_ALL_CAPITALS == 0
        in_capitals = (words.tokens.shapes[firsts] == UPPER) | words.without_case[firsts]
        return {
            "bias": np.ones(len(way)),
            "commonness": np.log(merit / self.totals(merit)),
            "keyphraseness": evidence * np.log((linked + 0.2) / ((seen - linked).clip(min=0) + 1)),
            "evidence": evidence,
            "uses": np.log1p(uses).clip(max=3),
            "in-links": in_links.clip(max=6),
            "wanted": self.terms >= self.index.manifest.articles,
            "title": way & ways.IS_TITLE > 0,
            "redirect": way & (ways.IS_TITLE | ways.IS_REDIRECT) == ways.IS_REDIRECT,
            "without qualifier": way & ways.OWN_NAME == ways.WITHOUT_QUALIFIER,
            "listed": way & ways.IS_LISTED > 0,
            "variant": way & ways.IS_VARIANT > 0,
            "initials": way & ways.INITIALS > 0,
            "last words": ~is_own & (way & ways.LAST_WORDS > 0),
            "first words": ~is_own & (way & ways.FIRST_WORDS > 0),
            "only a part": only_part,
            "case fits": np.log(0.05 + name * proper + (1 - name) * (1 - proper)),
            "lacks capitals": is_acronym & ~in_capitals,
        }

    def _of_place(self) -> Features:
        mentions, words, beside = self.mentions, self.mentions.words, self.linker.counts.beside
        firsts, ends = mentions.firsts, mentions.ends
        gap_before, gap_after = words.tokens.gaps[firsts], words.tokens.gaps[ends]
        is_content = ~words.is_stop & (words.name_chance < 0.5)
        of_mentions = {
            "several words": ~mentions.is_single,
            "stop word": mentions.is_single & words.is_stop[firsts],
            "common word": mentions.is_single * (1 - words.capital_share[firsts]),
            "case unknown": mentions.case_unknown,
            "word before": beside[words.entries[firsts - 1], 0] * (gap_before == SPACE),
            "word after": beside[words.entries.take(ends, mode="clip"), 1] * (gap_after == SPACE),
            "after a word": words.tokens.after(is_content)[firsts],
            "before a word": words.tokens.before(is_content)[ends - 1],
            "hyphen": (gap_before == HYPHEN) | (gap_after == HYPHEN),
        }
        return {name: values[self.owners] for name, values in of_mentions.items()}
