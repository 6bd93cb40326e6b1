"""Guessing from their templates which pages are disambiguation pages or hidden categories."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from relatedness.core.arrays.hashing import Interner
from relatedness.core.arrays.kernels import Keys, Mask
from relatedness.core.arrays.strings import Strings
from relatedness.core.ingest import conventions
from relatedness.core.ingest.scan import Pages
from relatedness.core.ingest.site import DISAMBIG, HIDDENCAT, MODULE, PERHAPS_DISAMBIG, TEMPLATE, Site
from relatedness.core.ingest.titles import read_titles


class Carriers(NamedTuple):
    """The switches, each with the templates that bring it into a page."""

    disambig: Interner
    perhaps_disambig: Interner
    hiddencat: Interner

    def mark(self, pages: Pages, site: Site) -> tuple[Mask, Mask]:
        """Which pages disambiguate, and which are hidden. If the switch is in doubt, entries decide."""
        surely, perhaps, hidden = marks = np.zeros((len(self), len(pages.ids)), np.bool_)
        for marked, carriers in zip(marks, self, strict=True):
            marked[pages.callers[carriers.find(pages.called) >= 0]] = True
        named = conventions.are_named_disambiguation(pages.titles.names, site.language)
        return surely | named | (perhaps & pages.have_entries), hidden


class Templates:
    """Which template or module calls, or redirects to, which."""

    def __init__(self) -> None:
        self._calls: list[tuple[Keys, Keys, Mask]] = []
        self._modules: list[Keys] = []
        self._has_switch = False

    def add(self, pages: Pages) -> None:
        self._has_switch |= bool(
            np.isin(pages.called, np.array([DISAMBIG, PERHAPS_DISAMBIG], np.uint64)).any()
        )
        callers = np.concatenate([pages.callers, pages.redirects])
        called = np.concatenate([pages.called, pages.redirect_targets.keys])
        kept = np.isin(pages.titles.namespaces[callers], (TEMPLATE, MODULE))
        is_redirect = np.arange(len(callers)) >= len(pages.callers)
        self._calls.append((pages.titles.keys[callers[kept]], called[kept], is_redirect[kept]))
        self._modules.append(pages.titles.keys[pages.titles.namespaces == MODULE])

    def carriers(self, site: Site, pages: Interner) -> Carriers:
        callers, called, is_redirect = map(np.concatenate, zip(*self._calls, strict=True))
        # The usual names count, unless the wiki has the switch and such a template never leads to it.
        usual = read_titles(Strings.of(conventions.DISAMBIGUATION_TEMPLATES), site, TEMPLATE).keys
        if self._has_switch:
            may_switch = _leading_to([DISAMBIG, PERHAPS_DISAMBIG], callers, called)
            usual = usual[(pages.find(usual) < 0) | (may_switch.find(usual) >= 0)]
        # A template that wraps a doubtful one has usually settled the condition, we cannot tell how.
        is_direct = (
            is_redirect | (called == PERHAPS_DISAMBIG) | np.isin(called, np.concatenate(self._modules))
        )
        return Carriers(
            _leading_to([DISAMBIG, *usual.tolist()], callers, called),
            _leading_to([PERHAPS_DISAMBIG], callers[is_direct], called[is_direct]),
            _leading_to([HIDDENCAT], callers, called),
        )


def _leading_to(keys: Sequence[int], callers: Keys, called: Keys) -> Interner:
    """The keys, and all that call one of them, at any remove."""
    found, adding = Interner(), np.array(keys, np.uint64)
    while len(found.add(adding)[1]):
        adding = callers[found.find(called) >= 0]
    return found
