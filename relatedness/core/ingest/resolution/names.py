"""Gathering what each term is called: its title, redirects, link labels and ambiguous names."""

from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.bytes import byte_set, find_word
from relatedness.core.arrays.hashing import Interner, combined
from relatedness.core.arrays.kernels import Ids, Keys, Mask, kernel
from relatedness.core.arrays.ragged import Ragged, offsets_of, stable_order
from relatedness.core.arrays.strings import Strings, string
from relatedness.core.graph.record import LABEL, REDIRECT, SENSE, TITLE, Names
from relatedness.core.ingest.resolution.pages import AllTitles, Kind, ResolvedLinks
from relatedness.core.ingest.resolution.terms import Terms, from_articles
from relatedness.core.storage.progress import Report
from relatedness.core.text.alphabet import Alphabet

IS_LATIN = byte_set(range(ord("a"), ord("z") + 1))


class _Entries(NamedTuple):
    kind: int
    terms: Ids
    texts: list[Strings]
    uses: Ids


class _DabLinks(NamedTuple):
    pages: Ids
    terms: Ids
    are_entries: Mask
    label_keys: Keys  # folded


def gather_names(titles: AllTitles, terms: Terms, alphabet: Alphabet, report: Report) -> Names:
    own = titles.names.take(terms.titles)
    redirected = terms.of_title[titles.redirect_targets]
    qualified = np.flatnonzero(own.end_with(")") & own.contains(" (")).astype(np.int32)
    labels, dab_links = _labels_and_dab_links(titles, terms, alphabet, report)
    groups = [
        _used_once(TITLE, np.arange(terms.size, dtype=np.int32), own),
        _used_once(
            REDIRECT, redirected[redirected >= 0], titles.names.take(titles.redirects[redirected >= 0])
        ),
        labels,
        _used_once(SENSE, qualified, without_qualifiers(own.take(qualified))),
        _senses(titles, dab_links, own, alphabet),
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


def _labels_and_dab_links(
    titles: AllTitles, terms: Terms, alphabet: Alphabet, report: Report
) -> tuple[_Entries, _DabLinks]:
    def read(links: ResolvedLinks) -> tuple[Keys, Ids, Strings, Ids, _DabLinks]:
        labels, targets = links.written.labels, terms.of_title[links.resolved.anchors]
        uses = np.bincount(links.written.anchors[from_articles(titles, links)], minlength=len(targets))
        kept = np.flatnonzero((uses > 0) & (targets >= 0) & (labels.lengths() > 0))
        keys = combined(labels.hashes()[kept], targets[kept])
        listed = np.flatnonzero(titles.kinds[links.sources] == Kind.DISAMBIGUATION)
        listed = listed[targets[links.written.anchors[listed]] >= 0]
        anchors = links.written.anchors[listed]
        shown = alphabet.folded(labels.take(anchors)).hashes()
        dab_links = _DabLinks(
            links.sources[listed], targets[anchors], links.written.are_entries[listed], shown
        )
        return keys, targets[kept], labels.take(kept), uses[kept].astype(np.int32), dab_links

    distinct, owners, texts, all_dab_links = Interner(), [], [], []
    total_uses = np.zeros(titles.anchors, np.int32)
    for keys, targets, labels, uses, dab_links in titles.map_links(read, "Gathering labels", report):
        ids, fresh = distinct.add(keys)
        np.add.at(total_uses, ids, uses)
        owners.append(targets[fresh])
        texts.append(labels.take(fresh))
        all_dab_links.append(dab_links)
    entries = _Entries(LABEL, np.concatenate(owners), texts, total_uses[: distinct.size])
    return entries, _DabLinks(*map(np.concatenate, zip(*all_dab_links, strict=True)))


def _senses(titles: AllTitles, links: _DabLinks, own: Strings, alphabet: Alphabet) -> _Entries:
    """The entries of a disambiguation page, under its title and under each redirect to it.

    An entry is a link that opens its line or bears the page's name. Other links only describe an entry.
    """
    dab_pages, rows = np.unique(links.pages, return_inverse=True)
    names = alphabet.folded(without_qualifiers(titles.names.take(dab_pages)))
    kept = links.are_entries | (links.label_keys == names.hashes()[rows])
    kept[~kept] = _contain_words(alphabet.folded(own.take(links.terms[~kept])), names.take(rows[~kept]))
    to_dab = np.isin(titles.redirect_targets, dab_pages)
    named = np.concatenate([dab_pages, titles.redirects[to_dab]])
    chosen = np.searchsorted(dab_pages, np.concatenate([dab_pages, titles.redirect_targets[to_dab]]))
    positions, terms = Ragged.of_pairs(rows[kept], links.terms[kept], len(dab_pages)).pairs(chosen)
    texts = without_qualifiers(titles.names.take(named)).take(positions)
    _, distinct = Interner().add(combined(texts.hashes(), terms))
    return _used_once(SENSE, terms[distinct], texts.take(distinct))


@kernel
def _contain_words(texts: Strings, phrases: Strings) -> Mask:
    """Whether each text has its phrase, with no Latin letter joined to it: "Education" lacks "cat"."""
    found = np.zeros(len(texts.offsets) - 1, np.bool_)
    for index in range(len(found)):
        text, phrase = string(texts, index), string(phrases, index)
        at = find_word(text, phrase, 0, len(text)) if len(phrase) else len(text)
        while at < len(text) and not found[index]:
            end = at + len(phrase)
            found[index] = not (
                (at > 0 and IS_LATIN[text[at - 1]]) or (end < len(text) and IS_LATIN[text[end]])
            )
            at = find_word(text, phrase, at + 1, len(text))
    return found
