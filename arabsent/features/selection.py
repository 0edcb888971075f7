"""Narrowing wide features for the classifiers that cannot afford them."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import f_classif
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from arabsent.archive.checks import checked_array
from arabsent.errors import ArabsentError, Setting


class StrongestColumns(TransformerMixin, BaseEstimator):
    """Keep the `k` columns whose means differ most between classes, by the F-test.

    Columns set in fewer than five rows come last: with a rare class they score high by chance.

    Parameters
    ----------
    k : int, default=2000
        A narrower matrix passes whole.
    """

    def __init__(self, k: int = 2000) -> None:
        self.k = k

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the columns."""
        if self.k < 1:
            raise ArabsentError(
                "{setting} must be at least 1, not {value}.",
                "bad_value",
                setting=Setting("k"),
                value=self.k,
            )
        X, y = validate_data(self, X, y, accept_sparse="csr")
        self.columns_ = np.arange(X.shape[1])
        if X.shape[1] > self.k:
            with warnings.catch_warnings(action="ignore"):  # About constant columns, which lose.
                strength = np.nan_to_num(f_classif(X, y)[0])
            is_rare = np.asarray((X != 0).sum(axis=0)).ravel() < 5
            self.columns_ = np.sort(np.lexsort((-strength, is_rare))[: self.k])
        return self

    def transform(self, X: Any) -> Any:
        """The chosen columns."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False, ensure_min_samples=0)
        return X[:, self.columns_]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        check_is_fitted(self)
        return {"k": self.k, "n_features": self.n_features_in_, "columns": self.columns_}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        selector = cls(state["k"])
        selector.n_features_in_ = int(state["n_features"])
        selector.columns_ = columns = checked_array(state["columns"], np.int64, (None,))
        if ((columns < 0) | (columns >= selector.n_features_in_)).any():
            raise ValueError("no such column")
        return selector

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags
