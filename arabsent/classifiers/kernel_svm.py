"""A kernel SVM that is quick on sparse features."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from sklearn.utils.validation import check_X_y

from arabsent.classifiers.stored.kernel_svm import StoredKernelSVM
from arabsent.classifiers.wrappers import Wrapper, weighty_rows
from arabsent.errors import ArabsentError, ArabsentWarning

MAX_KERNEL_ROWS = 100_000  # Its time grows with the square of its rows; more would take days.
_MAX_PRECOMPUTED_ROWS = 16_000  # Their kernel matrix takes 2 GB.
_CHUNK_ROWS = 512


class KernelSVM(Wrapper):
    """scikit-learn's `SVC`, with the kernel worked out by matrix products.

    libsvm compares sparse rows one pair at a time, which is many times slower. It is left to do so
    only past 16,000 rows, where the whole kernel matrix would take too much memory.

    Parameters
    ----------
    C : float, default=1.0
    kernel : {"rbf", "poly", "sigmoid", "linear"}, default="rbf"
    gamma : float or "scale", default="scale"
    degree : int, default=3
    coef0 : float, default=0.0
    class_weight : "balanced" or dict, optional
        All as for `SVC`.
    """

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the support vectors."""
        X, y = check_X_y(X, y, accept_sparse="csr", dtype=np.float64)
        X, y, sample_weight = weighty_rows(X, y, sample_weight)
        gamma = _scaled_gamma(X) if self.gamma == "scale" else float(self.gamma)
        settings = {"gamma": gamma, "degree": self.degree, "coef0": self.coef0}
        svm = SVC(C=self.C, class_weight=self.class_weight, break_ties=True, **settings)
        if len(y) > _MAX_PRECOMPUTED_ROWS:
            warning = ArabsentWarning(
                f"A kernel SVM on over {_MAX_PRECOMPUTED_ROWS:,} rows can take hours, where a "
                "linear one takes seconds."
            )
            warnings.warn(warning, stacklevel=2)
            svm.set_params(kernel=self.kernel, cache_size=1000).fit(X, y, sample_weight)
        else:
            gram = np.empty((len(y), len(y)))
            for start in range(0, len(y), _CHUNK_ROWS):  # It is symmetric, so half will do.
                end = start + _CHUNK_ROWS
                block = pairwise_kernels(
                    X[start:], X[start:end], self.kernel, filter_params=True, **settings
                )
                gram[start:, start:end], gram[start:end, start:] = block, block.T
            svm.set_params(kernel="precomputed").fit(gram, y, sample_weight)
        self.estimator_ = StoredKernelSVM.from_parts(svm, X[svm.support_], self.kernel, settings)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The margins of each row."""
        return self._fitted().decision_function(X)


def has_kernel_svm(model: Any) -> bool:
    """Whether a pipeline will hold support vectors, which are training rows, once it is fitted."""
    return any(isinstance(part, KernelSVM | SVC) for part in model.get_params().values())


def check_kernel_rows(model: Any, rows: int, dataset: str) -> None:
    """Refuse, before any work, to fit a kernel SVM on too many rows."""
    if rows > MAX_KERNEL_ROWS and has_kernel_svm(model):
        raise ArabsentError(
            f"A kernel SVM takes at most {MAX_KERNEL_ROWS:,} rows, and {dataset} has {rows:,} to "
            "train on. Use linear-svm."
        )


def _scaled_gamma(X: Any) -> float:
    variance = X.multiply(X).mean() - X.mean() ** 2 if sparse.issparse(X) else X.var()
    return float(1 / (X.shape[1] * variance)) if variance else 1.0
