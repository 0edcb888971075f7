"""Counting n-grams into sparse matrices, and weighing the counts."""

import numpy as np
from scipy import sparse

from arabsent.compiled import kernel
from arabsent.features.key_index import KeyIndex
from arabsent.features.ngram_kernel import Ngrams
from arabsent.text.characters import CODE, SPACE

_NEWLINE = ord("\n")
_KEYS_AT_ONCE = 50_000  # An index makes room for all that it is given, though few are new.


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


class NgramCounter:
    """Gives each new n-gram a column, a chunk of texts at a time."""

    def __init__(self) -> None:
        self.index = KeyIndex()
        self._blocks: list[sparse.csr_matrix] = []
        self._names: list[np.ndarray] = []

    def add(self, found: Ngrams, cells: np.ndarray | None = None) -> None:
        """Count a chunk's n-grams. Given its cells, also note how the new ones are spelled."""
        known = len(self.index)
        parts = np.array_split(found.keys, len(found.keys) // _KEYS_AT_ONCE + 1)
        columns = np.concatenate([self.index.add(part) for part in parts])
        self._blocks.append(count_matrix(columns, found.bounds, len(self.index)))
        if cells is not None:
            new = np.flatnonzero(columns >= known)
            occurrence = np.empty(len(self.index) - known, dtype=np.int64)
            occurrence[columns[new] - known] = new
            self._names.append(_spell(cells, found.spans[occurrence]))

    def counts(self) -> sparse.csr_matrix:
        """Texts by n-grams."""
        for block in self._blocks:
            block.resize(block.shape[0], len(self.index))
        return sparse.vstack(self._blocks, format="csr")

    def names(self, columns: np.ndarray) -> np.ndarray:
        """The code points of these columns' spellings, a line each."""
        lines = np.concatenate(self._names)
        ends = np.flatnonzero(lines == _NEWLINE) + 1
        lengths = np.diff(ends, prepend=0)
        return _gather(lines, (ends - lengths)[columns], lengths[columns])


def _gather(cells: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The slices of `cells`, end to end."""
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return cells.take(shifts + np.arange(len(shifts)), mode="wrap")


def _spell(cells: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """A line for each span. A reversed span is a character n-gram, and gets brackets."""
    bracketed = spans[:, 0] > spans[:, 1]
    lengths = np.abs(spans[:, 1] - spans[:, 0]) + 2 * bracketed + 1
    starts = np.minimum(spans[:, 0], spans[:, 1]) - bracketed
    names = np.maximum(_gather(cells, starts, lengths) & CODE, SPACE)
    newlines = np.cumsum(lengths) - 1
    names[newlines] = _NEWLINE
    names[(newlines - 1)[bracketed]] = ord("]")
    names[(newlines + 1 - lengths)[bracketed]] = ord("[")
    return names
