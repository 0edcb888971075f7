"""From rows of column numbers to sparse matrices."""

import numpy as np
from scipy import sparse

from arabsent.compiled import kernel


def count_matrix(columns: np.ndarray, bounds: np.ndarray, width: int) -> sparse.csr_matrix:
    """Count how often each row names each column. Negative columns are passed over."""
    data, indices = np.empty(len(columns), np.float32), np.empty(len(columns), np.int32)
    indptr = np.zeros(len(bounds), dtype=np.int64)
    _count(columns, bounds, np.zeros(width, dtype=np.int32), data, indices, indptr)
    size = indptr[-1]
    return sparse.csr_matrix((data[:size], indices[:size], indptr), shape=(len(bounds) - 1, width))


def apply_tfidf(counts: sparse.csr_matrix, idf: np.ndarray, sublinear: bool) -> None:
    """Turn counts into TF-IDF rows of length one, in place."""
    _tfidf(counts.data, counts.indices, counts.indptr, idf, sublinear)


def inverse_frequency(frequency: np.ndarray, total: int) -> np.ndarray:
    """Smoothed IDF, as scikit-learn has it."""
    return (np.log((1 + total) / (1 + frequency)) + 1).astype(np.float32)


@kernel
def _count(
    columns: np.ndarray,
    bounds: np.ndarray,
    places: np.ndarray,
    data: np.ndarray,
    indices: np.ndarray,
    indptr: np.ndarray,
) -> None:
    size = 0
    for row in range(len(bounds) - 1):
        for item in range(bounds[row], bounds[row + 1]):
            column = columns[item]
            if column < 0:
                continue
            if places[column] > indptr[row]:  # Its last place, counted from 1, is in this row.
                data[places[column] - 1] += 1
            else:
                data[size], indices[size] = 1, column
                size += 1
                places[column] = size
        indptr[row + 1] = size


@kernel
def _tfidf(
    data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, idf: np.ndarray, sublinear: bool
) -> None:
    for row in range(len(indptr) - 1):
        squares = 0.0
        for item in range(indptr[row], indptr[row + 1]):
            if sublinear and data[item] > 1:
                data[item] = 1 + np.log(data[item])
            data[item] *= idf[indices[item]]
            squares += data[item] * data[item]
        scale = np.float32(1 / np.sqrt(squares))
        for item in range(indptr[row], indptr[row + 1]):
            data[item] *= scale
