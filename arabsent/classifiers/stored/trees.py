"""Forests and AdaBoost as node arrays, with one evaluator."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.utils.metaestimators import available_if

from arabsent.archive.checks import checked_array
from arabsent.classifiers.stored.base import StoredClassifier, refuse, require
from arabsent.compiled import in_threads, kernel

_LEAF = -1
_CHUNK_ROWS = 1024


@dataclass(eq=False, repr=False)
class StoredTrees(StoredClassifier):
    """Trees laid end to end. A row's scores are the mean of the leaves that it reaches.

    Each row of `nodes` is (column, left, right). In a leaf the column is -1, and `left` is a row of
    `values`. Scores are probabilities already, unless the trees were `boosted`.
    """

    n_features: int
    roots: np.ndarray
    nodes: np.ndarray
    thresholds: np.ndarray
    values: np.ndarray
    boosted: bool

    @classmethod
    def of(cls, model: Any) -> Self:
        """Read a fitted RandomForestClassifier, or an AdaBoostClassifier of trees."""
        if not all(hasattr(member, "tree_") for member in model.estimators_):
            refuse(f"AdaBoost over {type(model.estimators_[0]).__name__}")
        trees = [member.tree_ for member in model.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        nodes = np.vstack([np.c_[t.feature, t.children_left, t.children_right] for t in trees])
        is_leaf = nodes[:, 1] < 0
        nodes[:, 1:] += np.repeat(roots, sizes)[:, None]

        leaves = [tree.value[tree.children_left < 0, 0] for tree in trees]
        boosted = hasattr(model, "estimator_weights_")
        if boosted:
            leaves = _samme_votes(leaves, model.estimator_weights_)
        # Most leaves are pure, so the distinct rows are few.
        values, value_rows = np.unique(np.vstack(leaves), axis=0, return_inverse=True)
        nodes[is_leaf] = (_LEAF, 0, 0)
        nodes[is_leaf, 1] = value_rows.ravel()
        return cls(
            model.classes_.tolist(),
            model.n_features_in_,
            roots.astype(np.int32),
            nodes.astype(np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            values,
            boosted,
        )

    @property
    def n_features_in_(self) -> int:
        """The number of columns that it reads."""
        return self.n_features

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        scores = self._scores(X)
        return softmax(scores, axis=1) if self.boosted else scores

    @available_if(lambda self: self.boosted)
    def decision_function(self, X: Any) -> np.ndarray:
        """AdaBoost's margins: one column for each class, or a vector for two classes."""
        scores = self._scores(X) * (len(self.classes) - 1)
        return scores[:, 1] - scores[:, 0] if len(self.classes) == 2 else scores

    def _scores(self, X: Any) -> np.ndarray:
        X = self._matrix(X, np.float32)  # The precision in which the thresholds were chosen.
        totals = np.zeros((X.shape[0], len(self.classes)))

        def walk(start: int) -> None:
            rows = sparse.csr_array(X[start : start + _CHUNK_ROWS])
            _add_leaves(
                rows.indptr, rows.indices, rows.data, np.zeros(self.n_features, np.float32),
                self.roots, self.nodes, self.thresholds, self.values, totals[start:],
            )  # fmt: skip

        list(in_threads(walk, range(0, X.shape[0], _CHUNK_ROWS)))
        return totals / len(self.roots)

    def _check(self, n_classes: int) -> None:
        columns, left, right = checked_array(self.nodes, np.int32, (None, 3)).T
        count, is_leaf = len(columns), columns == _LEAF
        checked_array(self.thresholds, np.float64, (count,))
        checked_array(self.values, np.float64, (None, n_classes))
        roots = checked_array(self.roots, np.int32, (None,))
        require(len(roots) and ((roots >= 0) & (roots < count)).all(), "a tree has no root")
        require(type(self.n_features) is int, "the number of features is not a whole number")
        require(((columns >= _LEAF) & (columns < self.n_features)).all(), "no such column")
        require(((left >= 0) & (left < len(self.values)))[is_leaf].all(), "a leaf has no value")
        for child in (left, right):  # Children come after their parent, so every walk ends.
            onward = (child > np.arange(count)) & (child < count)
            require((onward | is_leaf).all(), "a tree's nodes do not lead onward")


def _samme_votes(leaves: list[np.ndarray], weights: np.ndarray) -> list[np.ndarray]:
    """Each leaf's weighted vote for its class and against the others, as AdaBoost counts it."""
    others = max(leaves[0].shape[1] - 1, 1)
    ballots = np.where(np.eye(leaves[0].shape[1]), 1, -1 / others) / others
    weights = weights[: len(leaves)] / weights[: len(leaves)].mean()  # Boosting may stop early.
    return [w * ballots[shares.argmax(axis=1)] for shares, w in zip(leaves, weights, strict=True)]


@kernel
def _add_leaves(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    dense_row: np.ndarray,
    roots: np.ndarray,
    nodes: np.ndarray,
    thresholds: np.ndarray,
    values: np.ndarray,
    totals: np.ndarray,
) -> None:
    for row in range(len(indptr) - 1):
        for cell in range(indptr[row], indptr[row + 1]):
            dense_row[indices[cell]] += data[cell]
        for node in roots:
            while nodes[node, 0] != _LEAF:
                node = nodes[node, 1 if dense_row[nodes[node, 0]] <= thresholds[node] else 2]
            for label in range(values.shape[1]):
                totals[row, label] += values[nodes[node, 1], label]
        for cell in range(indptr[row], indptr[row + 1]):
            dense_row[indices[cell]] = 0
