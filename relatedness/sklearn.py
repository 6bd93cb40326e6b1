"""A scikit-learn transformer. It needs the extra `wikirel[sklearn]`."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

import relatedness
from relatedness.core.arrays.kernels import Array
from relatedness.core.errors import Refusal
from relatedness.core.measures.measure import Kind
from relatedness.core.wiki import Wiki


class WikiVectorizer(TransformerMixin, BaseEstimator):
    """Turns a column of terms or texts into the vectors of `Wiki.embed`. An unknown item gets zeros.

    Args:
        wiki: A `Wiki`, or what `relatedness.open` takes. By default, the largest wiki.
        kind: "terms" or "texts". By default, each item's length tells.
    """

    def __init__(self, wiki: Wiki | str | None = None, kind: Kind | None = None) -> None:
        self.wiki = wiki
        self.kind = kind

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learns nothing from `X` or `y`. It settles the wiki, so that a saved pipeline keeps its vectors."""
        self.wiki_ = self.wiki if isinstance(self.wiki, Wiki) else relatedness.open(self.wiki)  # noqa: TID251
        return self

    def transform(self, X: Any) -> Array:
        """A float32 row for each item of `X`, which is a list, a column, or a table of one column."""
        if getattr(X, "ndim", 1) == 2:
            if X.shape[1] != 1:
                raise Refusal(f"Give one column of terms or texts, not {X.shape[1]}.")
            X = np.asarray(X, object)[:, 0]
        return np.nan_to_num(self._opened().embed(X, kind=self.kind), copy=False)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the output's columns. `input_features` is not used."""
        return np.array([f"wiki{column}" for column in range(self._opened().embed([]).shape[1])], object)

    def _opened(self) -> Wiki:
        return self.wiki_ if hasattr(self, "wiki_") else self.fit(None).wiki_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string, tags.input_tags.two_d_array = False, True, False
        return tags
