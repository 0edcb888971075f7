"""Logistic regression, linear SVMs and SGD as weights; the majority baseline as its prior."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import log_expit, softmax
from sklearn.utils.metaestimators import available_if

from arabsent.archive.checks import checked_array
from arabsent.classifiers.stored.base import StoredClassifier, margins_by_class, refuse, require

_SGD_LINKS = {"log_loss": "one-vs-rest", "modified_huber": "huber"}


@dataclass(eq=False, repr=False)
class StoredLinear(StoredClassifier):
    """Weights and intercepts. `link` turns margins into probabilities, where there are any."""

    weights: np.ndarray
    intercepts: np.ndarray
    link: str | None

    @classmethod
    def of(cls, model: Any) -> Self:
        """Read a fitted LogisticRegression(CV), LinearSVC or SGDClassifier."""
        weights = model.coef_.toarray() if sparse.issparse(model.coef_) else model.coef_
        link = _SGD_LINKS.get(getattr(model, "loss", ""))
        if hasattr(model, "solver"):
            scheme = getattr(model, "multi_class", None)  # Gone from later scikit-learn versions.
            link = "one-vs-rest" if scheme == "ovr" or model.solver == "liblinear" else "softmax"
            if scheme == "multinomial" and len(weights) == 1:
                refuse("a binary LogisticRegression with multi_class='multinomial'")
        intercepts = np.broadcast_to(model.intercept_, len(weights)).astype(weights.dtype)
        return cls(model.classes_.tolist(), weights, intercepts, link)

    @property
    def coef_(self) -> np.ndarray:
        """The weights, under scikit-learn's name."""
        return self.weights

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it reads."""
        return self.weights.shape[1]

    def decision_function(self, X: Any) -> np.ndarray:
        """The margins of each row: one column for each class, or a vector for two classes."""
        margins = self._matrix(X) @ self.weights.T + self.intercepts
        return margins[:, 0] if len(self.weights) == 1 else margins

    @available_if(lambda self: self.link is not None)
    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        scores = self._scores(X)
        if self.link == "softmax":
            return softmax(scores, axis=1)
        margins = 2 * scores if len(self.weights) == 1 else scores
        if self.link == "one-vs-rest":
            return softmax(log_expit(margins), axis=1)
        shares = np.clip(margins, -1, 1) + 1
        shares[~shares.any(axis=1)] = 1
        return shares / shares.sum(axis=1, keepdims=True)

    def _scores(self, X: Any) -> np.ndarray:
        return margins_by_class(self.decision_function(X))

    def _check(self, n_classes: int) -> None:
        rows = 1 if n_classes == 2 else n_classes
        dtype = np.float32 if getattr(self.weights, "dtype", None) == np.float32 else np.float64
        checked_array(self.weights, dtype, (rows, None))
        checked_array(self.intercepts, dtype, (rows,))
        require(n_classes > 1, "a linear model needs two classes")
        require(self.link in (None, "softmax", *_SGD_LINKS.values()), "unknown link function")


@dataclass(eq=False, repr=False)
class StoredPrior(StoredClassifier):
    """The share of each class, whatever the input."""

    shares: np.ndarray

    @classmethod
    def of(cls, model: Any) -> Self:
        """Read a fitted DummyClassifier that predicts the commonest class."""
        if model.strategy not in ("prior", "most_frequent"):
            refuse(f"a DummyClassifier with strategy={model.strategy!r}")
        return cls(model.classes_.tolist(), model.predict_proba([[0]])[0])

    def predict_proba(self, X: Any) -> np.ndarray:
        """The same probabilities for each row."""
        return np.tile(self.shares, (X.shape[0] if sparse.issparse(X) else len(X), 1))

    _scores = predict_proba

    def _check(self, n_classes: int) -> None:
        checked_array(self.shares, np.float64, (n_classes,))
