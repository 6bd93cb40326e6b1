"""Gathering what each term is called: its title, redirects, link labels and ambiguous names."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import find_word
from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Ids, Keys, Mask, kernel, on_all_cores
from relatedness.core.arrays.ragged import Ragged, offsets_of, stable_order
from relatedness.core.arrays.strings import Strings, string
from relatedness.core.graph.record import LABEL, REDIRECT, SENSE, TITLE, Names
from relatedness.core.ingest.resolution.pages import AllTitles, Kind
from relatedness.core.ingest.resolution.terms import Terms, from_articles
from relatedness.core.storage.progress import Report
from relatedness.core.text.alphabet import Alphabet


class _Entries(NamedTuple):
    kind: int
    terms: Ids
    texts: list[Strings]
    uses: Ids


def gather_names(titles: AllTitles, terms: Terms, alphabet: Alphabet, report: Report) -> Names:
    own = titles.names.take(terms.titles)
    redirected = terms.of_title[titles.redirect_targets]
    qualified = np.flatnonzero(own.end_with(")") & own.contains(" (")).astype(np.int32)
    labels, dab_pages, dab_terms = _labels_and_dab_links(titles, terms, report)
    groups = [
        _used_once(TITLE, np.arange(terms.size, dtype=np.int32), own),
        _used_once(
            REDIRECT, redirected[redirected >= 0], titles.names.take(titles.redirects[redirected >= 0])
        ),
        labels,
        _used_once(SENSE, qualified, without_qualifiers(own.take(qualified))),
        _senses(titles, dab_pages, dab_terms, own, alphabet),
    ]
    del own, labels
    owners = np.concatenate([group.terms for group in groups])
    order = stable_order(owners)
    kinds = np.concatenate([np.full(len(group.terms), group.kind, np.uint8) for group in groups])[order]
    uses = np.concatenate([group.uses for group in groups])[order]
    texts = Strings.joined([piece for group in groups for piece in group.texts])
    del groups
    return Names(offsets_of(np.bincount(owners, minlength=terms.size)), texts.take(order), kinds, uses)


def without_qualifiers(titles: Strings) -> Strings:
    """
    >>> without_qualifiers(Strings.of(["Mercury (planet)", "Venus", "I (Can't) Go"])).texts()
    ['Mercury', 'Venus', "I (Can't) Go"]
    """
    ends = np.where(titles.end_with(")"), titles.find(" ("), titles.offsets[1:])
    return Strings.cut(titles.data, titles.offsets[:-1], ends)


def _used_once(kind: int, terms: Ids, texts: Strings) -> _Entries:
    return _Entries(kind, terms, [texts], np.ones(len(terms), np.int32))


def _labels_and_dab_links(titles: AllTitles, terms: Terms, report: Report) -> tuple[_Entries, Ids, Ids]:
    def read(segment: Path) -> tuple[Keys, Ids, Strings, Ids, Ids, Ids]:
        links = titles.links_in(segment)
        labels, targets = links.written.labels, terms.of_title[links.resolved.anchors]
        uses = np.bincount(links.written.anchors[from_articles(titles, links)], minlength=len(targets))
        kept = np.flatnonzero((uses > 0) & (targets >= 0) & (labels.lengths() > 0))
        keys = combined(links.written.label_keys[kept], targets[kept])
        on_dab_page = titles.kinds[links.sources] == Kind.DISAMBIGUATION
        dab_links = links.sources[on_dab_page], targets[links.written.anchors[on_dab_page]]
        return keys, targets[kept], labels.take(kept), uses[kept].astype(np.int32), *dab_links

    distinct, owners, texts, dab_pages, dab_terms = Interner(), [], [], [], []
    total_uses = np.zeros(titles.anchors, np.int32)
    for keys, targets, labels, uses, pages, senses in on_all_cores(
        read, titles.each_segment("Gathering labels", report)
    ):
        ids, fresh = distinct.add(keys)
        np.add.at(total_uses, ids, uses)
        owners.append(targets[fresh])
        texts.append(labels.take(fresh))
        dab_pages.append(pages[senses >= 0])
        dab_terms.append(senses[senses >= 0])
    entries = _Entries(LABEL, np.concatenate(owners), texts, total_uses[: distinct.size])
    return entries, np.concatenate(dab_pages), np.concatenate(dab_terms)


def _senses(titles: AllTitles, pages: Ids, senses: Ids, own: Strings, alphabet: Alphabet) -> _Entries:
    """The links of a disambiguation page, under its title and under each redirect to it."""
    dab_pages, rows = np.unique(pages, return_inverse=True)
    to_dab = np.isin(titles.redirect_targets, dab_pages)
    named = np.concatenate([dab_pages, titles.redirects[to_dab]])
    chosen = np.searchsorted(dab_pages, np.concatenate([dab_pages, titles.redirect_targets[to_dab]]))
    positions, terms = Ragged.of_pairs(rows, senses, len(dab_pages)).pairs(chosen)
    texts = without_qualifiers(titles.names.take(named)).take(positions)
    _, distinct = Interner().add(combined(texts.hashes(), terms))
    terms, texts = terms[distinct], texts.take(distinct)
    # Such pages also link to words that only describe a sense; a real sense usually bears the name.
    bears_name = _hold(alphabet.folded(own.take(terms)), alphabet.folded(texts))
    return _Entries(SENSE, terms, [texts], bears_name.astype(np.int32))


@kernel
def _hold(texts: Strings, words: Strings) -> Mask:
    found = np.zeros(len(texts.offsets) - 1, np.bool_)
    for index in range(len(found)):
        text, word = string(texts, index), string(words, index)
        found[index] = len(word) > 0 and find_word(text, word, 0, len(text)) < len(text)
    return found
