"""How far each term's weight may stray from zero, as the kernel that the solver takes."""

import numpy as np
from scipy import sparse

from arabsent.features.counting import inverse_frequency
from arabsent.features.term_table import TermTable, length_scale
from arabsent.features.terms import Terms, text_frequency

# Variances beside a word's, chosen by cross-validation on the suite's training rows.
_CONTEXT_VARIANCE = 0.5
_PIECE_VARIANCE = 0.25
_LEAST_LEANING = 0.2


class TermPrior:
    """A term gets more room if it is rare (IDF), and if it leans to one class (naive Bayes).

    Each fold measures the leaning on its own training texts, so its held-out scores are honest.
    """

    def __init__(self, terms: Terms, targets: np.ndarray, in_fold: np.ndarray) -> None:
        self.terms = terms
        self.word_count = len(terms.words)
        self.scaled = sparse.diags(length_scale(terms.lengths)) @ terms.counts

        membership = targets[:, None, :] / targets.sum(axis=0) * in_fold
        by_class = terms.counts.T @ _columns(membership)
        frequency = text_frequency(terms.counts)
        self.variance = _variance(by_class, frequency, membership.shape)
        self.variance[self.word_count :] *= _CONTEXT_VARIANCE
        self.piece_variance = _PIECE_VARIANCE * _variance(
            terms.pieces.T @ by_class[: self.word_count],
            terms.pieces.T @ frequency[: self.word_count],
            membership.shape,
        )

    def __call__(self, duals: np.ndarray) -> np.ndarray:
        """The scores of the training texts under the weights that these duals stand for."""
        weights, _ = self._weights(duals, slice(None))
        return np.ascontiguousarray((self.scaled @ weights).T).reshape(duals.shape)

    def table(self, duals: np.ndarray, fold: int) -> TermTable:
        """One fold's weights, a column for each class."""
        only = slice(fold, fold + 1)
        keys = np.concatenate([self.terms.keys, self.terms.piece_keys])
        values = np.vstack(self._weights(duals[:, only], only))
        return TermTable.of_rows(keys, values, self.terms.negators)

    def _weights(self, duals: np.ndarray, folds: slice) -> tuple[np.ndarray, np.ndarray]:
        """The terms' weights, with each word's pieces added in, and the pieces' own."""
        weights = self.scaled.T @ _columns(duals)
        piece_weights = self.terms.pieces.T @ weights[: self.word_count]
        for values, variance in ((weights, self.variance), (piece_weights, self.piece_variance)):
            values.reshape(len(values), *duals.shape[:2])[:] *= variance[:, None, folds]
        weights[: self.word_count] += self.terms.pieces @ piece_weights
        return weights, piece_weights


def _columns(stack: np.ndarray) -> np.ndarray:
    """From (class, fold, text) to a row for each text."""
    return np.ascontiguousarray(stack.reshape(-1, stack.shape[2]).T, dtype=np.float32)


def _variance(by_class: np.ndarray, frequency: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """(term, fold), from the terms' counts in each class and fold."""
    classes, folds, texts = shape
    rarity = inverse_frequency(np.minimum(frequency, texts), texts) / (0.7 * np.log(texts + 20))
    variance = np.empty((len(frequency), folds), dtype=np.float32)
    for fold in range(folds):
        counts = np.ascontiguousarray(by_class[:, fold::folds].T)
        totals = counts.sum(axis=1, keepdims=True) + 1
        leaning = np.log(counts * (totals.sum() / totals) + classes).std(axis=0)
        typical = leaning.sum() / max(len(leaning), 1) + 1e-6
        variance[:, fold] = rarity**2 * (leaning / typical + _LEAST_LEANING)
    return variance
