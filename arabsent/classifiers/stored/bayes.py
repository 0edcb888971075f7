"""Every kind of naive Bayes as log-probabilities, means and variances."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import binarize

from arabsent.archive.checks import checked_array
from arabsent.classifiers.stored.base import StoredClassifier, require


@dataclass(eq=False, repr=False)
class StoredBayes(StoredClassifier):
    """A log-likelihood that is linear in the (perhaps binarised) columns, plus Gaussian terms."""

    weights: np.ndarray
    bias: np.ndarray
    threshold: float | None
    gaussian_columns: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    @classmethod
    def of(cls, model: Any) -> Self:
        """Read a fitted BernoulliNB, MultinomialNB or GaussianNB."""
        classes = model.classes_.tolist()
        if hasattr(model, "theta_"):
            means, variances = model.theta_.astype(np.float64), model.var_.astype(np.float64)
            prior, columns = np.log(model.class_prior_, dtype=np.float64), np.arange(means.shape[1])
            return cls(classes, np.zeros_like(means), prior, None, columns, means, variances)
        weights, bias = model.feature_log_prob_.astype(np.float64), model.class_log_prior_
        if hasattr(model, "binarize"):  # Bernoulli also counts the features that are absent.
            absent = np.log(1 - np.exp(weights))
            weights, bias = weights - absent, bias + absent.sum(axis=1)
        none, threshold = np.empty((len(classes), 0)), getattr(model, "binarize", None)
        return cls(classes, weights, bias.astype(np.float64), threshold, np.arange(0), none, none)

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it reads."""
        return self.weights.shape[1]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        return softmax(self._scores(X), axis=1)

    def _scores(self, X: Any) -> np.ndarray:
        X = self._matrix(X)
        if self.threshold is not None and X.shape[0]:
            X = binarize(X, threshold=self.threshold)
        scores = X @ self.weights.T + self.bias
        values = X[:, self.gaussian_columns]
        values = values.toarray() if sparse.issparse(values) else values
        for label, (mean, variance) in enumerate(zip(self.means, self.variances, strict=True)):
            terms = np.log(2 * np.pi * variance) + (values - mean) ** 2 / variance
            scores[:, label] -= terms.sum(axis=1) / 2
        return scores

    def _check(self, n_classes: int) -> None:
        checked_array(self.weights, np.float64, (n_classes, None))
        checked_array(self.bias, np.float64, (n_classes,))
        columns = checked_array(self.gaussian_columns, np.int64, (None,))
        checked_array(self.means, np.float64, (n_classes, len(columns)))
        checked_array(self.variances, np.float64, (n_classes, len(columns)))
        require(((columns >= 0) & (columns < self.n_features_in_)).all(), "no such column")
        require((self.variances > 0).all(), "a variance is not positive")
        require(isinstance(self.threshold, int | float | None), "the threshold is not a number")
