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
# With more classes, each has few texts: pieces of words count for more, and leanings are less sure.
_FEW_CLASSES = 6
_WEIGHTS_AT_ONCE = 20_000_000  # With many classes, the folds take turns to keep within this.
_TEXTS_A_CLASS = 40  # With fewer, and few texts in all, the kernel is quicker as a matrix.
_MOST_MATRIX_TEXTS = 1000


class TermPrior:
    """A term gets more room if it is rare (IDF), and if it leans to one class (naive Bayes).

    Each fold measures the leaning on its own training texts, so its held-out scores are honest.
    `shares` is (class, text): how much each text counts for each class.
    """

    def __init__(self, terms: Terms, shares: np.ndarray, in_fold: np.ndarray) -> None:
        self.terms = terms
        self.word_count = len(terms.words)
        self.scaled = sparse.diags(length_scale(terms.lengths)) @ terms.counts
        self._transposed = self.scaled.T, terms.pieces.T
        self._shares, self._in_fold = sparse.csr_matrix(shares.T, dtype=np.float32), in_fold

        frequency, texts = text_frequency(terms.counts), len(terms.lengths)
        rarities = [
            inverse_frequency(np.minimum(each, texts), texts) / (0.7 * np.log(texts + 20))
            for each in (frequency, terms.pieces.T @ frequency[: self.word_count])
        ]
        crowding = max(len(shares) / _FEW_CLASSES, 1)
        leanings = [list(map(_leaning, self.class_counts(fold))) for fold in range(len(in_fold))]
        self.variance, self.piece_variance = (
            (rarity**2 * (np.array(by_fold) + _LEAST_LEANING * crowding**0.8)).T.astype(np.float32)
            for rarity, by_fold in zip(rarities, zip(*leanings, strict=True), strict=True)
        )
        self.variance[self.word_count :] *= _CONTEXT_VARIANCE
        self.piece_variance *= _PIECE_VARIANCE * crowding**0.5
        is_small = texts < min(_TEXTS_A_CLASS * len(shares), _MOST_MATRIX_TEXTS)
        self._matrices = self._as_matrices() if is_small else None

    def __call__(self, duals: np.ndarray) -> np.ndarray:
        """The scores of the training texts under the weights that these duals stand for."""
        if self._matrices is not None:
            return (duals.swapaxes(0, 1) @ self._matrices).swapaxes(0, 1)
        classes, folds, texts = duals.shape
        size = classes * (len(self.variance) + len(self.piece_variance))
        scores, step = np.empty_like(duals), max(1, _WEIGHTS_AT_ONCE // max(size, 1))
        for some in (slice(first, first + step) for first in range(0, folds, step)):
            weights = self.with_pieces(*self.weights(duals, some))
            scores[:, some] = (self.scaled @ weights).T.reshape(classes, -1, texts)
        return scores

    def class_counts(self, fold: int) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        """(class, term) and (class, piece): the counts in a fold's training texts."""
        rows = np.flatnonzero(self._in_fold[fold])
        by_class = self._shares[rows].T.tocsr() @ self.terms.counts[rows]
        return by_class, by_class[:, : self.word_count] @ self.terms.pieces

    def weights(self, duals: np.ndarray, folds: slice) -> tuple[np.ndarray, np.ndarray]:
        """The terms' own weights and the pieces', with a column for each class of each fold."""
        duals = duals[:, folds]
        columns = np.ascontiguousarray(duals.reshape(-1, duals.shape[2]).T, dtype=np.float32)
        weights = self._transposed[0] @ columns
        piece_weights = self._transposed[1] @ weights[: self.word_count]
        for values, variance in ((weights, self.variance), (piece_weights, self.piece_variance)):
            values.reshape(len(values), *duals.shape[:2])[:] *= variance[:, None, folds]
        return weights, piece_weights

    def with_pieces(self, weights: np.ndarray, piece_weights: np.ndarray) -> np.ndarray:
        """Add each word's pieces to its own weights, in place."""
        weights[: self.word_count] += self.terms.pieces @ piece_weights
        return weights

    def table(self, weights: np.ndarray, piece_weights: np.ndarray) -> TermTable:
        """The table of one fold's weights."""
        keys = np.concatenate([self.terms.keys, self.terms.piece_keys])
        values = np.vstack([self.with_pieces(weights, piece_weights), piece_weights])
        return TermTable.of_rows(keys, values, self.terms.negators)

    def _as_matrices(self) -> np.ndarray:
        """(fold, text, text): the kernel written out."""
        pieces = self.scaled[:, : self.word_count] @ self.terms.pieces
        features = sparse.hstack([self.scaled, pieces], format="csr")
        transposed, weighted, matrices = features.T.tocsr(), features.copy(), []
        for variance in np.vstack([self.variance, self.piece_variance]).T:
            weighted.data = features.data * variance[features.indices]
            matrices.append((weighted @ transposed).toarray())
        return np.array(matrices)


def log_counts(counts: sparse.csr_matrix, smoothing: float) -> sparse.csr_matrix:
    """log(1 + count / smoothing), with the counts that classes of equal size would have."""
    totals = np.asarray(counts.sum(axis=1)).ravel() + 1
    logs, scales = counts.astype(np.float32), totals.mean() / totals / smoothing
    logs.data = np.log1p(logs.data * np.repeat(scales.astype(np.float32), np.diff(logs.indptr)))
    return logs


def _leaning(counts: sparse.csr_matrix) -> np.ndarray:
    """How unevenly each term is spread over the classes, beside the typical term."""
    logs, (classes, terms) = log_counts(counts, 1.0), counts.shape
    mean, square = (np.bincount(logs.indices, logs.data**n, terms) / classes for n in (1, 2))
    leaning = np.sqrt(np.maximum(square - mean**2, 0))
    return leaning / (leaning.sum() / max(terms, 1) + 1e-6)
