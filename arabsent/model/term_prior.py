"""How far each term's weight may stray from zero, as the kernel that the solver takes."""

from itertools import product

import numpy as np
from scipy import sparse

from arabsent.compiled import in_threads
from arabsent.features.counting import inverse_frequency
from arabsent.features.term_table import TermTable, length_scale
from arabsent.features.terms import Terms, text_frequency
from arabsent.model.sparse_kernel import WIDE, add_product, as_block, scale_rows, transposed_product

# Variances beside a word's, chosen by cross-validation on the suite's training rows.
_CONTEXT_VARIANCE = 0.5
_PIECE_VARIANCE = 0.25
_LEAST_LEANING = 0.2
# With more classes, each has few texts: pieces of words count for more, and leanings are less sure.
_FEW_CLASSES = 6
_WORTH_THREADS_TERMS = 50_000


class TermPrior:
    """A term gets more room if it is rare (IDF), and if it leans to one class (naive Bayes).

    Each fold measures the leaning on its own training texts, so its held-out scores are honest.
    `shares` is (class, text): how much each text counts for each class.
    """

    def __init__(self, terms: Terms, shares: np.ndarray, in_fold: np.ndarray) -> None:
        self.terms = terms
        self.word_count = len(terms.words)
        self.scaled = sparse.diags(length_scale(terms.lengths)) @ terms.counts
        self._n_jobs = None if terms.counts.nnz > _WORTH_THREADS_TERMS else 1
        counted = in_threads(lambda is_in: self._count(shares * is_in), list(in_fold), self._n_jobs)
        self.class_counts = list(counted)

        frequency, texts = text_frequency(terms.counts), len(terms.lengths)
        rarities = [
            inverse_frequency(np.minimum(each, texts), texts) / (0.7 * np.log(texts + 20))
            for each in (frequency, terms.pieces.T @ frequency[: self.word_count])
        ]
        crowding = max(len(shares) / _FEW_CLASSES, 1)
        leanings = [list(map(_leaning, counts)) for counts in self.class_counts]
        self.variance, self.piece_variance = (
            (rarity**2 * (np.array(by_fold) + _LEAST_LEANING * crowding**0.8)).astype(np.float32)
            for rarity, by_fold in zip(rarities, zip(*leanings, strict=True), strict=True)
        )
        self.variance[:, self.word_count :] *= _CONTEXT_VARIANCE
        self.piece_variance *= _PIECE_VARIANCE * crowding**0.5

    def __call__(self, duals: np.ndarray) -> np.ndarray:
        """The scores of the training texts under the weights that these duals stand for."""
        scores = np.empty_like(duals)

        def score(part: tuple[slice, int]) -> None:
            terms, pieces = self._weights(duals[part], part[1])
            sums = np.zeros((duals.shape[2], terms.shape[1]), dtype=np.float32)
            add_product(terms, self.terms.pieces, pieces)
            add_product(sums, self.scaled, terms)
            scores[part] = sums.T[: len(scores[part])]

        parts = list(product(_blocks(len(duals)), range(duals.shape[1])))
        list(in_threads(score, parts, self._n_jobs))
        return scores

    def weights(self, duals: np.ndarray, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """One fold's weights for the terms and for the pieces, with a column for each class."""
        blocks = (self._weights(duals[some, fold], fold) for some in _blocks(len(duals)))
        terms, pieces = (np.hstack(each)[:, : len(duals)] for each in zip(*blocks, strict=True))
        return terms, pieces

    def table(self, weights: np.ndarray, piece_weights: np.ndarray) -> TermTable:
        """The table of one fold's weights."""
        keys = np.concatenate([self.terms.keys, self.terms.piece_keys])
        values = np.vstack([weights, piece_weights])
        values[: self.word_count] += self.terms.pieces @ piece_weights
        return TermTable.of_rows(keys, values, self.terms.negators)

    def _count(self, shares: np.ndarray) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        """(class, term) and (class, piece): the counts in a fold's training texts."""
        by_class = sparse.csr_matrix(shares, dtype=np.float32) @ self.terms.counts
        return by_class, by_class[:, : self.word_count] @ self.terms.pieces

    def _weights(self, duals: np.ndarray, fold: int) -> tuple[np.ndarray, np.ndarray]:
        terms = transposed_product(self.scaled, as_block(duals))
        pieces = transposed_product(self.terms.pieces, terms)
        scale_rows(terms, self.variance[fold])
        scale_rows(pieces, self.piece_variance[fold])
        return terms, pieces


def _blocks(classes: int) -> list[slice]:
    return [slice(first, first + WIDE) for first in range(0, classes, WIDE)]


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
