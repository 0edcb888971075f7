"""Probabilities for classifiers that give only margins."""

from typing import Any, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted, check_X_y

from arabsent.classifiers.stored.base import margins_by_class
from arabsent.classifiers.tuning import MAX_SEARCH_ROWS, Tuned
from arabsent.classifiers.wrappers import MatrixClassifier, weighing, weighty_rows
from arabsent.labels.encoding import checked_weights
from arabsent.splitting import inner_folds


class Calibrated(MatrixClassifier):
    """Turn margins into probabilities by a softmax, whose scale is learned on held-out rows.

    One scale for all classes never changes which is predicted. `CalibratedClassifierCV`'s curve
    for each class would undo class weights, and it refuses tiny classes.

    Parameters
    ----------
    estimator : classifier
        It must have `decision_function`.
    random_state : int, default=0
    """

    def __init__(self, estimator: Any, *, random_state: int | None = 0) -> None:
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on all rows, and once more on two thirds to learn the scale from the rest."""
        X, y = check_X_y(X, y, accept_sparse="csr")
        X, y, sample_weight = weighty_rows(X, y, sample_weight)
        fitted = clone(self.estimator).fit(X, y, **weighing(sample_weight, len(y)))
        scale = 1.0
        for train, test in inner_folds(X, y, 3, self.random_state, MAX_SEARCH_ROWS)[:1]:
            probe = clone(fitted.estimator_ if isinstance(fitted, Tuned) else fitted)
            probe.fit(X[train], y[train], **weighing(sample_weight, len(y), train))
            margins = margins_by_class(probe.decision_function(X[test]))
            weights = checked_weights(sample_weight, len(y))[test]
            scale = _best_scale(margins, y[test, None] == fitted.classes_, weights)
        return self._adopt(fitted, scale)

    def decision_function(self, X: Any) -> np.ndarray:
        """The estimator's own margins."""
        check_is_fitted(self)
        return self.estimator_.decision_function(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        margins = margins_by_class(self.decision_function(X))
        return softmax(self.scale_ * margins, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class of each row."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        check_is_fitted(self)
        return {"estimator": self.estimator_, "scale": self.scale_}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        if not 0 < state["scale"] < np.inf or not hasattr(state["estimator"], "decision_function"):
            raise ValueError("a calibration needs margins and a positive scale")
        return cls(state["estimator"])._adopt(state["estimator"], state["scale"])

    def _adopt(self, fitted: Any, scale: float) -> Self:
        self.estimator_, self.scale_ = fitted, scale
        self.classes_, self.n_features_in_ = fitted.classes_, fitted.n_features_in_
        return self


def _best_scale(margins: np.ndarray, is_true: np.ndarray, weights: np.ndarray) -> float:
    # As in Platt's method, soft targets keep a few rows that are all right from meaning certainty.
    targets = (len(is_true) * is_true + 1) / (len(is_true) + is_true.shape[1])

    def loss(log_scale: float) -> float:
        return -weights @ (targets * log_softmax(np.exp(log_scale) * margins, axis=1)).sum(axis=1)

    return float(np.exp(minimize_scalar(loss, bounds=(-7, 4), method="bounded").x))
