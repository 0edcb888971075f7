"""The default classifier with categorical columns beside the text, such as a stance's target."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.base import clone

from arabsent.archive.checks import checked_array
from arabsent.classifiers.deciding import last_step
from arabsent.classifiers.wrappers import Wrapper, weighing
from arabsent.errors import ArabsentError
from arabsent.features.categories import split_categories
from arabsent.features.key_index import MISSING, KeyIndex, key_gaps
from arabsent.features.ngram_kernel import NONE, ngrams
from arabsent.features.term_table import length_scale
from arabsent.inputs import as_texts
from arabsent.labels.encoding import checked_weights, encode_targets
from arabsent.model.calibration import calibrate
from arabsent.model.folding import on_trial
from arabsent.model.solver import Link, solve
from arabsent.splitting import inner_folds
from arabsent.text.normalizing import tokenize

_FOLDS = 4
_VALUE_SCALE, _SCORE_SCALE, _WORD_SCALE = 0.7, 0.15, 1.0
_MOST_CROSSED_CLASSES = 20
_ITERATIONS = 25
_LEAST = 1e-4  # No class is ruled out by the text alone.
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class _Crossed(NamedTuple):
    """Each feature of each row, once for each of the row's categories."""

    rows: np.ndarray
    keys: np.ndarray
    values: np.ndarray
    height: int

    def matrix(self, index: KeyIndex) -> sparse.csr_matrix:
        """Rows by the features that have a place in the index."""
        places = index.find(self.keys)
        known = places != MISSING
        cells = self.values[known], (self.rows[known], places[known])
        return sparse.csr_matrix(cells, (self.height, len(index)))


