"""Categorical columns beside a text's features."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from arabsent.errors import ArabsentError
from arabsent.inputs import as_texts
from arabsent.text.privacy import distinct_rows, has_long_number, hashed

# Every categorical column takes this many one-hot columns, so a sampler further down can find them
# without being fitted. The first is for blank, rare and unseen values.
SLOTS = 100


class TextAndCategories(TransformerMixin, BaseEstimator):
    """Features of a text, followed by its categorical columns, one-hot.

    Each input row is a text and then its categories. A DataFrame's categories are found by name,
    and its one other column is the text. Case and spacing do not tell values apart. A column keeps
    its 99 commonest values among those that occur at least twice.

    Parameters
    ----------
    text_features : transformer
        Turns texts into a matrix.
    columns : sequence of str
        The names of the categorical columns.
    """

    reads_categories = True

    def __init__(self, text_features: Any, columns: Sequence[str]) -> None:
        self.text_features = text_features
        self.columns = columns

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the text features, and learn each column's values."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return the features of the same rows."""
        texts, columns = split_categories(X, self.columns)
        distinct = distinct_rows(texts)
        self.values_ = [_commonest(cells, distinct) for cells in columns]
        self.text_features_ = clone(self.text_features)
        return self._join(self.text_features_.fit_transform(texts, y), columns)

    def transform(self, X: Any) -> Any:
        """The features of each row. Dense if the text's are."""
        check_is_fitted(self)
        texts, columns = split_categories(X, self.columns)
        return self._join(self.text_features_.transform(texts), columns)

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        check_is_fitted(self)
        return {
            "text_features": self.text_features_,
            "columns": list(self.columns),
            "values": self.values_,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        step = cls(state["text_features"], tuple(as_texts(state["columns"])))
        step.text_features_, step.values_ = step.text_features, list(map(as_texts, state["values"]))
        if len(step.values_) != len(step.columns) or any(len(v) >= SLOTS for v in step.values_):
            raise ValueError("the categories do not match their columns")
        return step

    def _join(self, features: Any, columns: list[list[str]]) -> Any:
        blocks = []
        for values, cells in zip(self.values_, columns, strict=True):
            slot_of = {value: slot for slot, value in enumerate(values, 1)}
            found = {cell: slot_of.get(cell) or slot_of.get(hashed(cell), 0) for cell in set(cells)}
            slots = [found[cell] for cell in cells]
            blocks.append(sparse.identity(SLOTS, dtype=np.float32, format="csr")[slots])
        if sparse.issparse(features):
            return sparse.hstack([features, *blocks], format="csr")
        return np.hstack([features, *(block.toarray() for block in blocks)])


def _commonest(cells: list[str], distinct: np.ndarray) -> list[str]:
    """The values that get a slot. One that may be a name or a phone is kept only as a hash."""
    uses = Counter(cells[row] for row in distinct)
    return [
        value if uses[value] > 1 and not has_long_number(value) else hashed(value)
        for value, count in Counter(filter(None, cells)).most_common(SLOTS - 1)
        if count > 1
    ]


def split_categories(X: Any, wanted: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """The texts of a table, and the cells of each wanted column in one spelling."""
    names = list(getattr(X, "columns", ()))
    if any(isinstance(name, str) for name in names):  # Numbered columns go by position.
        if missing := [name for name in wanted if name not in names]:
            raise ArabsentError(
                "This model needs the column {name!r} beside the text.",
                "missing_category",
                name=missing[0],
            )
        X = X[[*(name for name in names if name not in wanted), *wanted]]
    table = np.asarray(X, dtype=object)
    if table.shape[1:] != (1 + len(wanted),):
        raise ArabsentError(
            "This model needs each text together with its {names}: "
            "give it a table of just those columns.",
            "missing_category",
            names=", ".join(wanted),
        )
    texts, *columns = map(as_texts, table.T)
    return texts, [list(map(_category, cells)) for cells in columns]


def _category(cell: str) -> str:
    # One blank cell makes pandas turn a column of whole numbers into floats.
    return " ".join(cell.casefold().split()).removesuffix(".0")
