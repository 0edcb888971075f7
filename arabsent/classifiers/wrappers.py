"""Classifiers that change how another is trained, and leave predicting to it."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, column_or_1d


class MatrixClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of features, dense or sparse."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _inner_has(method: str) -> Callable[[Any], bool]:
    def check(self: Any) -> bool:
        return hasattr(vars(self).get("estimator_", vars(self).get("estimator")), method)

    return check


class Wrapper(MatrixClassifier):
    """Predicts with the `estimator_` that its `fit` made. Only that estimator is ever saved."""

    estimator_: Any

    @property
    def classes_(self) -> np.ndarray:
        """The labels, in the order of `predict_proba`'s columns."""
        return self.estimator_.classes_

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it was fitted on."""
        return self.estimator_.n_features_in_

    def predict(self, X: Any) -> np.ndarray:
        """The label of each row."""
        return self._fitted().predict(X)

    @available_if(_inner_has("predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        return self._fitted().predict_proba(X)

    @available_if(_inner_has("choose"))
    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The place in `classes_` of the label for each row of probabilities."""
        return self._fitted().choose(probabilities)

    @available_if(_inner_has("decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        """The margins of each row."""
        return self._fitted().decision_function(X)

    def _fitted(self) -> Any:
        check_is_fitted(self, "estimator_")
        return self.estimator_


class Balanced(Wrapper):
    """Give every class the same total weight, for a classifier that has no `class_weight`.

    Parameters
    ----------
    estimator : classifier
        Its `fit` must take `sample_weight`.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any) -> Self:
        """Fit a copy of the estimator on weighted rows."""
        y = column_or_1d(y, warn=True)
        weights = compute_sample_weight("balanced", y)
        self.estimator_ = clone(self.estimator).fit(X, y, sample_weight=weights)
        return self