class WithCategories(Wrapper):
    """The default classifier, corrected for the categories of each row.

    Each value of a column may shift the classes, change what the text's own scores mean, and give
    single words a meaning of their own. The correction is learnt on held-out scores, and counts
    only as far as it helps held-out rows. A value that training never showed adds nothing.

    Each input row is a text and then its categories. A DataFrame's categories are found by name,
    and its one other column is the text.

    Parameters
    ----------
    estimator : classifier
        An `ArabicClassifier`, or a Pipeline or search that ends in one.
    columns : sequence of str
        The names of the categorical columns.
    random_state : int, default=0
    """

    reads_categories = True

    def __init__(
        self, estimator: Any, columns: Sequence[str], *, random_state: int | None = 0
    ) -> None:
        self.estimator = estimator
        self.columns = columns
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the estimator on the texts, and then the correction."""
        texts, columns = split_categories(X, self.columns)
        classes, has, several = encode_targets(y)
        if len(has) != len(texts):
            raise ArabsentError(f"There are {len(texts):,} texts, but {len(has):,} labels.")
        labels = [classes[row].tolist() for row in has] if several else classes[has.argmax(axis=1)]

        def fitted(rows: np.ndarray) -> Any:
            lessons = [texts[row] for row in rows], [labels[row] for row in rows]
            return clone(self.estimator).fit(*lessons, **weighing(sample_weight, len(has), rows))

        self.estimator_ = fitted(np.arange(len(texts)))
        scores = self._scores(self.estimator_, texts)
        held_out = np.zeros((_FOLDS, len(texts)), dtype=bool)
        splits = inner_folds(texts, has.argmax(axis=1), _FOLDS, self.random_state)
        for fold, (trained, tested) in enumerate(splits):
            if has[trained].any(axis=0).all():  # Only several labels a text can make this false.
                with on_trial():
                    scores[tested] = self._scores(fitted(trained), [texts[row] for row in tested])
                held_out[fold, tested] = True

        crossed = self._crossed(texts, columns, scores)
        # What only one row holds teaches nothing, and may be a name or a secret.
        keys, counts = np.unique(crossed.keys, return_counts=True)
        self.index_ = KeyIndex(keys[counts > 1])
        features = crossed.matrix(self.index_)
        targets, link = has.T.astype(np.float32), Link(several)
        weights = checked_weights(sample_weight, len(texts))

        def kernel(duals: np.ndarray) -> np.ndarray:
            flat = duals.reshape(-1, len(texts))
            return (features @ (features.T @ flat.T)).T.reshape(duals.shape)

        in_fold = (np.vstack([np.ones(len(texts)), ~held_out]) * weights).astype(np.float32)
        no_dense = np.zeros((len(texts), 1), dtype=np.float32)
        solution = solve(kernel, no_dense, targets, in_fold, _ITERATIONS, link=link, start=scores.T)
        folds, rows = np.nonzero(held_out)
        opinions = np.array([scores[rows].T, solution.scores[:, folds + 1, rows] - scores[rows].T])
        (self.slope_, strength), self.shift_ = calibrate(
            opinions, np.ones(2), targets[:, rows], weights[rows], np.zeros(len(classes)), link
        )
        self.weights_ = (strength * (features.T @ solution.duals[:, 0].T)).astype(np.float16)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each class, for each row."""
        estimator, (texts, columns) = self._fitted(), split_categories(X, self.columns)
        scores = self._scores(estimator, texts)
        features = self._crossed(texts, columns, scores).matrix(self.index_)
        scores = self.slope_ * scores + features @ self.weights_.astype(np.float32) + self.shift_
        return Link(self.several_labels_).probabilities(scores.T).T

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        """The place in `classes_` of each row's label, by the estimator's own rule."""
        return last_step(self._fitted()).choose(probabilities)

    def predict(self, X: Any) -> Any:
        """The label of each row, or the list of its labels."""
        chosen = self.choose(self.predict_proba(X))
        if self.several_labels_:
            return [self.classes_[has].tolist() for has in chosen]
        return self.classes_[chosen]

    def export_state(self) -> dict[str, Any]:
        """What `arabsent.save` stores. Values and words are there only as hashes."""
        return {
            "estimator": self._fitted(),
            "columns": list(self.columns),
            "key_gaps": key_gaps(self.index_.keys),
            "weights": self.weights_.T,
            "slope": float(self.slope_),
            "shift": self.shift_,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Restore what `export_state` gave."""
        model = cls(state["estimator"], tuple(as_texts(state["columns"])))
        model.estimator_, model.slope_ = model.estimator, float(state["slope"])
        classes = len(last_step(model.estimator_).scorer_.favour)
        model.index_ = KeyIndex(np.cumsum(checked_array(state["key_gaps"], np.uint32, (None,))))
        model.weights_ = checked_array(state["weights"], np.float16, (classes, len(model.index_))).T
        model.shift_ = checked_array(state["shift"], np.float64, (classes,))
        return model

    def _scores(self, estimator: Any, texts: list[str]) -> np.ndarray:
        probabilities = estimator.predict_proba(texts).clip(_LEAST, 1 - _LEAST)
        if self.several_labels_:
            return logit(probabilities).astype(np.float32)
        logs = np.log(probabilities)
        return (logs - logs.mean(axis=1, keepdims=True)).astype(np.float32)

    def _crossed(self, texts: list[str], columns: list[list[str]], scores: np.ndarray) -> _Crossed:
        inner = last_step(self.estimator_)
        characters = getattr(inner, "estimator_", inner).scorer_.characters
        words = ngrams(tokenize(texts, characters), (1, 1), NONE)
        lengths, scores = np.diff(words.bounds), scores[:, :_MOST_CROSSED_CLASSES]
        numbers, width = np.arange(len(texts)), 1 + scores.shape[1]
        # A row's own features: a constant, its scores, and its words.
        rows = np.r_[np.repeat(numbers, width), np.repeat(numbers, lengths)]
        own = np.r_[np.tile(np.arange(width, dtype=np.uint64), len(texts)), words.keys]
        values = np.r_[
            np.c_[np.full(len(texts), _VALUE_SCALE), _SCORE_SCALE * scores].ravel(),
            _WORD_SCALE * np.repeat(length_scale(lengths), lengths),
        ].astype(np.float32)
        keys = []
        for column, cells in enumerate(columns):
            marks = [zlib.crc32(cell.encode(errors="replace"), column) for cell in cells]
            mixed = (own * _SPREAD + np.array(marks, dtype=np.uint64)[rows]) * _SPREAD
            keys.append(mixed >> np.uint64(32))
        count = len(columns)
        return _Crossed(
            np.tile(rows, count), np.concatenate(keys), np.tile(values, count), len(texts)
        )
