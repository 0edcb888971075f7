"""What every estimator that reads raw texts has in common."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from arabsent.inputs import Texts, as_texts


class TextEstimator(BaseEstimator):
    """An estimator whose input is a sequence of strings. List mixins before it."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class TextToText(TransformerMixin, TextEstimator):
    """A step from strings to strings that works without fitting."""

    def fit(self, X: Texts, y: Any = None) -> Self:
        """Learn nothing."""
        as_texts(X)
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> list[str]:
        """Transform, reading `X` once, so that it may be a generator."""
        return self.transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the one output column."""
        return np.asarray(["text"] if input_features is None else input_features, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
