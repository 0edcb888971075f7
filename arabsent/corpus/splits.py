"""Splits of a labelled corpus: folds, a share held out, and the frozen split by hash."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from arabsent.errors import ArabsentError, Setting
from arabsent.inputs import Texts
from arabsent.splitting import Split, deal, hold_out
from arabsent.text.duplicates import checksums, duplicate_groups, first_copies


def kfold(texts: Texts, labels: ArrayLike, folds: int = 5, seed: int = 0) -> list[Split]:
    """Split rows for stratified cross-validation. The result fits scikit-learn's `cv=`.

    The copies of a text stay in one fold.

    Returns
    -------
    list of (train, test)
        Row numbers. Each row is tested once. There are fewer folds than asked for only when there
        are fewer distinct texts.
    """
    if folds < 2:
        raise ArabsentError(
            "{setting}: cross-validation needs at least 2 folds.",
            "too_few_folds",
            setting=Setting("folds"),
        )
    fold_of_row = deal(*_grouped(texts, labels), folds, seed)
    return [_split_at(fold_of_row == fold) for fold in np.unique(fold_of_row)]


def holdout(texts: Texts, labels: ArrayLike, share: float = 0.2, seed: int = 0) -> Split:
    """Set aside about `share` of each class for testing, and return (train, test) row numbers."""
    if not 0 < share < 1:
        raise ArabsentError(f"The share of test rows must lie between 0 and 1, not {share}.")
    tested = hold_out(*_grouped(texts, labels), share, seed, at_least=1)
    if not tested.any():
        raise ArabsentError("Cannot hold out any row: no class has two different texts.")
    return _split_at(tested)


def hash_split(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The frozen split of a corpus whose authors gave none. It depends on nothing but the texts.

    Returns the row number of each text's first copy, and whether each of those is a test row.
    """
    kept = np.unique(first_copies(texts))
    return kept, checksums(texts[row] for row in kept) % 5 == 0


def _grouped(texts: Texts, labels: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    groups, labels = duplicate_groups(texts), np.asarray(labels)
    if labels.shape != groups.shape:
        raise ArabsentError(f"Got {labels.size:,} labels for {groups.size:,} texts.")
    if not groups.any():
        raise ArabsentError("Cannot split fewer than two different texts.")
    return groups, labels


def _split_at(tested: np.ndarray) -> Split:
    return np.flatnonzero(~tested), np.flatnonzero(tested)
