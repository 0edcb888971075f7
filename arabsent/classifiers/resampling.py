"""SMOTE and SMOTE-NC as part of fitting, so that they can never touch a test row."""

import warnings
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.sparsefuncs import mean_variance_axis
from sklearn.utils.validation import check_X_y

from arabsent.classifiers.wrappers import Wrapper, weighing, weighty_rows
from arabsent.errors import ArabsentWarning
from arabsent.features.categories import SLOTS

# Finding neighbours takes time in the square of the rows, so a larger class lends a sample.
_MAX_PARENTS = 20_000


class Oversampled(Wrapper):
    """Grow the smaller classes to the size of the largest with SMOTE, then fit a classifier.

    A tiny class uses the neighbours that it has, with a warning. Neither the sampler nor its rows
    are kept.

    Parameters
    ----------
    estimator : classifier
    k_neighbors : int, default=5
    n_categorical : int, default=0
        How many categorical columns `TextAndCategories` put after the text's features. With any,
        this is SMOTE-NC: a new row takes the commonest category among its neighbours.
    max_new_rows : int, default=200_000
        Bounds memory. Past it, every class gets the same share of the rows that it lacks.
    random_state : int, default=0
    """

    def __init__(
        self,
        estimator: Any,
        *,
        k_neighbors: int = 5,
        n_categorical: int = 0,
        max_new_rows: int = 200_000,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.k_neighbors = k_neighbors
        self.n_categorical = n_categorical
        self.max_new_rows = max_new_rows
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit a copy of the estimator on the real rows and the synthetic ones.

        A synthetic row weighs as much as the mean of its class's real rows.
        """
        X, y = check_X_y(X, y, accept_sparse="csr")
        X, y, weights = weighty_rows(X, y, sample_weight)
        rows, labels = self.resample(X, y)
        if weights is not None:
            codes = np.unique(labels, return_inverse=True)[1]
            means = np.bincount(codes[: len(y)], weights) / np.bincount(codes[: len(y)])
            weights = np.r_[weights, means[codes[len(y) :]]]
        self.estimator_ = clone(self.estimator).fit(rows, labels, **weighing(weights, len(labels)))
        return self

    def resample(self, X: Any, y: Any) -> tuple[Any, np.ndarray]:
        """The real rows followed by the synthetic ones, and their labels."""
        X, y = check_X_y(X, y, accept_sparse="csr", dtype=[np.float64, np.float32])
        classes, sizes = np.unique(y, return_counts=True)
        lacking = sizes.max() - sizes
        if lacking.sum() > self.max_new_rows:
            warning = ArabsentWarning(
                f"Equal classes would take {lacking.sum():,} new rows; SMOTE adds only "
                f"{self.max_new_rows:,}. Class weights need none."
            )
            warnings.warn(warning, stacklevel=2)
            lacking = lacking * self.max_new_rows // lacking.sum()
        rng = np.random.default_rng(self.random_state)
        parts = [X]
        for label, size, count in zip(classes.tolist(), sizes, lacking, strict=True):
            if count:
                if size <= self.k_neighbors:
                    _warn_of_small_class(label, self.k_neighbors)
                parents = rng.permutation(np.flatnonzero(y == label))[:_MAX_PARENTS]
                parts.append(self._new_rows(X[parents], count))
        stacked = sparse.vstack(parts, format="csr") if sparse.issparse(X) else np.vstack(parts)
        return stacked, np.concatenate([y, np.repeat(classes, lacking)])

    def _new_rows(self, parents: Any, count: int) -> Any:
        neighbours = min(self.k_neighbors, parents.shape[0] - 1)
        if not neighbours:
            return parents[np.zeros(count, dtype=int)]
        if not self.n_categorical:
            return _smote(parents, count, neighbours, self.random_state)
        rows = _smote_nc(
            sparse.csr_matrix(parents), count, neighbours, self.n_categorical, self.random_state
        )
        return rows if sparse.issparse(parents) else rows.toarray()


def _warn_of_small_class(label: Any, k_neighbors: int) -> None:
    which = f"The class {label!r}" if isinstance(label, str) else "A class"  # A vote numbers them.
    warning = ArabsentWarning(
        f"{which} is small: with under {k_neighbors + 1} training rows, SMOTE has few neighbours "
        "to draw on, and its new rows are near copies."
    )
    warnings.warn(warning, stacklevel=3)


def _smote(parents: Any, count: int, neighbours: int, seed: int | None) -> Any:
    from imblearn.over_sampling import SMOTE

    # One call for each class gives each its own number of neighbours. The sampler wants a second
    # class, which a spare copy of the first row plays.
    size = parents.shape[0]
    sampler = SMOTE(sampling_strategy={0: size + count}, k_neighbors=neighbours, random_state=seed)
    rows, _ = sampler.fit_resample(parents[[*range(size), 0]], [0] * size + [1])
    return rows[size + 1 :]


def _smote_nc(parents: Any, count: int, neighbours: int, columns: int, seed: int | None) -> Any:
    """imbalanced-learn's SMOTENC makes its input dense, which n-grams are too wide for."""
    edge = parents.shape[1] - columns * SLOTS
    numbers, one_hot = parents[:, :edge], parents[:, edge:]
    # A different category counts as far as the median spread of the numeric columns that vary.
    variances = mean_variance_axis(numbers, axis=0)[1]
    penalty = float(np.sqrt(np.median(variances[variances > 0]) / 2)) if variances.any() else 1.0
    space = sparse.hstack([numbers, one_hot * penalty], format="csr")
    rows = _smote(space, count, neighbours, seed)
    nearest = NearestNeighbors(n_neighbors=neighbours).fit(space).kneighbors_graph(rows)
    blocks = [rows[:, :edge]]
    for start in range(0, columns * SLOTS, SLOTS):
        winners = (nearest @ one_hot[:, start : start + SLOTS]).toarray().argmax(axis=1)
        blocks.append(sparse.identity(SLOTS, dtype=rows.dtype, format="csr")[winners])
    return sparse.hstack(blocks, format="csr")
