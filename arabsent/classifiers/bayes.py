"""Naive Bayes of the kind that suits each feature."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.utils.validation import check_X_y

from arabsent.classifiers.stored.bayes import StoredBayes
from arabsent.classifiers.wrappers import Wrapper
from arabsent.labels.encoding import checked_weights


class NaiveBayes(Wrapper):
    """Multinomial for counts and TF-IDF, Gaussian for vectors, and both for a union of the two.

    A column is Gaussian if it holds a negative value. Only those columns are ever made dense.

    Parameters
    ----------
    alpha : float, default=1.0
        Smoothing of the multinomial columns.
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any, sample_weight: np.ndarray | None = None) -> Self:
        """Fit each kind on its columns."""
        X, y = check_X_y(X, y, accept_sparse="csr")
        X, sample_weight = sparse.csr_array(X), checked_weights(sample_weight, len(y))
        signed = np.unique(X.indices[X.data < 0]).astype(np.int64)
        counted = np.delete(np.arange(X.shape[1]), signed)
        classes, codes = np.unique(y, return_inverse=True)

        weights = np.zeros((len(classes), X.shape[1]))
        if len(counted):
            multinomial = MultinomialNB(alpha=self.alpha).fit(X[:, counted], y, sample_weight)
            weights[:, counted] = multinomial.feature_log_prob_
        means = variances = np.empty((len(classes), 0))
        if len(signed):
            # A class of one row has no variance of its own, so it needs more than the usual floor.
            gaussian = GaussianNB(var_smoothing=1e-3)
            gaussian.fit(X[:, signed].toarray().astype(np.float64), y, sample_weight)
            means, variances = gaussian.theta_, np.maximum(gaussian.var_, 1e-12)
        totals = np.bincount(codes, sample_weight)
        prior = np.log(totals / totals.sum())
        self.estimator_ = StoredBayes(
            classes.tolist(), weights, prior, None, signed, means, variances
        )
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        return self._fitted().predict_proba(X)
