"""Classifiers that change how another is trained, and leave predicting to it."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn import pipeline
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from arabsent.classifiers.deciding import last_step
from arabsent.labels.encoding import checked_weights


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

    @property
    def several_labels_(self) -> bool:
        """As the fitted estimator's, if it has this."""
        return last_step(self.estimator_).several_labels_

    @property
    def ratings_(self) -> np.ndarray | None:
        """As the fitted estimator's, if it has this."""
        return last_step(self.estimator_).ratings_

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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit a copy of the estimator on weighted rows."""
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        weights, codes = (
            checked_weights(sample_weight, len(y)),
            np.unique(y, return_inverse=True)[1],
        )
        totals = np.bincount(codes, weights)
        even = weights.sum() / np.count_nonzero(totals) / np.where(totals, totals, 1)
        self.estimator_ = clone(self.estimator).fit(X, y, sample_weight=weights * even[codes])
        return self


class Pipeline(pipeline.Pipeline):
    """A Pipeline that takes its last step's `sample_weight` as wrappers and votes give it."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> Self:
        """Fit each step in turn."""
        if sample_weight is not None:
            params[f"{self.steps[-1][0]}__sample_weight"] = sample_weight
        return super().fit(X, y, **params)


def weighing(sample_weight: Any, count: int, rows: Any = slice(None)) -> dict[str, np.ndarray]:
    """The argument of `fit` that weighs some of `count` rows. With no weights, there is none."""
    given = sample_weight is not None
    return {"sample_weight": checked_weights(sample_weight, count)[rows]} if given else {}


def weighty_rows(X: Any, y: np.ndarray, sample_weight: Any) -> tuple[Any, np.ndarray, Any]:
    """Without the rows of no weight, which must not be validated on or drawn from either."""
    if sample_weight is None:
        return X, y, None
    weights = checked_weights(sample_weight, len(y))
    rows = np.flatnonzero(weights)
    return [X[row] for row in rows] if isinstance(X, list) else X[rows], y[rows], weights[rows]
