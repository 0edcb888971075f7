"""A kernel SVM as its support vectors, which are training rows."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels

from arabsent.archive.checks import checked_array
from arabsent.classifiers.stored.base import StoredClassifier, margins_by_class, refuse, require

_KERNELS = ("rbf", "linear", "poly", "sigmoid")
_CHUNK_CELLS = 2**23  # Of the kernel matrix.


@dataclass(eq=False, repr=False)
class StoredKernelSVM(StoredClassifier):
    """libsvm's model: support vectors in class order, and one machine for each pair of classes."""

    n_features: int
    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    class_ends: np.ndarray
    coefficients: np.ndarray
    intercepts: np.ndarray
    kernel: str
    kernel_settings: dict[str, float]
    break_ties: bool

    holds_training_rows: ClassVar[bool] = True

    @classmethod
    def of(cls, model: Any) -> Self:
        """Read a fitted SVC."""
        if model.kernel not in _KERNELS or model.decision_function_shape != "ovr":
            refuse("an SVC with its own kernel or with decision_function_shape='ovo'")
        if hasattr(model, "predict_proba"):
            refuse("an SVC with probability=True")
        # No public attribute gives the number that gamma="scale" came to. So setup.cfg bounds
        # scikit-learn's version, and the tests compare a saved SVC with the original.
        settings = {"gamma": float(model._gamma), "degree": model.degree, "coef0": model.coef0}
        return cls.from_parts(model, model.support_vectors_, model.kernel, settings)

    @classmethod
    def from_parts(cls, model: Any, vectors: Any, kernel: str, settings: dict[str, float]) -> Self:
        """Join a fitted SVC's coefficients to the support vectors and kernel that they are for."""
        require(kernel in _KERNELS, f"the kernel must be one of {', '.join(_KERNELS)}")
        vectors = sparse.csr_array(vectors, dtype=np.float64)
        return cls(
            model.classes_.tolist(),
            vectors.shape[1],
            vectors.data,
            vectors.indices.astype(np.int32),
            vectors.indptr.astype(np.int32),
            np.cumsum(model.n_support_, dtype=np.int64),
            sparse.csr_array(model.dual_coef_).toarray(),
            model.intercept_,
            kernel,
            settings,
            bool(model.break_ties),
        )

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it reads."""
        return self.n_features

    def decision_function(self, X: Any) -> np.ndarray:
        """As SVC's: a margin for two classes, or else each class's wins and a fraction for ties."""
        X, vectors = self._matrix(X, np.float64), self._vectors()
        if not sparse.issparse(X):
            vectors = vectors.toarray()
        step = max(1, _CHUNK_CELLS // max(vectors.shape[0], len(self.classes) ** 2))
        chunks = (X[start : start + step] for start in range(0, X.shape[0], step))
        options = {"metric": self.kernel, "filter_params": True, **self.kernel_settings}
        margins = [self._margins(pairwise_kernels(rows, vectors, **options)) for rows in chunks]
        return np.concatenate(margins or [self._margins(np.empty((0, vectors.shape[0])))])

    def _margins(self, similarities: np.ndarray) -> np.ndarray:
        if len(self.classes) == 2:
            return similarities @ self.coefficients[0] + self.intercepts[0]
        blocks = map(slice, [0, *self.class_ends[:-1]], self.class_ends)
        pulls = [similarities[:, block] @ self.coefficients[:, block].T for block in blocks]
        wins, leads = np.zeros((2, len(self.classes), len(similarities)))
        pairs = combinations(range(len(self.classes)), 2)
        for (first, second), intercept in zip(pairs, self.intercepts, strict=True):
            margin = pulls[first][:, second - 1] + pulls[second][:, first] + intercept
            wins[first] += margin >= 0
            wins[second] += margin < 0
            leads[first] += margin
            leads[second] -= margin
        return (wins + leads / (3 * (np.abs(leads) + 1))).T

    def _scores(self, X: Any) -> np.ndarray:
        scores = margins_by_class(self.decision_function(X))
        return scores if self.break_ties or len(self.classes) == 2 else scores.round()

    def _vectors(self) -> Any:
        shape = (len(self.indptr) - 1, self.n_features)
        return sparse.csr_array((self.data, self.indices, self.indptr), shape=shape)

    def _check(self, n_classes: int) -> None:
        checked_array(self.data, np.float64, (None,))
        indices = checked_array(self.indices, np.int32, self.data.shape)
        indptr = checked_array(self.indptr, np.int32, (None,))
        ends = checked_array(self.class_ends, np.int64, (n_classes,))
        checked_array(self.coefficients, np.float64, (n_classes - 1, len(indptr) - 1))
        checked_array(self.intercepts, np.float64, (n_classes * (n_classes - 1) // 2,))
        require(n_classes > 1 and _rises(ends, len(indptr) - 1), "support vectors are miscounted")
        require(indptr[0] == 0 and _rises(indptr, len(indices)), "support vectors overlap")
        require(type(self.n_features) is int, "the number of features is not a whole number")
        require(((indices >= 0) & (indices < self.n_features)).all(), "no such column")
        require(self.kernel in _KERNELS, "unknown kernel")
        require(set(self.kernel_settings) == {"gamma", "degree", "coef0"}, "unknown kernel setting")
        checked_array(np.array([*self.kernel_settings.values()]), np.float64, (3,))


def _rises(offsets: np.ndarray, end: int) -> bool:
    return bool(offsets[0] >= 0 and (offsets[1:] >= offsets[:-1]).all() and offsets[-1] == end)
