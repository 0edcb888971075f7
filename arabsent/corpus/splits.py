"""Stratified splits that keep all the copies of a text on one side."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from arabsent.errors import ArabsentError
from arabsent.inputs import Texts, as_texts
from arabsent.text.duplicates import duplicate_key, first_copies, linked_groups
from arabsent.text.normalizing import normalize

Split = tuple[np.ndarray, np.ndarray]


def duplicate_groups(texts: Texts) -> np.ndarray:
    """Number each text so that its copies share the number.

    Copies have the same letters, either as written or once normalised, so a retweet or a
    stretched word does not hide one.
    """
    texts = as_texts(texts)
    return linked_groups([texts, normalize(texts)])


def kfold(texts: Texts, labels: ArrayLike, folds: int = 5, seed: int = 0) -> list[Split]:
    """Split rows for stratified cross-validation. The result fits scikit-learn's `cv=`.

    Returns
    -------
    list of (train, test)
        Row numbers. Each row is tested once. There are fewer folds than asked for only when there
        are fewer distinct texts.
    """
    if folds < 2:
        raise ArabsentError("Cross-validation needs at least 2 folds.")
    groups, sizes, classes = _shuffled_groups(texts, labels, seed)
    folds = min(folds, len(sizes))
    # Deal each class like cards, its most copied texts first. scikit-learn's StratifiedGroupKFold
    # does much the same, but in a Python loop over groups, and it refuses tiny classes.
    fold_of_group = np.empty(len(sizes), dtype=int)
    fold_of_group[np.lexsort((-sizes, classes))] = np.arange(len(sizes)) % folds
    fold_of_row = fold_of_group[groups]
    return [split_at(fold_of_row == fold) for fold in range(folds)]


def holdout(texts: Texts, labels: ArrayLike, share: float = 0.2, seed: int = 0) -> Split:
    """Set aside about `share` of each class for testing, and return (train, test) row numbers."""
    if not 0 < share < 1:
        raise ArabsentError(f"The share of test rows must lie between 0 and 1, not {share}.")
    groups, sizes, classes = _shuffled_groups(texts, labels, seed)
    tested = np.zeros(len(sizes), dtype=bool)
    for label in np.unique(classes):
        members = np.flatnonzero(classes == label)
        wanted = share * sizes[members].sum()
        members = members[np.argsort(sizes[members] > wanted, kind="stable")]  # Oversized last.
        count = np.count_nonzero(np.cumsum(sizes[members]) - sizes[members] / 2 <= wanted)
        # A class goes to both sides if it can, and otherwise to training.
        tested[members[: min(max(count, 1), len(members) - 1)]] = True
    if not tested.any():
        raise ArabsentError("Cannot hold out any row: no class has two different texts.")
    return split_at(tested[groups])


def split_at(tested: np.ndarray) -> Split:
    """Turn a mask of test rows into (train, test) row numbers."""
    return np.flatnonzero(~tested), np.flatnonzero(tested)


def hash_split(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The frozen split of a corpus whose authors gave none. It depends on nothing but the texts.

    Returns the row number of each text's first copy, and whether each of those is a test row.
    """
    kept = np.unique(first_copies(texts))
    checksums = np.array([zlib.crc32(duplicate_key(texts[row]).encode()) for row in kept])
    return kept, checksums % 5 == 0


def _shuffled_groups(
    texts: Texts, labels: ArrayLike, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's group, numbered at random, then each group's size and class."""
    groups = duplicate_groups(texts)
    classes = np.unique(np.asarray(labels), return_inverse=True)[1]
    if classes.shape != groups.shape:
        raise ArabsentError(f"Got {classes.size:,} labels for {groups.size:,} texts.")
    if not groups.any():
        raise ArabsentError("Cannot split fewer than two different texts.")
    groups = np.random.default_rng(seed).permutation(groups.max() + 1)[groups]
    _, first_rows, sizes = np.unique(groups, return_index=True, return_counts=True)
    return groups, sizes, classes[first_rows]
