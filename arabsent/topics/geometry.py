"""Groups of unit vectors: their centres, and merging and tidying them."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms


def unit(vectors: Any) -> Any:
    """Scale dense or sparse rows to length one. A row of zeros stays."""
    return vectors * (1 / np.maximum(row_norms(vectors), 1e-12))[:, None]


def membership(groups: np.ndarray, n_groups: int) -> sparse.csr_array:
    """Groups by rows, to sum each group's rows with. A negative group is none."""
    rows = np.flatnonzero(groups >= 0)
    return sparse.csr_array(
        (np.ones(len(rows), np.float32), (groups[rows], rows)), shape=(n_groups, len(groups))
    )


def group_sums(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The sum of each group that has a member."""
    members = membership(groups, groups.max() + 1)
    return (members @ vectors)[members.sum(axis=1) > 0]


def merge(sums: np.ndarray, most: int, similarity: float = np.inf) -> np.ndarray:
    """Join the two most alike groups until at most `most` are left, none with that similarity.

    Returns each group's new number.
    """
    groups = np.arange(len(sums))
    while groups.max() > 0:
        centres = unit(group_sums(sums, groups))
        alike = centres @ centres.T
        alike[np.tril_indices(len(alike))] = -np.inf
        first, second = np.unravel_index(alike.argmax(), alike.shape)
        if len(alike) <= most and alike[first, second] < similarity:
            break
        groups = np.where(groups == second, first, groups - (groups > second))
    return groups


def refine(vectors: np.ndarray, centres: np.ndarray, rounds: int) -> np.ndarray:
    """Move each centre to the middle of the vectors that are nearest to it."""
    for _ in range(rounds):
        centres = unit(group_sums(vectors, (vectors @ centres.T).argmax(axis=1)))
    return centres
