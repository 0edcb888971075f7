"""Collecting the distinct n-grams of many texts, with their counts and spellings."""

import numpy as np
from scipy import sparse

from arabsent.features.counting import count_matrix
from arabsent.features.key_index import KeyIndex
from arabsent.features.ngram_kernel import Ngrams
from arabsent.text.characters import CODE, SPACE

_NEWLINE = ord("\n")


class Vocabulary:
    """Gives each new n-gram a column, a chunk of texts at a time."""

    def __init__(self) -> None:
        self.index = KeyIndex()
        self._blocks: list[sparse.csr_matrix] = []
        self._names: list[np.ndarray] = []

    def add(self, found: Ngrams, cells: np.ndarray | None = None) -> None:
        """Count a chunk's n-grams. Given its cells, also note how the new ones are spelled."""
        known = len(self.index)
        columns = self.index.add(found.keys)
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
