"""The splitter: it divides rows class by class, and keeps the copies of a row on one side.

`groups` numbers the rows so that copies share a number, as `duplicate_groups` does for texts.
"""

from typing import Any

import numpy as np

from arabsent.text.duplicates import duplicate_groups

# The numbers of the rows to train on, and of those to test.
Split = tuple[np.ndarray, np.ndarray]


def deal(groups: np.ndarray, labels: np.ndarray, folds: int, seed: int | None) -> np.ndarray:
    """Each row's fold. Every class is dealt like cards, its most copied rows first.

    scikit-learn's StratifiedGroupKFold does much the same, but in a Python loop over the groups,
    and it refuses tiny classes.
    """
    groups, sizes, classes = _shuffled(groups, labels, seed)
    fold_of_group = np.empty(len(sizes), dtype=int)
    fold_of_group[np.lexsort((-sizes, classes))] = np.arange(len(sizes)) % folds
    return fold_of_group[groups]


def hold_out(
    groups: np.ndarray, labels: np.ndarray, share: float, seed: int, at_least: int = 0
) -> np.ndarray:
    """Mark about `share` of each class, and `at_least` so many of its groups, but never all."""
    groups, sizes, classes = _shuffled(groups, labels, seed)
    held = np.zeros(len(sizes), dtype=bool)
    for label in np.unique(classes):
        members = np.flatnonzero(classes == label)
        wanted = share * sizes[members].sum()
        members = members[np.argsort(sizes[members] > wanted, kind="stable")]  # Oversized last.
        count = np.count_nonzero(np.cumsum(sizes[members]) - sizes[members] / 2 <= wanted)
        held[members[: min(max(count, at_least), len(members) - 1)]] = True
    return held[groups]


def inner_folds(
    rows: Any, labels: np.ndarray, folds: int, seed: int | None, most_rows: int | None = None
) -> list[Split]:
    """The folds that an estimator validates on while it is fitted. Every class is in training.

    `rows` is a list of texts, a matrix of features, or the rows' groups. Of more than `most_rows`,
    a sample is used.
    """
    rng = np.random.default_rng(seed)
    if isinstance(rows, list):
        groups = duplicate_groups(rows)
    elif rows.ndim == 1:
        groups = rows
    else:  # A random projection tells rows apart. Rounding it hides the order in which BLAS adds.
        groups = (rows @ rng.standard_normal(rows.shape[1])).astype(np.float32)
    used = np.sort(rng.permutation(len(labels))[:most_rows])

    unused, always_trained = -2, -1
    fold_of_row = np.full(len(labels), unused)
    fold_of_row[used] = deal(groups[used], labels[used], folds, seed)
    classes = np.unique(labels, return_inverse=True)[1]
    is_in_fold = np.zeros((classes.max() + 1, folds), dtype=bool)
    is_in_fold[classes[used], fold_of_row[used]] = True
    # A class in a single fold could only be missed, which says nothing about the others.
    fold_of_row[is_in_fold.sum(axis=1)[classes] < 2] = always_trained
    return [
        (np.flatnonzero((fold_of_row != fold) & (fold_of_row != unused)), tested)
        for fold in range(folds)
        if len(tested := np.flatnonzero(fold_of_row == fold))
    ]


def _shuffled(
    groups: np.ndarray, labels: np.ndarray, seed: int | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's group, numbered at random, then each group's size and class."""
    found, groups = np.unique(groups, return_inverse=True)
    groups = np.random.default_rng(seed).permutation(len(found))[groups]
    _, first_rows, sizes = np.unique(groups, return_index=True, return_counts=True)
    return groups, sizes, np.unique(labels, return_inverse=True)[1][first_rows]
