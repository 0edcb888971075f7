"""Dense vectors on the scale of TF-IDF rows."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from arabsent.archive.checks import checked_array
from arabsent.labels.encoding import check_labelled


class VectorScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Standardise each column, then give each row unit length.

    Averaged word vectors all point much the same way, and shrink as a text grows. Scaled, they suit
    the same classifier settings as TF-IDF, and weigh as much as it does in a union.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's mean and spread."""
        check_labelled(y)
        X = validate_data(self, X, dtype=np.float32)
        spread = X.std(axis=0)
        self.mean_ = X.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.scale_ = np.where(spread > 1e-6 * np.abs(self.mean_), spread, np.float32(1))
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Scale each row."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float32, reset=False, ensure_min_samples=0)
        rows = (X - self.mean_) / self.scale_
        rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
        return rows

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores."""
        check_is_fitted(self)
        return {"mean": self.mean_, "scale": self.scale_}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        scaler = cls()
        scaler.mean_ = checked_array(state["mean"], np.float32, (None,))
        scaler.scale_ = checked_array(state["scale"], np.float32, scaler.mean_.shape)
        scaler.n_features_in_ = len(scaler.mean_)
        if (scaler.scale_ <= 0).any():
            raise ValueError("a scale is not positive")
        return scaler
